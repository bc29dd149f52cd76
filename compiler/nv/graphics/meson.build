compiler_sources += files('attributes.c', 'fragments.c', 'header.c', 'images.c', 'pipeline.c')
