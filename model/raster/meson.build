model_sources += files(
  'assembler.c',
  'attachment.c',
  'blend.c',
  'clip.c',
  'depth.c',
  'raster.c',
  'setup.c',
  'tessellator.c',
  'tile.c',
  'weights.c',
)
