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

test(
  'AMD passes',
  executable('test_amd_passes', 'test_amd_passes.c', dependencies: [check_dep, compiler_dep]),
  kwargs: tap,
)
