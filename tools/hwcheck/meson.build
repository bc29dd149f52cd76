# ./dev hwcheck gathers these programs and shaders in a folder, in which they run.
executable(
  'hwcheck',
  ['ladder.c', 'runner/main.c', 'runner/process.c', 'runner/report.c'],
  dependencies: util_dep,
)

hwcheck_vulkan_dep = declare_dependency(
  link_with: static_library(
    'hwcheck_fixture',
    [check_sources, fixture_sources, 'vulkan/device.c'],
    c_args: ['-DICD_MANIFEST="./lib/scoria_icd.json"', '-DSHADER_FOLDER="."'],
    dependencies: util_dep,
  ),
  dependencies: [util_dep, math_dep, threads_dep, vulkan_loader_dep],
)

executable(
  'hwcheck-vulkan',
  ['ladder.c', 'vulkan/first_steps.c', 'vulkan/tests.c', vulkan_test_sources],
  dependencies: hwcheck_vulkan_dep,
)
executable('hwcheck-speed', ['vulkan/kernels.c', 'vulkan/speed.c'], dependencies: hwcheck_vulkan_dep)

subdir('shaders')

subdir('cubin')
hwcheck_cubin = executable(
  'hwcheck-cubin',
  cubin_sources,
  include_directories: include_directories('cubin'),
  dependencies: [generators_dep, model_dep, dependency('dl')],
)
