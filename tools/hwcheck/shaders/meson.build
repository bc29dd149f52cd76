foreach name : ['copy', 'empty', 'matrix_product', 'n_body', 'reduction']
  custom_target(
    input: name + '.comp',
    output: name + '.spv',
    command: compile_glsl,
    build_by_default: true,
  )
endforeach
