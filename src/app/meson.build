app_sources = files(
  'wk-application.c',
  'wk-button-names.c',
  'wk-carry.c',
  'wk-colors.c',
  'wk-command-palette.c',
  'wk-command-runs.c',
  'wk-commands.c',
  'wk-dialogs.c',
  'wk-file-watch.c',
  'wk-go-to-time.c',
  'wk-held-keys.c',
  'wk-magnifier.c',
  'wk-notices-button.c',
  'wk-open-job.c',
  'wk-page-file.c',
  'wk-page-load.c',
  'wk-page-panes.c',
  'wk-page-why.c',
  'wk-page.c',
  'wk-patience.c',
  'wk-picture.c',
  'wk-preferences.c',
  'wk-properties.c',
  'wk-recent-list.c',
  'wk-recent.c',
  'wk-session.c',
  'wk-settings.c',
  'wk-shortcuts.c',
  'wk-tab-commands.c',
  'wk-tab-strip.c',
  'wk-task.c',
  'wk-theme.c',
  'wk-tip.c',
  'wk-widgets.c',
  'wk-window-actions.c',
  'wk-window-keys.c',
  'wk-window-open.c',
  'wk-window-tabs.c',
  'wk-window.c',
  'wk-windows.c',
)
app_folders = ['calls', 'compare', 'details', 'events', 'find', 'log', 'place', 'record', 'share', 'sql', 'statistics', 'table', 'timeline', 'why']
foreach folder : app_folders
  subdir(folder)
endforeach

app_deps = [place_dep, capture_dep, export_dep, load_dep, sql_dep, stats_dep, render_dep, gtk_dep, adwaita_dep]
app_inc = include_directories('.', app_folders)
app_dep = declare_dependency(
  link_whole: static_library('wk-app', app_sources, resources,
    include_directories: app_inc,
    dependencies: app_deps,
  ),
  include_directories: app_inc,
  dependencies: app_deps,
)
