compiler_sources += files(
  'arithmetic.c',
  'control_flow.c',
  'floats.c',
  'images.c',
  'integers.c',
  'logic.c',
  'memory.c',
  'operands.c',
  'packing.c',
  'select.c',
  'stages.c',
  'warp.c',
)
