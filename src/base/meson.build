base_sources = files(
  'wk-build-tree.c',
  'wk-bulk.c',
  'wk-delta.c',
  'wk-error.c',
  'wk-file-writer.c',
  'wk-files.c',
  'wk-helper.c',
  'wk-id-map.c',
  'wk-large-pages.c',
  'wk-message.c',
  'wk-narrow.c',
  'wk-pipeline.c',
  'wk-program.c',
  'wk-radix.c',
  'wk-sentences.c',
  'wk-release.c',
  'wk-scratch.c',
  'wk-sorter.c',
  'wk-string-cache.c',
  'wk-string-pool.c',
  'wk-text.c',
  'wk-time.c',
)

base_deps = [
  gio_dep,
  xxhash_dep,
  math_dep,
  dependency('threads'),
  declare_dependency(include_directories: config_inc),
]
base_dep = declare_dependency(
  link_with: static_library('wk-base', base_sources,
    c_args: '-DWK_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
    dependencies: base_deps,
  ),
  include_directories: '.',
  dependencies: base_deps,
)

# Lets a prefetch for a store claim its line. An x86-64 that cannot do so ignores the instruction.
prefetch_args = cc.get_supported_arguments('-mprfchw')
