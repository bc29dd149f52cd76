demo_sources = files('cube.c', 'gpu.c', 'main.c', 'mandelbrot.c', 'rays.c')

foreach shader : ['cube.frag', 'cube.vert', 'mandelbrot.comp']
  name = shader.underscorify()
  demo_sources += custom_target(
    input: shader,
    output: name + '.h',
    command: [glslang, '--quiet', '-V', '--variable-name', name, '-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

demo = executable(
  'demo',
  demo_sources,
  include_directories: root_include,
  dependencies: [vulkan_loader_dep, dependency('libpng'), math_dep],
)
