hw_sources += files('opcodes.c')
