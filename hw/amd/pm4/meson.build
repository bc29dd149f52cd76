hw_sources += files('names.c')
