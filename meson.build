project('wakeline', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

app_id = 'org.wakeline.Wakeline'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
gio_unix_dep = dependency('gio-unix-2.0', include_type: 'system')
json_dep = dependency('json-glib-1.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
gtk_dep = dependency('gtk4', version: '>= 4.8', include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')
archive_dep = dependency('libarchive')
sqlite_dep = dependency('sqlite3', version: '>= 3.38')
seccomp_dep = dependency('libseccomp', version: '>= 2.5')
xxhash_dep = dependency('libxxhash', version: '>= 0.8')
zlib_dep = dependency('zlib')
zstd_dep = dependency('libzstd')
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
math_dep = cc.find_library('m')
wire_dep = subproject('wire').get_variable('wire_dep')

config = configuration_data()
config.set_quoted('WK_APP_ID', app_id)
config.set_quoted('WK_VERSION', meson.project_version())
config.set_quoted('WK_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('WK_LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('WK_PKGDATADIR', get_option('prefix') / get_option('datadir') / 'wakeline')
config.set('WK_HAVE_XXH_DISPATCH',
  cc.has_function('XXH3_64bits_update_dispatch', prefix: '#include <xxh_x86dispatch.h>', dependencies: xxhash_dep),
)
configure_file(output: 'wk-config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGETTEXT_PACKAGE="wakeline"',
  '-DG_LOG_DOMAIN="Wakeline"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wduplicated-branches',
    '-Wduplicated-cond',
    '-Wfloat-conversion',
    '-Wformat=2',
    '-Wimplicit-fallthrough',
    '-Wlogical-op',
    '-Wmissing-declarations',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks take what their caller gives, and tables leave unused fields zero.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)
config_inc = include_directories('.')

subdir('ui')
subdir('src')
subdir('po')
subdir('tests/tracegen')
subdir('data')
if get_option('tests')
  subdir('tests')
endif
