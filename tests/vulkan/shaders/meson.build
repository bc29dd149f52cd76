foreach name : ['add']
  vulkan_shaders += custom_target(input: name + '.comp', output: name + '.spv', command: compile_glsl)
endforeach
