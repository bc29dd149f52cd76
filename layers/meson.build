json_dep = dependency('json-c')
layer_dependencies = [json_dep, util_dep, vulkan_headers_dep]

schema_table = custom_target(
  input: ['format/generate.py', vulkan_registry],
  output: 'schema_table.c',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
)

capture_format_dep = declare_dependency(
  link_with: static_library(
    'capture_format',
    ['format/from_json.c', 'format/json_text.c', 'format/schema.c', 'format/to_json.c', schema_table],
    dependencies: layer_dependencies,
  ),
  dependencies: layer_dependencies,
)

layer_common = static_library(
  'layer_common',
  ['common/handle_map.c', 'common/layer.c', 'common/settings.c'],
  dependencies: layer_dependencies,
)

layers = {
  'capture': {
    'sources': files('capture/capture.c', 'capture/folder.c', 'capture/ignored_state.c'),
    'manifest': {
      'description': 'Saves every pipeline that a program creates',
      'key': 'folder',
      'type': 'SAVE_FOLDER',
      'default': 'scoria-capture',
    },
  },
  'trace': {
    'sources': files(
      'trace/events.c',
      'trace/queues.c',
      'trace/recording.c',
      'trace/trace.c',
      'trace/track.c',
    ),
    'manifest': {
      'description': 'Writes a trace of compiles, submits and GPU time for Perfetto',
      'key': 'file',
      'type': 'SAVE_FILE',
      'default': 'scoria-trace.json',
    },
  },
}

foreach name, layer : layers
  # A layer stays loaded, so that one trace covers all of a program's instances.
  file = 'libVkLayer_scoria_@0@.so'.format(name)
  shared_library(
    'VkLayer_scoria_' + name,
    layer['sources'],
    link_whole: layer_common,
    link_args: '-Wl,-z,nodelete',
    dependencies: capture_format_dep,
    install: true,
  )

  manifest = layer['manifest'] + {
    'name': name,
    'variable': 'VK_SCORIA_@0@_@1@'.format(name, layer['manifest']['key']).to_upper(),
  }
  configure_file(
    input: 'manifest.json.in',
    output: 'VkLayer_scoria_@0@.json'.format(name),
    configuration: manifest + {'library_path': './' + file},
  )

  # The loader reads every file of a folder that ends in .json, so this one is renamed late.
  install_data(
    configure_file(
      input: 'manifest.json.in',
      output: name + '.installed',
      configuration: manifest + {'library_path': installed_libraries / file},
    ),
    rename: 'VkLayer_scoria_@0@.json'.format(name),
    install_dir: get_option('datadir') / 'vulkan/explicit_layer.d',
  )
endforeach
