store_sources = files(
  'wk-blocks.c',
  'wk-facts.c',
  'wk-digests.c',
  'wk-jank.c',
  'wk-labels.c',
  'wk-matrix-reports.c',
  'wk-missing.c',
  'wk-notices.c',
  'wk-runs.c',
  'wk-tables.c',
  'wk-threads.c',
  'wk-trace-writer.c',
  'wk-trace.c',
)

store_deps = [base_dep, zstd_dep]
store_dep = declare_dependency(
  link_with: static_library('wk-store', store_sources, dependencies: store_deps),
  include_directories: '.',
  dependencies: store_deps,
)
