hw_sources += files('codec.c', 'layouts.c', 'opcodes.c', 'print.c', 'texture.c', 'walk.c')
