cmocka_dep = dependency('cmocka', required: false, disabler: true)

# The name of each program, and what it needs besides the library and cmocka.
wire_tests = {
  'decimal': [],
  'json': [dependency('yajl', required: false, disabler: true)],
  'proto': [],
}

foreach name, deps : wire_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [wire_dep, cmocka_dep, deps]),
    suite: 'unit',
    timeout: 300,
  )
endforeach

# SSE2 is part of every x86-64, so the build chooses it. This is what other processors run.
test('json-portable',
  executable('test-json-portable', 'test-json.c', '../src/wire-json.c', '../src/wire-json-unescape.c',
    c_args: '-U__SSE2__',
    include_directories: wire_inc,
    dependencies: [cmocka_dep, wire_tests['json']],
  ),
  suite: 'unit',
  timeout: 300,
)
