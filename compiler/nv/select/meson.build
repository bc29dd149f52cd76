compiler_sources += files(
  'arithmetic.c',
  'control_flow.c',
  'floats.c',
  'integers.c',
  'logic.c',
  'memory.c',
  'operands.c',
  'packing.c',
  'select.c',
  'warp.c',
)
