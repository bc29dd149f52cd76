model_sources += files('bptc.c', 'compressed.c', 'elements.c', 'filter.c', 'footprint.c')
