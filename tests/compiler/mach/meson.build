test(
  'register allocation',
  executable(
    'test_allocation',
    'test_allocation.c',
    'test_gains.c',
    'toy_generate.c',
    'toy_run.c',
    dependencies: [check_dep, compiler_dep],
  ),
  kwargs: tap,
)

foreach vendor : ['amd', 'nv']
  name = 'test_@0@_passes'.format(vendor)
  test(
    vendor + ' passes',
    executable(name, name + '.c', 'listing.c', dependencies: [check_dep, compiler_dep]),
    kwargs: tap,
  )
endforeach
