bench_dep = declare_dependency(
  link_with: static_library('wk-bench', 'wk-bench.c', 'wk-bench-tour.c',
    dependencies: [load_dep, render_dep],
  ),
  dependencies: [load_dep, render_dep],
)

bench_frames = executable('bench-frames', 'bench-frames.c', dependencies: bench_dep)
bench_export = executable('bench-export', 'bench-export.c', dependencies: [bench_dep, export_dep])
bench_search = executable('bench-search', 'bench-search.c', dependencies: [bench_dep, stats_dep])
bench_sql = executable('bench-sql', 'bench-sql.c', dependencies: [bench_dep, sql_dep])
bench_why = executable('bench-why', 'bench-why.c', dependencies: [bench_dep, why_dep])
bench_scale = executable('bench-scale', 'bench-scale.c', dependencies: [bench_dep, sql_dep, stats_dep, why_dep])
bench_window = executable('bench-window', 'bench-window.c', dependencies: [bench_dep, gui_dep])
make_shape = executable('make-shape', 'make-shape.c', dependencies: gio_dep)
bench_window_frames = executable('bench-window-frames', 'bench-window-frames.c', dependencies: [bench_dep, gui_dep])
bench_launch = executable('bench-launch', 'bench-launch.c', dependencies: [bench_dep, gui_dep])
empty_window = executable('empty-window', 'empty-window.c', dependencies: adwaita_dep)

foreach kind, maker : {'simulated': tracegen, 'list-jank': meson.project_source_root() / '..' / 'shared'}
  benchmark('frames-' + kind, find_program('check-frames.sh'),
    args: [meson.current_build_dir(), kind, maker],
    depends: [bench_frames, bench_window_frames, compiled_schemas],
    timeout: 1800,
    verbose: true,
  )
  foreach name, bench : {'export-': bench_export, 'search-': bench_search, 'sql-': bench_sql, 'why-': bench_why}
    benchmark(name + kind, find_program('check-on-big-trace.sh'),
      args: [bench, meson.current_build_dir(), kind, maker],
      timeout: 600,
      verbose: true,
    )
  endforeach
endforeach

bench_load = executable('bench-load', 'bench-load.c', dependencies: [bench_dep, remove_dep])
make_method_trace = executable('make-method-trace', 'make-method-trace.c', dependencies: gio_dep)

loads = {
  'art': ['--maker=' + make_method_trace.full_path(), '--size=10', '--larger=3', '--most=5'],
  'simulated': ['--most=1.1'],
  'simulated-perfetto': ['--format=perfetto-compact', '--most=2'],
  'simulated-json': ['--format=json', '--most=1'],
  'list-jank': ['--real=corpus/systrace/list-jank.html.gz', '--size=10', '--most=1.1'],
  'perfetto': ['--real=corpus/perfetto/pixel6a-startup.pftrace', '--size=150', '--most=2'],
  'json': ['--real=corpus/json/chrome-big.json.gz', '--size=1300', '--most=1'],
  'json-x': ['--real=corpus/json/clang.json', '--size=800', '--most=1'],
}
makers = [make_method_trace]
foreach format : ['perf', 'folded', 'dtrace']
  makers += executable('make-' + format, 'make-profile.c',
    c_args: '-DFORMAT="@0@"'.format(format),
    dependencies: gio_dep,
  )
  loads += {format: ['--maker=' + makers[-1].full_path()]}
endforeach
foreach kind, args : loads
  benchmark('load-' + kind, bench_load,
    args: args,
    env: test_env,
    workdir: meson.current_build_dir(),
    depends: [wakeline_cli, tracegen] + makers,
    timeout: 1800,
    verbose: true,
  )
endforeach

bench_calls = executable('bench-calls', 'bench-calls.c', dependencies: [bench_dep, calls_dep])
foreach kind : ['usual', 'varied']
  benchmark('calls-' + kind, bench_calls,
    args: ['--' + kind, meson.current_build_dir() / 'calls.trace'],
    timeout: 600,
    verbose: true,
  )
endforeach

foreach shape : ['cpus', 'threads', 'unique', 'counter', 'text', 'perfetto', 'json', 'shuffled']
  benchmark('scale-' + shape, find_program('check-scale.sh'),
    args: [meson.current_build_dir(), meson.project_source_root() / '..' / 'shared', tracegen, shape],
    depends: [bench_scale, bench_window, bench_launch, empty_window, make_shape, compiled_schemas],
    timeout: 3600,
    verbose: true,
  )
endforeach
