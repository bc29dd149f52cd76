model_sources += files('atomic.c', 'code.c', 'cycles.c', 'profile.c', 'runner.c', 'trace.c')

# Each core builds the code that works on lanes for any host, and once more for x86-64 with AVX2.
lanes_args = cc.get_supported_arguments('-fopenmp-simd', '-fno-trapping-math', '-Wno-pass-failed')
lanes_variants = {'portable': lanes_args + ['-frounding-math']}
if host_machine.cpu_family() == 'x86_64'
  lanes_variants += {
    'avx2': lanes_args + ['-O3', '-DLANES_AVX2', '-mavx2', '-mfma', '-mf16c', '-mbmi', '-mbmi2'],
  }
endif
