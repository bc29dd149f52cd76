test_selection = executable(
  'test_selection',
  '../case_file.c',
  'launch.c',
  'run_amd.c',
  'run_nv.c',
  'test_cases.c',
  'test_random.c',
  c_args: '-DCASES_FOLDER="@0@"'.format(meson.current_source_dir() / 'cases'),
  dependencies: [check_dep, generators_dep, model_dep],
)
test('selection', test_selection, kwargs: tap)
