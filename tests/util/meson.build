test('util', executable('test_util', 'test_util.c', dependencies: check_dep), kwargs: tap)
