sharing_sources = files('desktop.c', 'test_files.c', 'test_swapchain.c')
sharing_dependencies = [fixture_dep, threads_dep, dependency('dl'), wsi_dependencies]
sharing_dependencies += libdrm_dep.partial_dependency(compile_args: true, includes: true)

if has_x11
  sharing_sources += files('x11.c', 'x11_proxy.c')
  sharing_dependencies += dependency('x11')
endif

if has_wayland
  shell_xml = wayland_protocols / 'unstable/fullscreen-shell/fullscreen-shell-unstable-v1.xml'
  sharing_sources += [files('wayland_mock.c', 'weston.c'), linux_dmabuf_code]
  sharing_dependencies += [dependency('libpng'), dependency('wayland-server')]

  foreach generated : [
    [shell_xml, 'private-code', 'fullscreen-shell.c'],
    [shell_xml, 'client-header', 'fullscreen-shell-client.h'],
    [linux_dmabuf_xml, 'server-header', 'linux-dmabuf-server.h'],
  ]
    sharing_sources += custom_target(
      input: generated[0],
      output: generated[2],
      command: [wayland_scanner, generated[1], '@INPUT@', '@OUTPUT@'],
    )
  endforeach
endif

test(
  'vulkan sharing',
  executable('test_sharing', sharing_sources, dependencies: sharing_dependencies),
  depends: [icd_library, model_library],
  env: model_environment,
  kwargs: tap,
)
