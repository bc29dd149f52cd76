foreach name : [
  'add',
  'array_length',
  'clock',
  'constants',
  'copy_words',
  'cores',
  'deep',
  'derivatives',
  'double_roots',
  'gather',
  'ids',
  'narrow_lengths',
  'null_buffers',
  'pressure',
  'rays',
  'scratch',
  'store_at_address',
  'subgroup_size',
  'two_sets',
]
  vulkan_shaders += custom_target(input: name + '.comp', output: name + '.spv', command: compile_glsl)
endforeach

foreach name : [
  'box.vert',
  'captured.vert',
  'chase.frag',
  'color.frag',
  'doubled.geom',
  'helpers.frag',
  'input.frag',
  'left_half.tese',
  'patch_color.tesc',
  'pressure.frag',
  'private.frag',
  'private.vert',
  'slopes.frag',
  'steps.frag',
  'texture.frag',
  'vertices.vert',
]
  vulkan_shaders += custom_target(input: name, output: name + '.spv', command: compile_glsl)
endforeach
