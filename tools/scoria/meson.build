tool_sources = files(
  'adapt.c',
  'bounds.c',
  'capture.c',
  'check.c',
  'compare.c',
  'compile.c',
  'constants.c',
  'devices.c',
  'dumps.c',
  'gpu.c',
  'json_file.c',
  'main.c',
  'measure.c',
  'module.c',
  'objects.c',
  'pipeline.c',
  'plain_state.c',
  'replay.c',
  'results.c',
  'run.c',
  'tool.c',
)

foreach shader : ['stand_in.frag', 'stand_in.vert']
  name = shader.underscorify()
  tool_sources += custom_target(
    input: shader,
    output: name + '.h',
    command: [embed_glsl, name],
  )
endforeach

tool_dependencies = [capture_format_dep, vulkan_loader_dep, winsys_dep]

tool_archive = static_library(
  'scoria_tool',
  tool_sources,
  c_args: '-DSCORIA_VERSION="@0@"'.format(meson.project_version()),
  dependencies: tool_dependencies,
)

# For programs that read captures as the tool does. They have their own main.
tool_dep = declare_dependency(link_with: tool_archive, dependencies: tool_dependencies)

build_root = meson.project_build_root()
installed_data = get_option('prefix') / get_option('datadir') / 'vulkan'

tool = executable(
  'scoria',
  'places.c',
  c_args: [
    '-DDRIVER_MANIFEST="@0@"'.format(build_root / 'icd/scoria_icd.json'),
    '-DLAYER_MANIFESTS="@0@"'.format(build_root / 'layers'),
    '-DMODEL_PRELOAD="@0@"'.format(build_root / 'libscoria_model_preload.so'),
  ],
  link_whole: tool_archive,
  dependencies: tool_dependencies,
)

subdir('installed')
