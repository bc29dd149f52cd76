model_sources += files(
  '../../kernel/pool.c',
  'control.c',
  'dispatch.c',
  'observe.c',
  'program.c',
  'program_cache.c',
  'scalar.c',
  'scalar_memory.c',
  'step.c',
  'waits.c',
  'wave.c',
)

lanes_sources = files(
  'lanes/atomic.c',
  'lanes/buffer.c',
  'lanes/compare.c',
  'lanes/convert.c',
  'lanes/cross_lane.c',
  'lanes/divide.c',
  'lanes/double.c',
  'lanes/float.c',
  'lanes/global.c',
  'lanes/integer.c',
  'lanes/lds.c',
  'lanes/prepare.c',
  'lanes/transfer.c',
  'lanes/valu.c',
  'lanes/valu_plan.c',
)

# The code that works on lanes is built for any host, and once more for x86-64 with AVX2.
lanes_args = cc.get_supported_arguments('-fopenmp-simd', '-fno-trapping-math', '-Wno-pass-failed')
lanes_variants = {'portable': {'args': ['-frounding-math'], 'sources': []}}
if host_machine.cpu_family() == 'x86_64'
  lanes_variants += {
    'avx2': {
      'args': ['-O3', '-DLANES_AVX2', '-mavx2', '-mfma', '-mf16c', '-mbmi', '-mbmi2'],
      'sources': files('lanes/half_fma_avx2.c'),
    },
  }
endif

foreach name, variant : lanes_variants
  model_archives += static_library(
    'lanes_' + name,
    lanes_sources + variant['sources'],
    c_args: lanes_args + variant['args'],
    dependencies: hw_dep,
    pic: true,
  )
endforeach
