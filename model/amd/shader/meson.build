model_sources += files(
  'control.c',
  'cost.c',
  'dispatch.c',
  'exports.c',
  'image_descriptors.c',
  'messages.c',
  'program.c',
  'scalar.c',
  'scalar_memory.c',
  'stage.c',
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
  'lanes/image.c',
  'lanes/integer.c',
  'lanes/interpolate.c',
  'lanes/lds.c',
  'lanes/prepare.c',
  'lanes/texels.c',
  'lanes/transfer.c',
  'lanes/valu.c',
  'lanes/valu_plan.c',
)

foreach name, args : lanes_variants
  model_archives += static_library(
    'amd_lanes_' + name,
    lanes_sources + (name == 'avx2' ? files('lanes/half_fma_avx2.c') : []),
    c_args: args,
    dependencies: hw_dep,
    pic: true,
  )
endforeach
