amd_opcodes = custom_target(
  'amd_opcodes',
  input: files(
    'generate_opcodes.py',
    'opcodes/scalar.txt',
    'opcodes/vector.txt',
    'opcodes/compare.txt',
    'opcodes/memory.txt',
    'opcodes/graphics.txt',
  ),
  output: ['opcodes.h', 'opcodes.c'],
  command: [python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', '@INPUT2@', '@INPUT3@', '@INPUT4@', '@INPUT5@'],
)

hw_generated_headers += amd_opcodes[0]
hw_sources += [amd_opcodes, files('codec.c', 'constants.c', 'print.c', 'print_immediates.c', 'rules.c')]
