compiler_sources += files(
  'attributes.c',
  'colours.c',
  'emit.c',
  'fragment.c',
  'geometry.c',
  'outputs.c',
  'programs.c',
  'queries.c',
  'tessellation.c',
)
