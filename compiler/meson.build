compiler_sources = files('compile.c', 'compiler.c')
subdir('ir')
subdir('spirv')
subdir('opt')
subdir('lower')
subdir('mach')
subdir('amd')
subdir('nv')

compiler_dep = declare_dependency(
  link_with: static_library('compiler', compiler_sources, dependencies: hw_dep),
  dependencies: hw_dep,
)
