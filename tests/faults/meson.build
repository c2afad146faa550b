test_env.set('WK_SAMPLES', meson.current_source_dir() / 'samples')

samples_dep = declare_dependency(
  link_with: static_library('wk-sample-traces', 'wk-litter.c', 'wk-sample-traces.c',
    dependencies: [test_dep, load_test_dep, proto_test_dep, formats_dep, phone_dep],
  ),
  include_directories: '.',
  dependencies: [load_test_dep, proto_test_dep],
)

steps_dep = declare_dependency(sources: files('wk-steps.c'), dependencies: dependency('dl'))

unit_tests += [['faults', files('test-interruptions.c')[0], [samples_dep, steps_dep, export_dep]]]
unit_tests += [['load', files('test-flush.c')[0], [samples_dep, steps_dep]]]

# These are not in the suite "unit", as they take too long under the sanitizers.
sweeps = {
  'changes': [steps_dep],
  'cuts': [],
  'names': [json_dep],
}
# A sanitizer's own memory is past any cap.
if get_option('b_sanitize') == 'none'
  sweeps += {'limits': []}
endif
foreach name, extras : sweeps
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [test_dep, samples_dep, extras]),
    suite: 'faults',
    env: test_env,
    depends: [wakeline_cli, wakeline_dat, tracegen],
    timeout: 300,
  )
endforeach
