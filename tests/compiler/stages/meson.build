test(
  'stages',
  python,
  args: [files('test_stages.py'), scoria_compile],
  env: {'PYTHONPATH': meson.project_source_root() / 'tests' / 'harness'},
  kwargs: tap,
)
