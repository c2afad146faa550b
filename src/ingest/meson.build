ingest_sources = files(
  'wk-async.c',
  'wk-binder.c',
  'wk-builder.c',
  'wk-census.c',
  'wk-counters.c',
  'wk-declarations.c',
  'wk-draining.c',
  'wk-fetching.c',
  'wk-function-graph.c',
  'wk-lanes-write.c',
  'wk-lanes.c',
  'wk-method-calls.c',
  'wk-nesting.c',
  'wk-piles.c',
  'wk-reports.c',
  'wk-row-spill.c',
  'wk-sampled-spans.c',
  'wk-samples.c',
  'wk-scheduler.c',
  'wk-sections.c',
  'wk-span-file.c',
  'wk-span-flows.c',
  'wk-spans.c',
  'wk-stack.c',
  'wk-tasks.c',
)

ingest_deps = [store_dep]
ingest_dep = declare_dependency(
  link_with: static_library('wk-ingest', ingest_sources, c_args: prefetch_args, dependencies: ingest_deps),
  include_directories: '.',
  dependencies: ingest_deps,
)
