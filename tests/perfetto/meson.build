protoc = find_program('protoc', required: false, disabler: true)
if protoc.found()
  test_env.set('WK_PROTOC', protoc.full_path())
endif
test_env.set('WK_PROTOS', meson.current_source_dir())

proto_test_dep = declare_dependency(
  link_with: static_library('wk-proto-test', 'wk-proto-test.c',
    dependencies: [test_dep, sql_test_dep, protoc.found() ? [] : disabler()],
  ),
  dependencies: [export_dep, json_dep, pack_dep, sql_test_dep, stats_dep],
)

foreach source : files(
  'test-counters.c',
  'test-dominators.c',
  'test-framing.c',
  'test-ftrace-rules.c',
  'test-ftrace.c',
  'test-graphics.c',
  'test-heap-calls.c',
  'test-java-heap.c',
  'test-log.c',
  'test-native-heap.c',
  'test-packets.c',
  'test-properties.c',
  'test-run-merger.c',
  'test-stack-samples.c',
  'test-track-event-fields.c',
  'test-track-events.c',
)
  unit_tests += [['perfetto', source, proto_test_dep]]
endforeach
