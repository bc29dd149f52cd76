executable('record', 'record.c', dependencies: demo_dep)
executable('create', 'create.c', dependencies: [tool_dep, threads_dep, math_dep])
