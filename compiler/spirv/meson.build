spirv_headers_dep = dependency('SPIRV-Headers')
spirv_grammar_folder = spirv_headers_dep.get_variable('includedir') / 'spirv' / 'unified1'

compiler_sources += custom_target(
  'spirv_grammar',
  input: 'generate_grammar.py',
  output: 'grammar.c',
  command: [python, '@INPUT@', spirv_grammar_folder, '@OUTPUT@'],
)

compiler_sources += files(
  'analysis.c',
  'arithmetic.c',
  'built_ins.c',
  'composites.c',
  'constants.c',
  'control_flow.c',
  'decorations.c',
  'glsl.c',
  'image_rules.c',
  'images.c',
  'instructions.c',
  'integers.c',
  'interface.c',
  'interface_layout.c',
  'linear_algebra.c',
  'memory.c',
  'module.c',
  'pointers.c',
  'reader.c',
  'stages.c',
  'subgroups.c',
  'switches.c',
  'synchronisation.c',
  'transcendental.c',
  'types.c',
  'variables.c',
)
