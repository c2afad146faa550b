fuzzer_link_args = ['-fsanitize=fuzzer']
foreach name : [
  'g_free', 'g_malloc', 'g_malloc_n', 'pthread_create',
  'wk_child_free', 'wk_child_new', 'wk_child_read', 'wk_child_wait',
  'wk_file_open_unlinked', 'wk_mapping_clear', 'wk_mapping_drop', 'wk_mapping_init', 'wk_pipeline_workers',
]
  fuzzer_link_args += '-Wl,--wrap=' + name
endforeach

# It needs clang and the flags that build-aux/fuzz gives.
executable('fuzzer',
  files(
    'fuzz-adb.c',
    'fuzz-dat-parts.c',
    'fuzz-exercise.c',
    'fuzz-index.c',
    'fuzz-mutators.c',
    'fuzz-stand-ins.c',
    'fuzz-texts.c',
    'fuzz-traces.c',
    'fuzz-user-files.c',
    'fuzz-wire.c',
    'main.c',
  ),
  dependencies: [capture_dep, dat_dep, export_dep, load_dep, place_dep, sql_dep, stats_dep],
  link_args: fuzzer_link_args,
  build_by_default: false,
)
