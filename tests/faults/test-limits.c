/* Input past the limits of docs/limits.md, under a cap on memory and on CPU time. Most of what is
 * to be refused has no end, so a missing limit runs into a cap. */

#include "../tracegen/sim-proto.h"
#include "../unit/cli/cli-support.h"
#include "wk-load-test.h"
#include "wk-pack.h"

/* Generous: the slowest case takes a few seconds. */
#define CPU_SECONDS 60
/* Of megabytes. Each thread's stack counts. */
#define SMALL_HEAP 256
#define LARGE_HEAP 1024
#define MEBIBYTE ((gsize) 1024 * 1024)

/* Shell text that prints a file's parts. In a format, each %d is the line's number. */
#define FTRACE "printf '# tracer: nop\\na-1 [000] 1.000000: tick:\\n';"
#define JSON "echo '[{\"ph\":\"i\",\"name\":\"a\",\"pid\":1,\"ts\":1},';"
#define FOLDED "echo 'a;b 1'; echo 'a;c 1';"
#define LINES(count, format)                                                                       \
  "awk 'BEGIN { while (++i <= " count ") printf \"" format "\\n\", i, i }';"
#define ENDLESS(format) LINES ("i", format)
#define MEGABYTES(count, byte) "head -c " count "000000 /dev/zero | tr '\\0' '" byte "';"
#define MARK "a-1 [000] 2.000000: tracing_mark_write: "
#define EVENT(fields) "{\\\"pid\\\":1,\\\"ts\\\":%d," fields "},"
#define KEY(name) "\\\"" name "\\\":"
#define TEXT(value) "\\\"" value "\\\""

/* Perfetto's fields. */
enum
{
  TRACE_PACKET = 1,
  PACKET_TIMESTAMP = 8,
  PACKET_SEQUENCE = 10,
  PACKET_GRAPH = 56,
  PACKET_ZSTD = 133,
  GRAPH_PID = 1,
  GRAPH_OBJECT = 2,
  GRAPH_FIELD_NAME = 4,
  GRAPH_CONTINUED = 5,
  GRAPH_ROOT = 7,
  ROOT_OBJECTS = 1,
  OBJECT_ID = 1,
  OBJECT_TYPE = 2,
  OBJECT_SIZE = 3,
  OBJECT_REFERENCES = 5,
};

typedef struct
{
  const char *input;
  const char *message;
  guint heap;
} Case;

/* @query must give one row, in which `holds` is true. */
static void
check_query (const Case *test, const char *query, int expected_status)
{
  g_autofree char *script =
      g_strdup_printf ("{ %s } | { ulimit -t %d && ulimit -s 2048 && ulimit -d %u && "
                       "exec \"$WK_CLI\" query - '%s'; }",
                       test->input, CPU_SECONDS, test->heap * 1024, query);
  const char *argv[] = { "/bin/sh", "-c", script, NULL };
  g_auto (Run) run = { 0 };

  assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run.out,
                             &run.err, &run.status, NULL));
  assert_holds (run.err, test->message);
  assert_null (strstr (run.err, "Wakeline opens"));
  assert_true (WIFEXITED (run.status));
  assert_int_equal (WEXITSTATUS (run.status), expected_status);
  assert_string_equal (run.out, expected_status == 0 ? "holds\n    1\n" : "");
}

static void
check (const Case *test, int expected_status)
{
  check_query (test, "SELECT count(*) > 0 AS holds FROM event", expected_status);
}

static void
too_many_of_anything_are_refused_before_the_input_ends (void **state)
{
  static const Case cases[] = {
    { FTRACE ENDLESS ("a-%d [000] 2.000000: tick:"), "more than a million threads", LARGE_HEAP },
    { FTRACE ENDLESS (MARK "C|1|%d|1"), "more than a million tracks", LARGE_HEAP },
    { FTRACE ENDLESS ("a-1 [000] 2.000000: e%d:"), "more than 65,000 kinds", SMALL_HEAP },
    { JSON ENDLESS (EVENT (KEY ("ph") TEXT ("i") "," KEY ("tid") "%d")),
      "more than a million threads", LARGE_HEAP },
    { "echo 'a 5 1.000000: 1 cpu-clock:';" ENDLESS ("\\t1 f (m)"), "more than a million frames",
      SMALL_HEAP },
    { FOLDED LINES ("20", "a;b 900000000000000000"), "weights add up to more", SMALL_HEAP },
    { "printf '*version\\n3\\n*methods\\n';" ENDLESS ("0x%x\\tC\\tm\\t()V"),
      "more than four million methods", LARGE_HEAP },
    { ENDLESS ("{" KEY ("tag") TEXT ("Trace_EvilMethod") "," KEY ("time") "%d," KEY ("stack")
                   TEXT ("0,7,1,%d") "}"),
      "more than a million reports", LARGE_HEAP },
    { LINES ("3000", "{" KEY ("tag") TEXT ("Trace_EvilMethod") "," KEY ("time") "%d," KEY ("stack")
                         TEXT ("0,7,1,2000000000") "}"),
      "more than 146 years", SMALL_HEAP },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check (&cases[i], 1);
}

static void
what_is_too_long_or_too_deep_is_skipped_and_counted (void **state)
{
  static const Case cases[] = {
    { FTRACE MEGABYTES ("300", "x"), "256 KiB, or in a profile 16 MiB: 1. The first is on line 3",
      SMALL_HEAP },
    { FOLDED MEGABYTES ("300", ";") "echo ' 1';", "16 MiB: 1. The first is on line 3", SMALL_HEAP },
    { JSON "printf '{\"name\":\"';" MEGABYTES ("300", "x") "echo '\"}]';", "longer than 64 MiB",
      SMALL_HEAP },
    { JSON "printf '{\"args\":';" MEGABYTES ("10", "["), "deeper than 1,024 levels", SMALL_HEAP },
    { FTRACE LINES ("32770", MARK "B|1|a"), "were open on their track: 2.", SMALL_HEAP },
    { FTRACE LINES ("32770", MARK "S|1|a|%d"), "were open on their track: 2.", SMALL_HEAP },
    { JSON LINES ("40000", EVENT (KEY ("ph") TEXT ("X") "," KEY ("dur") "99999")),
      "were open on their track", SMALL_HEAP },
    { FTRACE "echo 'a-1 [4096] 2.000000: tick:';", "not trace events: 1.", SMALL_HEAP },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check (&cases[i], 0);
}

/* Returns zstd data that unpacks to @mebibytes of @byte. */
static GBytes *
pack_run (char byte, guint mebibytes)
{
  g_autoptr (GBytes) frame =
      wk_pack_zstd (g_bytes_new_take (g_strnfill (MEBIBYTE, byte), MEBIBYTE));
  GByteArray *frames = g_byte_array_new ();

  for (guint i = 0; i < mebibytes; i++)
    g_byte_array_append (frames, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame));
  return g_byte_array_free_to_bytes (frames);
}

/* Takes @content. */
static void
check_refused (GBytes *content, const char *message, guint heap)
{
  g_autofree char *path = wk_test_write_bytes ("input", content);

  g_setenv ("F", path, TRUE);
  check (&(Case){ "cat \"$F\";", message, heap }, 1);
  g_bytes_unref (content);
}

static void
data_that_expands_without_measure_is_refused (void **state)
{
  static const char *const heads[] = { "# tracer: nop\n", "[{\"ph\":\"i\",\"ts\":1},",
                                       "a;b 1\na;c 1\n" };
  g_autoptr (GBytes) run = pack_run ('\x01', 4000);
  g_autoptr (GString) packed =
      g_string_new_len (g_bytes_get_data (run, NULL), g_bytes_get_size (run));
  g_autoptr (GString) packet = g_string_new (NULL);
  GString *trace = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (heads); i++)
    check_refused (wk_pack_gzip (wk_pack_join (wk_pack_zstd (wk_pack_string (heads[i])),
                                               pack_run ('x', 4000))),
                   "unpacks to more than 10000 times its size", SMALL_HEAP);

  sim_proto_take (packet, PACKET_ZSTD, packed);
  sim_proto_take (trace, TRACE_PACKET, packet);
  check_refused (wk_pack_gzip (g_string_free_to_bytes (trace)), "more than 10,000 times",
                 SMALL_HEAP);
}

static void
too_many_writers_are_refused (void **state)
{
  g_autoptr (GString) packet = g_string_new (NULL);
  GString *trace = g_string_new (NULL);

  for (guint id = 1; id <= 2000000; id++)
    {
      sim_proto_number (packet, PACKET_SEQUENCE, id);
      sim_proto_take (trace, TRACE_PACKET, packet);
    }
  check_refused (g_string_free_to_bytes (trace), "more than 500,000 writers", LARGE_HEAP);
}

static void
a_name_of_any_length_is_cut_between_characters (void **state)
{
  g_autoptr (GString) text = g_string_new ("[{\"ph\":\"i\",\"pid\":1,\"ts\":1,\"name\":\"");
  g_autoptr (WkTrace) trace = NULL;
  const char *name;

  for (gsize i = 0; i < MEBIBYTE; i++)
    g_string_append (text, "线");
  trace = wk_test_load_text (g_string_append (text, "\"}]")->str);
  name = wk_trace_string (trace, trace->data[0].slice.name);

  assert_int_equal (g_utf8_strlen (name, -1), MEBIBYTE / strlen ("线") + 1);
  assert_true (g_str_has_suffix (name, "线…"));
}

/* Appends a packet of a heap dump. Takes the fields in @graph. */
static void
add_heap_part (GString *trace, GString *graph, gboolean is_continued)
{
  g_autoptr (GString) packet = g_string_new (NULL);

  sim_proto_number (graph, GRAPH_PID, 5);
  sim_proto_number (graph, GRAPH_CONTINUED, is_continued);
  sim_proto_number (packet, PACKET_TIMESTAMP, 1);
  sim_proto_take (packet, PACKET_GRAPH, graph);
  sim_proto_take (trace, TRACE_PACKET, packet);
}

/* Each object holds the next, and the one before it. Two classes take turns, so each has a path of
 * its own. */
static void
a_java_heap_of_millions_of_objects_needs_little_memory (void **state)
{
  enum
  {
    N_OBJECTS = 5000000,
    PART_OBJECTS = 10000,
  };
  g_autoptr (GString) item = g_string_new (NULL);
  g_autoptr (GString) graph = g_string_new (NULL);
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autofree char *path = NULL;

  sim_proto_number (item, ROOT_OBJECTS, 1);
  sim_proto_take (graph, GRAPH_ROOT, item);
  for (guint id = 1; id <= N_OBJECTS; id++)
    {
      sim_proto_number (item, OBJECT_ID, id);
      sim_proto_number (item, OBJECT_TYPE, 1 + id % 2);
      sim_proto_number (item, OBJECT_SIZE, 8);
      sim_proto_number (item, OBJECT_REFERENCES, id + 1);
      sim_proto_number (item, OBJECT_REFERENCES, id - 1);
      sim_proto_take (graph, GRAPH_OBJECT, item);
      if (id % PART_OBJECTS == 0)
        add_heap_part (trace, graph, id < N_OBJECTS);
    }
  path = wk_test_write ("input", trace->str, (gssize) trace->len);
  g_setenv ("F", path, TRUE);
  check_query (&(Case){ "cat \"$F\";", "", SMALL_HEAP },
               "SELECT count(*) = 5000000 AND sum(size) = (SELECT max(retained_size) "
               "FROM java_heap_class) AS holds FROM java_heap_path",
               0);
}

static void
a_java_heap_without_end_is_refused (void **state)
{
  g_autofree char *filling = g_strnfill (MEBIBYTE / 16, 'x');
  g_autoptr (GString) graph = g_string_new (NULL);
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autofree char *path = NULL;

  for (guint i = 0; i < 256; i++)
    {
      sim_proto_text (graph, GRAPH_FIELD_NAME, filling);
      add_heap_part (trace, graph, TRUE);
    }
  path = wk_test_write ("input", trace->str, (gssize) trace->len);
  g_setenv ("F", path, TRUE);
  check (&(Case){ "while cat \"$F\"; do :; done;", "larger than 2 GiB", SMALL_HEAP }, 1);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (too_many_of_anything_are_refused_before_the_input_ends),
    cmocka_unit_test (what_is_too_long_or_too_deep_is_skipped_and_counted),
    cmocka_unit_test (data_that_expands_without_measure_is_refused),
    cmocka_unit_test (too_many_writers_are_refused),
    cmocka_unit_test (a_java_heap_of_millions_of_objects_needs_little_memory),
    cmocka_unit_test (a_java_heap_without_end_is_refused),
    cmocka_unit_test (a_name_of_any_length_is_cut_between_characters),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
