test(
  'model raster',
  executable(
    'test_model_raster',
    ['canvas.c', 'test_assembler.c', 'test_coverage.c', 'test_fragments.c', 'test_tessellator.c'],
    dependencies: [check_dep, model_dep],
  ),
  kwargs: tap,
)
