hw_test_deps = [check_dep, hw_dep]

test('isa', executable('test_isa', 'test_isa.c', dependencies: hw_test_deps), kwargs: tap)
test(
  'isa_llvm',
  executable('test_isa_llvm', 'test_isa_llvm.c', 'isa_samples.c', dependencies: hw_test_deps),
  kwargs: tap,
)

executable('list_nv_code', 'list_nv_code.c', 'nv_samples.c', dependencies: hw_dep)
test(
  'nv_isa',
  executable('test_nv_isa', 'test_nv_isa.c', 'nv_samples.c', dependencies: hw_test_deps),
  kwargs: tap,
)

foreach name : ['layout', 'texel']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: hw_test_deps), kwargs: tap)
endforeach
