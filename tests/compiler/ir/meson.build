test_ir = executable(
  'test_ir',
  'fixture.c',
  'test_arithmetic.c',
  'test_control_flow.c',
  'test_subgroups.c',
  'test_text.c',
  c_args: '-DRULES_PATH="@0@"'.format(meson.project_source_root() / 'compiler/ir/rules.txt'),
  dependencies: [check_dep, compiler_dep],
)
test('ir', test_ir, kwargs: tap)
