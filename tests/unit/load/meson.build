load_test_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('wk-load-test', 'wk-load-test.c', dependencies: test_dep),
  dependencies: pack_dep,
)

foreach source : files('test-cache.c', 'test-load.c')
  unit_tests += [['load', source, [load_test_dep, phone_dep]]]
endforeach
