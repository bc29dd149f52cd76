icd_sources += files('meta.c')

# Each shader's SPIR-V, as a list of words for a C array.
foreach name : ['copy', 'copy_queries', 'fill']
  icd_sources += custom_target(
    input: name + '.comp',
    output: name + '.inc',
    command: [glslang, '--quiet', '--target-env', 'vulkan1.2', '-x', '-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach
