query_sources = files(
  'wk-cell.c',
  'wk-event-filter.c',
  'wk-navigate.c',
  'wk-pattern.c',
  'wk-search-arguments.c',
  'wk-search-order.c',
  'wk-search.c',
)

query_deps = [import_dep, dependency('libpcre2-8')]
query_dep = declare_dependency(
  link_with: static_library('wk-query', query_sources, dependencies: query_deps),
  include_directories: '.',
  dependencies: query_deps,
)
