generators_dep = declare_dependency(
  link_with: static_library(
    'generators',
    ['arithmetic.c', 'control_flow.c', 'generator.c', 'memory.c'],
    dependencies: compiler_dep,
  ),
  dependencies: compiler_dep,
)
