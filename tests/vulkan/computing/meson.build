computing_driver = shared_module(
  'vulkan_scoria_computing',
  'in_driver.c',
  objects: icd_library.extract_all_objects(recursive: true),
  link_args: '-Wl,--wrap=winsys_find_adapters',
  dependencies: icd_dependencies,
)

configure_file(
  input: meson.project_source_root() / 'vk_icd.json.in',
  output: 'computing_icd.json',
  configuration: {'library_path': computing_driver.full_path()},
)

test(
  'vulkan without drawing',
  executable(
    'test_computing',
    'test_computing.c',
    vulkan_shaders,
    c_args: '-DCOMPUTING_MANIFEST="@0@"'.format(meson.current_build_dir() / 'computing_icd.json'),
    dependencies: fixture_dep,
  ),
  depends: [computing_driver, model_library],
  env: model_environment,
  kwargs: tap,
)
