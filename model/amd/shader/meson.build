model_sources += files('../../kernel/pool.c')
