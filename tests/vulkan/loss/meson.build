# With -g, the SPIR-V has the lines of its source.
loss_shaders = [custom_target(input: 'scatter.comp', output: 'no_lines.spv', command: compile_glsl)]
foreach name : ['scatter.comp', 'search.comp', 'stray.frag']
  loss_shaders += custom_target(
    input: name,
    output: name.replace('.comp', '') + '.spv',
    command: [compile_glsl, '-g'],
  )
endforeach

test(
  'vulkan loss',
  executable('test_loss', 'test_reports.c', loss_shaders, vulkan_shaders, dependencies: fixture_dep),
  depends: [icd_library, model_library],
  env: model_environment,
  kwargs: tap,
)
