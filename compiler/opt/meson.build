compiler_sources += files(
  'barriers.c',
  'control_flow.c',
  'control_flow_plan.c',
  'cost.c',
  'global_access.c',
  'infer_access.c',
  'merge_access.c',
  'motion.c',
  'pipeline.c',
  'scratch.c',
  'scratch_to_var.c',
  'unroll.c',
)
