test(
  'winsys amdgpu',
  executable('test_winsys_amdgpu', 'test_amdgpu.c', dependencies: [check_dep, winsys_dep]),
  depends: model_library,
  env: model_environment,
  kwargs: tap,
)

test(
  'winsys',
  executable('test_winsys', 'test_winsys.c', dependencies: [check_dep, winsys_dep]),
  depends: model_library,
  env: model_environment,
  kwargs: tap,
)

test(
  'winsys nvrm',
  executable('test_winsys_nvrm', 'test_nvrm.c', dependencies: [check_dep, winsys_dep]),
  depends: model_library,
  env: model_environment,
  kwargs: tap,
)
