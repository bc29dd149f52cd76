test(
  'winsys',
  executable('test_winsys', 'test_winsys.c', dependencies: [check_dep, winsys_dep]),
  depends: model_library,
  env: model_environment,
  kwargs: tap,
)
