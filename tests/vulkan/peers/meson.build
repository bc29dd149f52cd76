peer_shaders = []
foreach name : ['outline.geom', 'patch.tesc', 'patch.tese']
  peer_shaders += custom_target(input: name, output: name + '.spv', command: compile_glsl)
endforeach

peer_draws = executable(
  'peer_draws',
  ['draws.c', peer_shaders, vulkan_shaders],
  dependencies: fixture_dep,
)

test(
  'vulkan state of peers',
  python,
  args: files('test_state.py'),
  depends: [icd_library, model_library, peer_draws],
  env: model_peers_environment,
  suite: 'unsanitized',
  kwargs: tap,
)
