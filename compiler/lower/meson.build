compiler_sources += files(
  'access.c',
  'arithmetic.c',
  'atomics.c',
  'buffers.c',
  'bytes.c',
  'conversions.c',
  'descriptors.c',
  'division.c',
  'floats.c',
  'images.c',
  'subgroups.c',
  'variables.c',
)
