winsys_dependencies = [hw_dep, libdrm_dep, dependency('dl')]

winsys_dep = declare_dependency(
  link_with: static_library(
    'winsys',
    files(
      'adapters.c',
      'amdgpu/device.c',
      'amdgpu/memory.c',
      'amdgpu/submit.c',
      'device.c',
      'ioctl_log.c',
      'drm.c',
  'drm_files.c',
      'memory.c',
      'nouveau/channel.c',
      'nouveau/device.c',
      'nouveau/memory.c',
      'nvrm/channel.c',
      'nvrm/client.c',
      'nvrm/device.c',
      'nvrm/memory.c',
      'nvrm/submit.c',
      'nvrm/sync.c',
      'nvrm/watch.c',
      'queue.c',
      'sync.c',
    ),
    dependencies: winsys_dependencies,
  ),
  dependencies: winsys_dependencies,
)
