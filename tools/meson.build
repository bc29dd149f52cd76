subdir('demo')
subdir('generators')
executable('scoria-compile', 'compile.c', dependencies: compiler_dep)
