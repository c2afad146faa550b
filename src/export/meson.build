export_sources = files(
  'wk-export-csv.c',
  'wk-export-job.c',
  'wk-export-json.c',
  'wk-export-sqlite.c',
  'wk-export.c',
  'wk-json-flows.c',
  'wk-kernel-edges.c',
  'wk-kernel-line.c',
  'wk-kernel-sched.c',
  'wk-kernel-text.c',
  'wk-output.c',
  'wk-quoting.c',
)

export_deps = [sql_dep, gio_unix_dep, zstd_dep]
export_dep = declare_dependency(
  link_with: static_library('wk-export', export_sources, dependencies: export_deps),
  include_directories: '.',
  dependencies: export_deps,
)
