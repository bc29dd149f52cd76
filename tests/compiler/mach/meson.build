test(
  'register allocation',
  executable(
    'test_allocation',
    'test_allocation.c',
    'toy_generate.c',
    'toy_run.c',
    dependencies: [check_dep, compiler_dep],
  ),
  kwargs: tap,
)
