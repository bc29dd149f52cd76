fake_libcuda = shared_library(
  'cuda',
  ['fake_libcuda.c', cubin_model_sources],
  dependencies: model_dep,
  soversion: 1,
)

silicon_test_env = environment({
  'HWCHECK_CUBIN': hwcheck_cubin.full_path(),
  'PYTHONPATH': meson.project_source_root() / 'tests' / 'harness',
})
silicon_test_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir())

test(
  'cubin',
  python,
  args: files('test_cubin.py'),
  depends: [fake_libcuda, hwcheck_cubin],
  env: silicon_test_env,
  kwargs: tap,
)
