# The driver's own objects, linked once more so that these calls reach the test's wrappers.
wrapped_calls = [
  'arena_lend',
  'calloc',
  'dlsym',
  'free',
  'malloc',
  'memfd_create',
  'mmap64',
  'munmap',
  'nanosleep',
  'open_memstream',
  'opendir',
  'pthread_create',
  'realloc',
  'reallocarray',
  'strdup',
  'tsearch',
]

# It stays loaded, so that its addresses stay the same.
wrapped_link_args = ['-Wl,-z,nodelete']
foreach name : wrapped_calls
  wrapped_link_args += '-Wl,--wrap=' + name
endforeach

# Under AddressSanitizer an arena calls malloc for each block, which would make too many points.
wrapped_driver = shared_module(
  'vulkan_scoria_wrapped',
  'in_driver.c',
  meson.project_source_root() / 'util/arena.c',
  objects: icd_library.extract_all_objects(recursive: true),
  c_args: '-fno-sanitize=address',
  link_args: wrapped_link_args,
  dependencies: icd_dependencies,
)

configure_file(
  input: meson.project_source_root() / 'vk_icd.json.in',
  output: 'wrapped_icd.json',
  configuration: {'library_path': wrapped_driver.full_path()},
)

test_faults = executable(
  'test_faults',
  files(
    '../extensions.c',
    'faults.c',
    'host.c',
    'judge.c',
    'kernel.c',
    'ledger.c',
    'scenes.c',
    'scenes_compute.c',
    'scenes_graphics.c',
    'scenes_images.c',
    'scenes_swapchain.c',
    'scenes_sync.c',
    'test_faults.c',
  ),
  custom_target(
    input: ['error_codes.py', vulkan_registry],
    output: 'error_codes.inc',
    command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  ),
  fixture_sources,
  light_desktops,
  vulkan_shaders,
  c_args: [
    '-DICD_MANIFEST="@0@"'.format(meson.current_build_dir() / 'wrapped_icd.json'),
    '-DWRAPPED_DRIVER="@0@"'.format(wrapped_driver.full_path()),
    shader_folder_option,
  ],
  dependencies: [fixture_dependencies, desktop_dependencies, hw_dep],
  export_dynamic: true,
)

test(
  'vulkan faults',
  test_faults,
  depends: [wrapped_driver, model_library],
  env: model_environment,
  kwargs: tap,
)
