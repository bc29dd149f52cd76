model_test_dep = declare_dependency(
  link_with: static_library(
    'model_test',
    ['commands.c', 'gpu.c', 'nv_draw_scene.c', 'nv_macros.c', 'nv_scene.c'],
    dependencies: model_dep,
  ),
  dependencies: [check_dep, model_dep],
)

foreach name : [
  'checks',
  'descriptors',
  'hazards',
  'kernel',
  'nouveau',
  'nv_checks',
  'nv_draws',
  'nv_methods',
  'nvrm',
  'packets',
  'sampler',
]
  program = executable('test_model_' + name, 'test_' + name + '.c', dependencies: model_test_dep)
  test('model ' + name, program, kwargs: tap)
endforeach

test(
  'model host',
  executable(
    'test_model_host',
    'test_host.c',
    link_args: '-Wl,--wrap=calloc,--wrap=free,--wrap=getenv',
    dependencies: model_test_dep,
  ),
  kwargs: tap,
)

test(
  'model amd draws',
  executable(
    'test_model_amd_draws',
    'test_amd_draws.c',
    'amd_canvas.c',
    '../shader_core/assemble.c',
    dependencies: model_test_dep,
  ),
  kwargs: tap,
)

test(
  'model preload',
  executable(
    'test_model_preload',
    'test_preload.c',
    link_with: model_preload_library,
    dependencies: [check_dep, libdrm_dep],
  ),
  kwargs: tap,
)

model_peers_environment = environment({
  'BUILD_FOLDER': meson.project_build_root(),
  'PYTHONPATH': meson.project_source_root() / 'tests' / 'harness',
})
test(
  'model peers',
  python,
  args: files('test_peers.py'),
  depends: icd_library,
  env: model_peers_environment,
  suite: 'unsanitized',
  kwargs: tap,
)

subdir('raster')
