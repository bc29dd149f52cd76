executable('record', 'record.c', dependencies: demo_dep)

executable(
  'create',
  'create.c',
  link_with: tool_archive,
  dependencies: [tool_dependencies, threads_dep, math_dep],
)
