io_sources = files(
  'wk-archive.c',
  'wk-codec-compression.c',
  'wk-codec-stream.c',
  'wk-codec-text.c',
  'wk-dat-stream.c',
  'wk-file-stream.c',
  'wk-save.c',
  'wk-source.c',
  'wk-spool.c',
  'wk-stream.c',
)

io_deps = [base_dep, archive_dep, gio_unix_dep, dependency('liblzma'), zlib_dep, zstd_dep]
io_dep = declare_dependency(
  link_with: static_library('wk-io', io_sources, dependencies: io_deps),
  include_directories: '.',
  dependencies: io_deps,
)
