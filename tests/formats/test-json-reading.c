/* What reading JSON must get right at any size and at any byte. json.cases has the meanings. */

#include "wk-blocks.h"
#include "wk-event-reader.h"
#include "wk-labels.h"
#include "wk-load.h"
#include "wk-pack.h"
#include "wk-sql-test.h"
#include "wk-variants.h"

#define MIB ((gsize) 1024 * 1024)
#define PAGE_HEAD "<html>\n<script class=\"trace-data\" type=\"application/text\">\n"

static WkTrace *
load (const GString *text, WkPack pack)
{
  g_autoptr (GError) error = NULL;
  GBytes *plain = g_bytes_new_static (text->str, text->len);
  g_autoptr (GBytes) content = pack != NULL ? pack (plain) : plain;
  WkTrace *trace = wk_variants_load (content, &error);

  if (trace == NULL)
    fail_msg ("%s", error->message);
  return trace;
}

static void
assert_lines (WkTrace *trace, const GPtrArray *lines)
{
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

  assert_int_equal (trace->n_events, lines->len);
  for (WkEventId event = 0; event < lines->len; event++)
    {
      const char *line = wk_event_reader_line (reader, event, NULL);

      assert_true (line != NULL && g_str_equal (line, g_ptr_array_index (lines, event)));
    }
}

static void
pad (GString *text, const char *filling, gsize size)
{
  for (const gsize end = text->len + size; text->len < end;)
    g_string_append (text, filling);
}

/* Its arguments look like events, to mislead a worker whose block starts in them. */
static char *
make_event (guint number, gsize padding)
{
  GString *event = g_string_new (NULL);

  g_string_printf (event, "{\"ph\":\"X\",\"name\":\"e\",\"pid\":1,\"ts\":%u,\"args\":{\"list\":[",
                   number);
  pad (event, "{\"ph\":\"i\",\"name\":\"decoy\",\"ts\":0,\"s\":\"\\\"},{\"},", padding);
  return g_string_free (g_string_append (event, "0]},\"dur\":1}"), FALSE);
}

/* Returns the events that it appends. */
static GPtrArray *
append_events (GString *text, const char *separator)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  GPtrArray *events = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; text->len < 12 * WK_BLOCK_SIZE; i++)
    {
      char *event = make_event (i, i == 5000 ? 3 * WK_BLOCK_SIZE : g_rand_int (random) % 200);

      g_ptr_array_add (events, event);
      g_string_append (g_string_append (text, event), separator);
    }
  return events;
}

static void
events_of_any_size_are_read_once_wherever_blocks_end (void **state)
{
  static const struct
  {
    const char *head;
    const char *separator;
    const char *tail;
    WkPack pack;
  } forms[] = {
    { "[", ",", "]" },
    { "", "\n", "" },
    { "{\"traceEvents\":[", ",\n", "]}", wk_pack_zstd },
    { PAGE_HEAD "[", ",", "]</script>\n" },
    { PAGE_HEAD "[", ",\n", "]\n</script>\n", wk_pack_zstd },
  };

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (GString) text = g_string_new (forms[i].head);
      g_autoptr (GPtrArray) events = append_events (text, forms[i].separator);
      g_autoptr (WkTrace) trace = load (g_string_append (text, forms[i].tail), forms[i].pack);

      assert_lines (trace, events);
      wk_assert_rows (trace, "SELECT name FROM stats WHERE value > 0", "");
    }
}

static const char every_part[] =
    "{\"x\" : 12, \"metadata\":{\"k\":[\"v\"]},\"y\":\"a\\\"b\",\"traceEvents\" : [\n"
    "{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"ts\":1,\"dur\":1,\"args\":{\"k\":[{}]}} ,\n"
    "{\"ph\":\"i\",\"name\":\"b\\\"\",\"pid\":1,\"ts\":2}],"
    "\"systemTraceEvents\":\"t-5 [000] 1.000010: tick: n=\\u0031\\nt-5 [000] 1.000020: tick: "
    "n=22\"}";

static void
a_block_may_end_at_any_byte (void **state)
{
  for (gsize split = 1; split < strlen (every_part); split++)
    {
      g_autoptr (GString) text = g_string_new ("{\"traceEvents\":[]}");
      g_autoptr (WkTrace) trace = NULL;

      g_string_append_printf (text, "%*s%s", (int) (WK_BLOCK_SIZE - split - text->len), "",
                              every_part);
      trace = load (text, NULL);
      wk_assert_rows (trace,
                      "SELECT name FROM slice UNION ALL SELECT extract_arg(arg_set_id, 'n') FROM "
                      "ftrace_event UNION ALL SELECT name FROM stats WHERE value > 0",
                      "a;b\";1;22;");
      assert_int_equal (trace->n_properties, 1);
    }
}

static void
a_file_cut_at_any_byte_keeps_what_came_before_and_says_so (void **state)
{
  static const char *const event_ends[] = { "[{}]}}", "\"ts\":2}", "0031\\n", "n=22\"" };

  for (gsize size = 1; size < strlen (every_part); size++)
    {
      g_autoptr (GBytes) content = g_bytes_new_static (every_part, size);
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = wk_variants_load (content, &error);
      guint n_whole = 0;

      for (guint i = 0; i < G_N_ELEMENTS (event_ends); i++)
        n_whole += g_strstr_len (every_part, (gssize) size, event_ends[i]) != NULL;
      if (n_whole == 0)
        {
          assert_null (trace);
          wk_assert_contains (error->message, "cut short before its first event");
          continue;
        }
      assert_non_null (trace);
      assert_int_equal (trace->n_events, n_whole);
      wk_assert_rows (trace, "SELECT name FROM stats WHERE value > 0", "cut_file;");
    }
}

static void
a_byte_lost_anywhere_in_an_event_spares_its_neighbours (void **state)
{
  static const char before[] = "[{\"ph\":\"i\",\"name\":\"first\",\"pid\":1,\"ts\":1},";
  static const char victim[] = "{\"ph\":\"i\",\"ts\":2,\"args\":{\"k\":[\"v\",{\"x\":1}]}}";
  static const char after[] = ",{\"ph\":\"i\",\"name\":\"last\",\"pid\":1,\"ts\":3}]";

  for (gsize at = 0; at < strlen (victim); at++)
    {
      g_autoptr (GString) text = g_string_new (before);
      g_autoptr (WkTrace) trace = NULL;
      const WkFaultCount *bad;

      g_string_append (g_string_append (text, victim), after);
      trace = load (g_string_erase (text, (gssize) (strlen (before) + at), 1), NULL);
      bad = &trace->summary->faults[WK_FAULT_BAD_EVENT];
      wk_assert_rows (trace, "SELECT name FROM slice WHERE ts != 2000 ORDER BY ts", "first;last;");
      assert_int_equal (trace->n_events + bad->count, 3);
      assert_int_equal (bad->first_byte, bad->count > 0 ? strlen (before) + 1 : 0);
    }
}

static void
quoted_kernel_lines_come_back_as_they_were (void **state)
{
  g_autoptr (GString) text = g_string_new ("{\"systemTraceEvents\":\"");
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; text->len < 6 * WK_BLOCK_SIZE; i++)
    {
      g_ptr_array_add (lines, g_strdup_printf ("<a>-5 [000] 1.%06u: tick: \"\\n\"", i));
      g_string_append_printf (text, "\\u003ca>-5 [000] 1.%06u: tick: \\\"\\\\n\\\"\\n", i);
      if (i == 9000)
        {
          pad (text, "\\\\n", 2 * WK_BLOCK_SIZE);
          g_string_append (text, "\\n");
        }
    }
  trace = load (g_string_append (text, "\"}"), NULL);
  assert_lines (trace, lines);
  wk_assert_rows (trace, "SELECT * FROM stats WHERE value > 0", "overlong_lines|1;");
}

/* Stretches of new names, of known ones and of both take turns, each for more blocks than are read
 * at once. */
static void
each_event_has_its_own_name_however_many_are_new (void **state)
{
  static const guint new_of_eight[] = { 8, 0, 5, 8, 1 };
  const gsize stretch = 40 * WK_BLOCK_SIZE;
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;
  g_autofree char *expected = NULL;
  guint count = 0;
  guint n_names = 0;

  for (; text->len < G_N_ELEMENTS (new_of_eight) * stretch; count++)
    {
      const gboolean is_new = count % 8 < new_of_eight[text->len / stretch];
      const guint name = is_new ? n_names++ : count % 1000;

      g_string_append_printf (text,
                              "{\"ph\":\"X\",\"name\":\"%u\",\"ts\":%u000000,\"dur\":%u%300s},",
                              name, count + 1, name, "");
    }
  g_string_append (text, "{\"ph\":\"i\",\"name\":\"\",\"ts\":0}]");
  trace = load (text, NULL);
  expected = g_strdup_printf ("%u|%u|1;", count, n_names + 1);
  wk_assert_rows (trace,
                  "SELECT sum(name = printf('%d', dur / 1000)), count(DISTINCT name), "
                  "sum(name = '[No name]') FROM slice",
                  expected);
}

static void
an_indented_event_is_listed_on_one_line (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text ("[{\r\n  \"ph\": \"i\",\r\n\t\"ts\": 1\r\n}]");
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

  assert_string_equal (wk_trace_string (trace, trace->summary->format), "json");
  assert_string_equal (wk_event_reader_line (reader, 0, NULL), "{ \"ph\": \"i\", \"ts\": 1 }");
}

static void
metadata_gives_labels_orders_and_facts (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "{\"otherData\":{\"version\":\"1.2\"},\"traceEvents\":[{\"ph\":\"i\",\"pid\":1,\"tid\":2,"
      "\"ts\":1},"
      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Tab\"}},"
      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_labels\",\"args\":{\"labels\":\"News\"}},"
      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":-5}},"
      "{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":"
      "1e12}},"
      "{\"ph\":\"M\",\"pid\":1,\"name\":\"num_cpus\",\"args\":{\"number\":8}}],"
      "\"metadata\":{\"gpu\":{\"ids\":[7]}}}");
  const WkThread *thread = &trace->threads[wk_trace_event (trace, 0).utid];
  g_autofree char *label = wk_process_label (trace, thread->upid);
  g_autoptr (GString) facts = g_string_new (NULL);

  assert_string_equal (label, "Tab 1 (News)");
  assert_int_equal (trace->processes[thread->upid].sort_index, -5);
  assert_int_equal (thread->sort_index, G_MAXINT32);
  for (guint i = 0; i < trace->n_properties; i++)
    g_string_append_printf (facts, "%s=%s;", wk_trace_string (trace, trace->properties[i].name),
                            wk_trace_string (trace, trace->properties[i].value));
  assert_string_equal (facts->str,
                       "otherData.version=1.2;num_cpus.number=8;metadata.gpu.ids[0]=7;");
}

static void
keep_preview (WkTrace *preview, gpointer kept)
{
  *(WkTrace **) kept = wk_trace_ref (preview);
}

static void
an_event_past_the_limit_is_counted_and_a_preview_is_not_called_cut (void **state)
{
  g_autoptr (GString) text = g_string_new (
      "[{\"ph\":\"i\",\"name\":\"first\",\"ts\":1},{\"ph\":\"i\",\"ts\":2,\"name\":\"");
  g_autoptr (WkTrace) preview = NULL;
  const WkLoadOptions options = { .no_cache = TRUE,
                                  .preview = keep_preview,
                                  .user_data = &preview };
  g_autofree char *filling = g_strnfill (MIB, 'x');
  g_autofree char *path = NULL;
  g_autoptr (WkTrace) trace = NULL;

  pad (text, filling, 65 * MIB);
  g_string_append (text, "\"},{\"ph\":\"i\",\"name\":\"last\",\"ts\":3}]");
  path = wk_test_write ("long.json", text->str, (gssize) text->len);
  trace = wk_load (path, &options, NULL, NULL);
  wk_assert_rows (trace, "SELECT name FROM slice ORDER BY ts", "first;last;");
  wk_assert_rows (trace, "SELECT * FROM stats WHERE value > 0", "unreadable_events|1;");
  wk_assert_contains (
      wk_trace_string (trace, trace->summary->faults[WK_FAULT_BAD_EVENT].first_text), "64 MiB");

  assert_non_null (preview);
  assert_int_equal (preview->summary->extent, WK_EXTENT_PREVIEW);
  wk_assert_rows (
      preview, "SELECT name FROM slice UNION ALL SELECT name FROM stats WHERE value > 0", "first;");
}

typedef struct
{
  GCancellable *cancellable;
  double fraction;
} Canceller;

static void
cancel_at_once (double fraction, gpointer data)
{
  Canceller *canceller = data;

  canceller->fraction = fraction;
  g_cancellable_cancel (canceller->cancellable);
}

static void
a_load_stops_at_the_block_in_which_it_is_cancelled (void **state)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Canceller canceller = { cancellable };
  const WkLoadOptions options = { .no_cache = TRUE,
                                  .progress = cancel_at_once,
                                  .user_data = &canceller };
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  g_ptr_array_unref (append_events (text, ","));
  path = wk_test_write ("cancelled.json", text->str, (gssize) text->len);
  assert_null (wk_load (path, &options, cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  assert_true (canceller.fraction > 0 && canceller.fraction < 0.2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (events_of_any_size_are_read_once_wherever_blocks_end),
    cmocka_unit_test (a_block_may_end_at_any_byte),
    cmocka_unit_test (a_file_cut_at_any_byte_keeps_what_came_before_and_says_so),
    cmocka_unit_test (a_byte_lost_anywhere_in_an_event_spares_its_neighbours),
    cmocka_unit_test (quoted_kernel_lines_come_back_as_they_were),
    cmocka_unit_test (each_event_has_its_own_name_however_many_are_new),
    cmocka_unit_test (an_indented_event_is_listed_on_one_line),
    cmocka_unit_test (metadata_gives_labels_orders_and_facts),
    cmocka_unit_test (an_event_past_the_limit_is_counted_and_a_preview_is_not_called_cut),
    cmocka_unit_test (a_load_stops_at_the_block_in_which_it_is_cancelled),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
