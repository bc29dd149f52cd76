util_dependencies = [math_dep, threads_dep, xxhash_dep]

util_dep = declare_dependency(
  link_with: static_library(
    'util',
    files('arena.c', 'file.c', 'half.c', 'log.c', 'ranges.c', 'setting.c'),
    include_directories: root_include,
    dependencies: util_dependencies,
  ),
  include_directories: root_include,
  dependencies: util_dependencies,
)
