world = static_library('world', 'world.c', '../case_file.c', dependencies: compiler_dep)

foreach name : ['cases', 'random']
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    c_args: '-DCASES_FOLDER="@0@"'.format(meson.current_source_dir() / 'cases'),
    link_with: world,
    dependencies: [compiler_dep, check_dep],
  )
  test('passes-' + name, program, kwargs: tap)
endforeach
