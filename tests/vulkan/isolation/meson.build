vulkan_test_sources += files('guarded.c', 'test_shaders.c', 'test_vertices.c')

vulkan_shaders += custom_target(input: 'fetch.vert', output: 'fetch.vert.spv', command: compile_glsl)

foreach stage : ['vert', 'tesc', 'tese', 'geom', 'frag', 'comp']
  vulkan_shaders += custom_target(
    input: 'probe.glsl',
    output: stage == 'comp' ? 'probe.spv' : 'probe.@0@.spv'.format(stage),
    command: compile_glsl + ['-S', stage, '-D' + stage.to_upper()],
  )
endforeach
