cli_sources = files(
  'wk-calls-flame.c',
  'wk-calls-lists.c',
  'wk-calls-request.c',
  'wk-calls-text.c',
  'wk-cli-bar.c',
  'wk-cli-capture.c',
  'wk-cli-exit.c',
  'wk-cli-load.c',
  'wk-cli-options.c',
  'wk-cli-text.c',
  'wk-command-calls.c',
  'wk-command-compare.c',
  'wk-command-export.c',
  'wk-command-info.c',
  'wk-command-pull.c',
  'wk-command-query.c',
  'wk-command-record.c',
  'wk-command-render.c',
  'wk-command-report.c',
  'wk-command-sources.c',
  'wk-command-stats.c',
  'wk-command-why.c',
  'wk-compare-output.c',
  'wk-json-output.c',
  'wk-printer.c',
  'wk-report-budgets.c',
  'wk-report-html.c',
  'wk-report-json.c',
  'wk-report-picture.c',
  'wk-report-text.c',
  'wk-report.c',
)

cli_sources += gnome.compile_resources('wk-cli-resources', 'wk-cli.gresource.xml',
  c_name: 'wk_cli',
)

cli_deps = [calls_dep, capture_dep, export_dep, load_dep, sql_dep, stats_dep, render_dep, json_dep]
cli_dep = declare_dependency(
  link_with: static_library('wk-cli', cli_sources, dependencies: cli_deps),
  include_directories: '.',
  dependencies: cli_deps,
)
