mandelbrot_spirv = custom_target(
  'mandelbrot_spirv',
  input: 'mandelbrot.comp',
  output: 'mandelbrot_spirv.h',
  command: [
    find_program('glslangValidator'),
    ['--quiet', '-V', '--variable-name', 'mandelbrot_spirv', '-o', '@OUTPUT@', '@INPUT@'],
  ],
)

demo = executable(
  'mandelbrot',
  ['compute.c', 'mandelbrot.c', mandelbrot_spirv],
  include_directories: root_include,
  dependencies: vulkan_loader_dep,
)
