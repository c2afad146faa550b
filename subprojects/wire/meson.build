project('wire', 'c',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2'],
)

add_project_arguments(
  meson.get_compiler('c').get_supported_arguments(
    '-Wimplicit-fallthrough',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

wire_inc = include_directories('include')
wire_sources = files(
  'src/wire-decimal.c',
  'src/wire-json-unescape.c',
  'src/wire-json.c',
  'src/wire-packed.c',
  'src/wire-proto.c',
  'src/wire-stamped.c',
)

wire_dep = declare_dependency(
  link_with: static_library('wire', wire_sources, include_directories: wire_inc),
  include_directories: wire_inc,
)

if get_option('tests')
  subdir('tests')
endif
