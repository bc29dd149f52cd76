compiler_sources += files(
  'arithmetic.c',
  'conversions.c',
  'descriptors.c',
  'division.c',
  'subgroups.c',
)
