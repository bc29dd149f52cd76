subdir('demo')
subdir('generators')
subdir('scoria')
executable('scoria-compile', 'compile.c', dependencies: compiler_dep)
