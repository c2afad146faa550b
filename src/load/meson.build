load_sources = files(
  'wk-cache.c',
  'wk-derived.c',
  'wk-file-state.c',
  'wk-flush.c',
  'wk-load.c',
  'wk-process-loads.c',
  'wk-result-track.c',
  'wk-stamp.c',
)

# Any change to the code that makes an index gives it a new version, so none has to be remembered.
index_version = vcs_tag(
  input: 'wk-index-version.h.in',
  output: 'wk-index-version.h',
  command: [
    'sh', '-c',
    'cd "$0" && find base io dat store ingest import analysis load ../subprojects/wire/include ../subprojects/wire/src -name "*.[ch]" | LC_ALL=C sort | xargs cat | sha256sum | cut -c -32',
    meson.project_source_root() / 'src',
  ],
)

load_deps = [import_dep, analysis_dep]
load_dep = declare_dependency(
  link_with: static_library('wk-load', load_sources, index_version,
    c_args: prefetch_args,
    dependencies: load_deps,
  ),
  include_directories: '.',
  dependencies: load_deps,
)
