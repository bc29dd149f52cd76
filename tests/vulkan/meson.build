fixture_sources = files(
  'adder.c',
  'canvas.c',
  'fixture.c',
  'fixture_commands.c',
  'fixture_objects.c',
  'resources.c',
  'syncs.c',
)
fixture_dependencies = [check_dep, vulkan_loader_dep]
shader_folder_option = '-DSHADER_FOLDER="@0@"'.format(meson.current_build_dir())

fixture_library = static_library(
  'fixture',
  [fixture_sources, 'extensions.c', 'models.c'],
  c_args: [
    '-DICD_MANIFEST="@0@"'.format(meson.project_build_root() / 'icd/scoria_icd.json'),
    shader_folder_option,
  ],
  dependencies: util_dep.partial_dependency(includes: true),
)
fixture_dep = declare_dependency(link_with: fixture_library, dependencies: fixture_dependencies)

compile_glsl = [glslang, '--quiet', '--target-env', 'vulkan1.3', '-o', '@OUTPUT@', '@INPUT@']

# Each folder adds its SPIR-V, and the sources of its tests.
vulkan_shaders = []
vulkan_test_sources = files(
  'test_cache.c',
  'test_descriptors.c',
  'test_device.c',
  'test_dispatch.c',
  'test_draw.c',
  'test_helpers.c',
  'test_pipeline.c',
  'test_precision.c',
  'test_query.c',
  'test_render_pass.c',
  'test_spills.c',
  'test_stages.c',
  'test_state.c',
  'test_sync.c',
  'test_transfer.c',
)
subdir('images')
subdir('isolation')
subdir('shaders')

test_vulkan = executable(
  'test_vulkan',
  vulkan_test_sources,
  vulkan_shaders,
  dependencies: fixture_dep,
)

test(
  'vulkan',
  test_vulkan,
  depends: [icd_library, model_library],
  env: model_environment,
  kwargs: tap,
)

test(
  'vulkan validated',
  test_vulkan,
  args: ['on navi21', 'on ga104'],
  depends: [icd_library, model_library],
  env: {
    'VK_INSTANCE_LAYERS': 'VK_LAYER_KHRONOS_validation',
    'VK_LAYER_SETTINGS_PATH': meson.current_source_dir() / 'validation.txt',
  },
  suite: 'unsanitized',
  kwargs: tap,
)

test(
  'vulkan preloaded',
  executable('test_preloaded', 'test_preloaded.c', vulkan_shaders, dependencies: fixture_dep),
  depends: [icd_library, model_preload_library],
  env: {'LD_PRELOAD': model_preload_library.full_path()},
  suite: 'unsanitized',
  kwargs: tap,
)

subdir('loss')
subdir('sharing')
subdir('faults')
subdir('computing')
subdir('process')
subdir('peers')
