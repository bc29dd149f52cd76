# The same tool, which looks for the other parts where they are installed.
executable(
  'scoria',
  '../places.c',
  c_args: [
    '-DDRIVER_MANIFEST="@0@"'.format(installed_data / 'icd.d' / installed_manifest_name),
    '-DLAYER_MANIFESTS="@0@"'.format(installed_data / 'explicit_layer.d'),
    '-DMODEL_PRELOAD="@0@"'.format(installed_libraries / 'libscoria_model_preload.so'),
  ],
  link_whole: tool_archive,
  dependencies: tool_dependencies,
  install: true,
)
