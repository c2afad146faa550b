/* The arguments of a program's own events. */

#include "wire-proto.h"
#include "wk-details.h"
#include "wk-proto-test.h"

#define INSTANT(interned, event)                                                                   \
  "packet { timestamp: 1 interned { " interned " } event { type: INSTANT " event " } }"

/* clang-format off */

static void
annotations_of_every_type_are_under_debug (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (INSTANT (
    "annotation_name { iid: 1 name: 'n' } annotation_text { iid: 1 name: 'kept' }",
    "debug { name_iid: 1 integer: -3 } debug { name: 'f' flag: true } debug { name: 'r' real: "
      "0.25 }"
    "debug { name: 'p' pointer: 255 } debug { name: 't' text_iid: 1 }"
    "debug { name: 'd' member { name: 'list' element { integer: 1 } element { member { name: 'x' "
      "text: 'y' } } } }"
    "debug { name: 'old' nested { key: 'k' member { element { integer: 9 } } } }"));

  assert_fields (trace, 0,
    "debug.n=-3;debug.f=true;debug.r=0.25;debug.p=0xff;debug.t=kept;debug.d.list[0]=1;"
    "debug.d.list[1].x=y;debug.old.k[0]=9;");
  assert_rows (trace, "SELECT extract_arg(arg_set_id, 'debug.n') + extract_arg(arg_set_id, "
    "'debug.f') FROM slice", "-2;");
}

static void
json_is_taken_apart_if_it_is_whole (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (INSTANT ("",
    "debug { name: 'j' json: '{\"a\": [1, {\"b\": 2.5}, []], \"c\": \"\\\\u00e9\"}' }"
    "debug { name: 'cut' json: '{\"a\": [1' }"));

  assert_fields (trace, 0, "debug.j.a[0]=1;debug.j.a[1].b=2.5;debug.j.c=é;debug.cut={\"a\": [1;");
}

static void
locations_and_typed_arguments_have_perfettos_keys (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (INSTANT (
    "location { iid: 1 file: 'a\\\\b.cc' function: 'Run' } location { iid: 2 line: 7 }",
    "task { posted_from: 1 } latency { trace_id: 4 step: 7 } source_iid: 2"));

  assert_fields (trace, 0,
    "task.posted_from.file_name=a/b.cc;task.posted_from.function_name=Run;"
    "chrome_latency_info.trace_id=4;chrome_latency_info.step=STEP_DRAW_AND_SWAP;"
    "source.line_number=7;");
}

static void
a_log_message_is_also_a_line_of_the_log (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (INSTANT (
    "location { iid: 1 file: 'a.cc' line: 3 } log_body { iid: 1 name: 'oh' }",
    "log { location: 1 body: 1 prio: 6 }"));

  assert_rows (trace, "SELECT prio, tag, msg FROM android_logs", "6|a.cc:3|oh;");
  assert_rows (trace, "SELECT extract_arg(arg_set_id, 'track_event.log_message.message') FROM "
    "slice", "oh;");
}

#define CUSTOM INSTANT ("", "custom { mood: 2 sizes: -1 sizes: 5 flag: true undescribed: 8 }")
#define DESCRIPTORS \
  "packet { extensions { set { file { package: 'my' message { name: 'Custom'" \
  "  field { name: 'mood' number: 1 type: 14 type_name: '.my.Custom.Mood' }" \
  "  field { name: 'sizes' number: 2 type: 17 label: 3 } field { name: 'flag' number: 3 type: 8 }" \
  "  enum { name: 'Mood' value { name: 'GLAD' number: 2 } }" \
  "  extension { name: 'custom' number: 1500 type: 11 type_name: '.my.Custom'" \
  "              extendee: '.perfetto.protos.TrackEvent' } } } } } }"
#define DESCRIBED "custom.mood=GLAD;custom.sizes[0]=-1;custom.sizes[1]=5;custom.flag=true;" \
  "custom.field_4=8;"

static void
an_extension_is_named_by_the_traces_own_descriptors (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (CUSTOM DESCRIPTORS);
  g_autoptr (WkTrace) bare = wk_proto_load (INSTANT ("", "custom { mood: 2 }"));

  assert_fields (trace, 0, DESCRIBED);
  assert_fields (bare, 0, "field_1500.field_1=2;");
}

static void
descriptors_may_be_packed_with_gzip (void **state)
{
  g_autoptr (GBytes) plain = wk_proto_encode (DESCRIPTORS);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GString) text = g_string_new (CUSTOM "packet { extensions { gzip: '");
  g_autoptr (WkTrace) trace = NULL;
  const guint8 *first = g_bytes_get_data (plain, NULL);
  WireBytes set = { first, first + g_bytes_get_size (plain) };
  guint8 packed[1024];
  gsize n_read;
  gsize size;

  set = wire_find (wire_find (wire_find (set, 1).bytes, 72).bytes, 1).bytes;
  assert_int_equal (g_converter_convert (G_CONVERTER (gzip), set.at, wire_size (set), packed,
    sizeof packed,
                                         G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL),
                                         G_CONVERTER_FINISHED);
  for (gsize i = 0; i < size; i++)
    g_string_append_printf (text, "\\%03o", packed[i]);
  trace = wk_proto_load (g_string_append (text, "' } }")->str);
  assert_fields (trace, 0, DESCRIBED);
}

static void
details_give_a_slices_name_and_category_once (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (INSTANT ("",
    "name: 'paint' category: 'gfx' debug { name: 'name' text: 'tile' }"));
  g_autoptr (WkDetails) details = wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW }, NULL);
  g_autofree char *text = wk_details_to_text (details);
  const char *arguments = strstr (text, "Arguments");

  assert_true (g_pattern_match_simple ("*paint*gfx*Arguments*name*tile*", text));
  assert_null (strstr (arguments, "paint"));
  assert_null (strstr (arguments, "gfx"));
}

/* clang-format on */

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (annotations_of_every_type_are_under_debug),
    cmocka_unit_test (json_is_taken_apart_if_it_is_whole),
    cmocka_unit_test (locations_and_typed_arguments_have_perfettos_keys),
    cmocka_unit_test (a_log_message_is_also_a_line_of_the_log),
    cmocka_unit_test (an_extension_is_named_by_the_traces_own_descriptors),
    cmocka_unit_test (descriptors_may_be_packed_with_gzip),
    cmocka_unit_test (details_give_a_slices_name_and_category_once),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
