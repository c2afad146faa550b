place_sources = files(
  'wk-identity.c',
  'wk-named-layouts.c',
  'wk-notes.c',
  'wk-place-file.c',
  'wk-place-store.c',
  'wk-stored-selection.c',
  'wk-stored-tracks.c',
  'wk-user-file.c',
)

place_deps = [io_dep, query_dep, json_dep, render_dep]
place_dep = declare_dependency(
  link_with: static_library('wk-place', place_sources, dependencies: place_deps),
  include_directories: '.',
  dependencies: place_deps,
)
