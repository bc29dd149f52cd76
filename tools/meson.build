subdir('demo')
executable('scoria-compile', 'compile.c', dependencies: compiler_dep)
