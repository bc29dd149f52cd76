test_selection = executable(
  'test_selection',
  '../case_file.c',
  'generator.c',
  'launch.c',
  'run_amd.c',
  'run_nv.c',
  'test_arithmetic.c',
  'test_cases.c',
  'test_control_flow.c',
  'test_memory.c',
  c_args: '-DCASES_FOLDER="@0@"'.format(meson.current_source_dir() / 'cases'),
  dependencies: [check_dep, compiler_dep, model_dep],
)
test('selection', test_selection, kwargs: tap)
