icd_sources += files('headless.c', 'present.c', 'surface.c', 'swapchain.c')

# Each window system that is built adds its sources, its libraries and its extensions.
wsi_dependencies = []
wsi_extensions = []

x11_dependencies = []
has_x11 = true
foreach name : ['x11-xcb', 'xcb', 'xcb-dri3', 'xcb-present', 'xcb-shm']
  x11_dependencies += dependency(name, required: get_option('x11'))
  has_x11 = has_x11 and x11_dependencies[-1].found()
endforeach

if has_x11
  icd_sources += files('x11.c')
  wsi_dependencies += x11_dependencies
  wsi_extensions += ['VK_KHR_xcb_surface', 'VK_KHR_xlib_surface']
endif

wayland_dep = dependency('wayland-client', required: get_option('wayland'))
wayland_protocols_dep = dependency('wayland-protocols', required: get_option('wayland'))
wayland_scanner = find_program('wayland-scanner', required: get_option('wayland'))
has_wayland = wayland_dep.found() and wayland_protocols_dep.found() and wayland_scanner.found()

if has_wayland
  wayland_protocols = wayland_protocols_dep.get_variable('pkgdatadir')
  linux_dmabuf_xml = wayland_protocols / 'unstable/linux-dmabuf/linux-dmabuf-unstable-v1.xml'
  linux_dmabuf_code = custom_target(
    input: linux_dmabuf_xml,
    output: 'linux-dmabuf.c',
    command: [wayland_scanner, 'private-code', '@INPUT@', '@OUTPUT@'],
  )
  icd_sources += [files('wayland.c'), linux_dmabuf_code]
  icd_sources += custom_target(
    input: linux_dmabuf_xml,
    output: 'linux-dmabuf-client.h',
    command: [wayland_scanner, 'client-header', '@INPUT@', '@OUTPUT@'],
  )
  wsi_dependencies += wayland_dep
  wsi_extensions += 'VK_KHR_wayland_surface'
endif
