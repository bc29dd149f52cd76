compiler_sources += files(
  'branches.c',
  'emit.c',
  'lower.c',
  'machine.c',
  'occupancy.c',
  'scoreboards.c',
  'stalls.c',
  'target.c',
)
