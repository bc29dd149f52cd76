test('util', executable('test_util', 'test_util.c', dependencies: check_dep), kwargs: tap)
test('ranges', executable('test_ranges', 'test_ranges.c', dependencies: check_dep), kwargs: tap)
