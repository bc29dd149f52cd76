model_test_dep = declare_dependency(
  link_with: static_library('model_test', 'commands.c', 'gpu.c', dependencies: model_dep),
  dependencies: [check_dep, model_dep],
)

foreach name : ['checks', 'hazards', 'kernel', 'packets']
  program = executable('test_model_' + name, 'test_' + name + '.c', dependencies: model_test_dep)
  test('model ' + name, program, kwargs: tap)
endforeach

test(
  'model preload',
  executable(
    'test_model_preload',
    'test_preload.c',
    link_with: model_preload_library,
    dependencies: [check_dep, libdrm_dep],
  ),
  kwargs: tap,
)
