winsys_sources = files(
  'adapters.c',
  'addresses.c',
  'calls.c',
  'device.c',
  'drm.c',
  'drm_files.c',
  'ioctl_log.c',
  'memory.c',
  'queue.c',
  'sync.c',
  'time.c',
)

if get_option('amd')
  winsys_sources += files(
    'amdgpu/device.c',
    'amdgpu/memory.c',
    'amdgpu/submit.c',
  )
endif

if get_option('nvidia')
  winsys_sources += files(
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
  )
endif

winsys_dependencies = [hw_dep, libdrm_dep, dependency('dl')]

winsys_dep = declare_dependency(
  link_with: static_library('winsys', winsys_sources, dependencies: winsys_dependencies),
  dependencies: winsys_dependencies,
)
