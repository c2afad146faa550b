calls_sources = files(
  'wk-app-packages.c',
  'wk-call-order.c',
  'wk-call-search.c',
  'wk-call-sources.c',
  'wk-call-tree.c',
  'wk-call-values.c',
  'wk-calls-profiled.c',
  'wk-calls-timed.c',
  'wk-calls.c',
  'wk-java-names.c',
  'wk-merger.c',
  'wk-origins.c',
)

calls_deps = [query_dep]
calls_dep = declare_dependency(
  link_with: static_library('wk-calls', calls_sources, dependencies: calls_deps),
  include_directories: '.',
  dependencies: calls_deps,
)
