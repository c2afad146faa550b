gui_tests = [
  'arranging',
  'bus',
  'calls',
  'compare',
  'events',
  'everyone',
  'find',
  'log',
  'moving',
  'names',
  'opening',
  'place',
  'record',
  'search',
  'selecting',
  'sharing',
  'sql',
  'statistics',
  'tabs',
  'tracks',
  'why',
]

# A tool that is missing disables the tests.
gui_tools = []
foreach tool : ['Xvfb', 'xdotool', 'setxkbmap', 'dbus-daemon']
  gui_tools += find_program(tool, required: false, disabler: true).full_path()
endforeach

gui_dep = declare_dependency(
  link_with: static_library('wk-gui', 'wk-gui.c', 'wk-gui-find.c', 'wk-gui-pane.c', 'wk-gui-trace.c',
    dependencies: [test_dep, app_dep.partial_dependency(includes: true, compile_args: true)],
  ),
  include_directories: '.',
  dependencies: [test_dep, phone_dep, app_dep],
)

gui_extras = {
  'names': [samples_dep],
  'opening': [pack_dep],
  'record': [stand_in_dep, declare_dependency(link_args: '-Wl,--wrap=wk_local_record')],
}

foreach name : gui_tests
  test('gui-' + name,
    executable('test-gui-' + name, 'test-' + name + '.c',
      dependencies: [gui_dep, gui_extras.get(name, [])],
    ),
    args: [wakeline, files('../../docs/keys.md'), gui_tools],
    suite: 'gui',
    env: test_env,
    depends: [tracegen, example_trace, compiled_schemas, wakeline_dat],
    timeout: 600,
  )
endforeach
