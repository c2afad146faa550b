place_test_dep = declare_dependency(
  compile_args: '-DWK_FIXTURES="@0@"'.format(meson.current_source_dir()),
  dependencies: place_dep,
)
foreach name : ['user-file', 'notes', 'place-file', 'place-size', 'place-store', 'stored-tracks']
  unit_tests += [['place', files('test-@0@.c'.format(name))[0], [place_test_dep]]]
endforeach
