model_sources += files('bptc.c', 'compressed.c', 'cube.c')

model_archives += static_library(
  'sampler_rows',
  'elements.c',
  'filter.c',
  'footprint.c',
  'taps.c',
  'texels.c',
  c_args: row_args,
  dependencies: hw_dep,
  pic: true,
)
