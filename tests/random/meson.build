random_generator = static_library(
  'random_generator',
  'choices.c',
  'pipeline.c',
  'program.c',
  'generator/accesses.c',
  'generator/aggregates.c',
  'generator/buffers.c',
  'generator/expressions.c',
  'generator/floats.c',
  'generator/functions.c',
  'generator/generate.c',
  'generator/idioms.c',
  'generator/integers.c',
  'generator/isolation.c',
  'generator/loops.c',
  'generator/matrices.c',
  'generator/module.c',
  'generator/record.c',
  'generator/statements.c',
  'generator/subgroups.c',
  'generator/values.c',
  'generator/variables.c',
  c_args: '-DRULES_FILE="@0@"'.format(meson.project_source_root() / 'compiler/ir/rules.txt'),
  dependencies: util_dep,
)

random_programs = executable(
  'random-programs',
  'main.c',
  'run_device.c',
  'run_evaluator.c',
  'shrink.c',
  'worker.c',
  'reference/matrices.c',
  'reference/memory.c',
  'reference/reference.c',
  'reference/scalars.c',
  'reference/subgroups.c',
  'reference/vectors.c',
  check_sources,
  link_with: [random_generator, fixture_library],
  dependencies: [compiler_dep, vulkan_loader_dep],
)

digests = executable(
  'digests',
  'digests.c',
  check_sources,
  link_with: [random_generator, fixture_library],
  dependencies: [threads_dep, util_dep, vulkan_loader_dep, xxhash_dep],
)

foreach name, program : {'random': random_programs, 'determinism': digests}
  test(
    name,
    python,
    args: files('test_@0@.py'.format(name)),
    depends: [program, icd_library, model_library, vulkan_shaders],
    env: {
      'BUILD_FOLDER': meson.project_build_root(),
      'LD_LIBRARY_PATH': meson.project_build_root(),
      'PYTHONPATH': ':'.join(
        meson.project_source_root() / 'tests' / 'harness',
        meson.project_source_root() / 'tools' / 'dev',
      ),
    },
    kwargs: tap,
  )
endforeach
