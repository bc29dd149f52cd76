compiler_sources += files('divergence.c')
