vulkan_test_sources += files('test_images.c', 'test_linear.c', 'test_samplers.c')

foreach name : ['convert', 'count', 'samples']
  vulkan_shaders += custom_target(input: name + '.comp', output: name + '.spv', command: compile_glsl)
endforeach

foreach name, definitions : {
  'look_array': ['-DSAMPLER=sampler2DArray'],
  'look_cube': ['-DSAMPLER=samplerCube'],
  'look_shadow': ['-DSAMPLER=sampler2DArrayShadow', '-DCOMPARES'],
  'look_volume': ['-DSAMPLER=sampler3D'],
}
  vulkan_shaders += custom_target(
    input: 'look.comp',
    output: name + '.spv',
    command: compile_glsl + definitions,
  )
endforeach

test(
  'vulkan descriptors of peers',
  executable('test_words', 'test_words.c', icd_tables[0], dependencies: fixture_dep),
  depends: [icd_library, model_library],
  env: model_environment,
  kwargs: tap,
)
