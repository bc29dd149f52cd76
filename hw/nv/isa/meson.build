hw_sources += files('codec.c', 'layouts.c', 'opcodes.c', 'print.c', 'walk.c')
