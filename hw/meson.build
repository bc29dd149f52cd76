hw_sources = files('amd/chips.c')
subdir('amd/isa')
subdir('amd/pm4')

hw_dep = declare_dependency(
  link_with: static_library('hw', hw_sources, dependencies: util_dep),
  dependencies: util_dep,
)
