compiler_sources += files(
  'access.c',
  'arithmetic.c',
  'buffers.c',
  'bytes.c',
  'conversions.c',
  'descriptors.c',
  'division.c',
  'subgroups.c',
  'variables.c',
)
