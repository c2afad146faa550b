cmocka_dep = dependency('cmocka', required: false, disabler: true)

test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'support/leaks.supp'),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data',
  'ADB': '/nonexistent',
  'WK_SHARED': meson.project_source_root() / '..' / 'shared',
  'WK_CLI': wakeline_cli.full_path(),
  'WK_TRACEGEN': tracegen.full_path(),
})

remove_dep = declare_dependency(
  link_with: static_library('wk-remove', 'support/wk-remove.c'),
  include_directories: 'support',
)

test_dep = declare_dependency(
  link_with: static_library('wk-test', 'support/wk-test.c', dependencies: [load_dep, cmocka_dep]),
  dependencies: [load_dep, cmocka_dep, remove_dep],
)

phone_dep = declare_dependency(
  link_with: static_library('wk-phone', 'support/wk-phone.c', 'tracegen/sim-proto.c',
    include_directories: 'tracegen',
    dependencies: test_dep,
  ),
)

# Each folder adds [suite, source, extra dependencies] for each of its cmocka programs.
unit_tests = []
foreach folder : ['base', 'io', 'store', 'query', 'analysis', 'stats', 'calls', 'findings', 'load', 'sql', 'export', 'compare', 'render', 'place', 'cli']
  subdir('unit' / folder)
endforeach
subdir('capture')
subdir('formats')
subdir('perfetto')
subdir('simulated')
subdir('faults')

fs = import('fs')
foreach unit : unit_tests
  name = fs.stem(unit[1])
  test(name.substring(5),
    executable(name, unit[1], dependencies: [test_dep, unit[2]]),
    suite: [unit[0], 'unit'],
    env: test_env,
    depends: [wakeline_cli, wakeline_dat, tracegen],
    timeout: 300,
  )
endforeach

subdir('gui')
subdir('bench')
subdir('fuzz')
