subject = executable('subject', 'subject.c', vulkan_shaders, dependencies: fixture_dep)

foreach name : ['capture', 'tool', 'trace']
  test(
    name,
    python,
    args: files('test_@0@.py'.format(name)),
    depends: [subject, tool, icd_library, model_library],
    env: project_test_env,
    kwargs: tap,
  )
endforeach
