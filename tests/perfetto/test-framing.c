/* Packets that are compressed, large, cut or damaged. */

#include "wk-event-reader.h"
#include "wk-import.h"
#include "wk-load.h"
#include "wk-pack.h"
#include "wk-proto-test.h"

#define DEFLATED 50
#define ZSTD 133
#define TIMES "SELECT count(*), min(ts), max(ts) FROM ftrace_event"

/* @n_packets bundles of @n_events, at the times from @first on, each of which names its time. */
static GBytes *
make_bundles (guint first, guint n_packets, guint n_events)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_packets; i++)
    {
      g_string_append_printf (text, "packet { sequence: 2 ftrace { cpu: %u\n", i % 4);
      for (guint k = 0; k < n_events; k++, first++)
        g_string_append_printf (text, "event { at: %u tid: 9 print { s2: 'I|9|at %u' } }\n", first,
                                first);
      g_string_append (text, "} }\n");
    }
  return wk_proto_encode (text->str);
}

/* Like the makers of wk-pack.h, these take over their bytes. */
static GBytes *
make_field (guint number, GBytes *content)
{
  const guint64 head[] = { number << 3 | 2, g_bytes_get_size (content) };
  GString *bytes = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (head); i++)
    for (guint64 value = head[i]; value > 0; value >>= 7)
      g_string_append_c (bytes, (char) (value > 0x7f ? value | 0x80 : value));
  return wk_pack_join (g_string_free_to_bytes (bytes), content);
}

static GBytes *
compress (guint field, GBytes *packets)
{
  return make_field (1,
                     make_field (field, (field == ZSTD ? wk_pack_zstd : wk_pack_zlib) (packets)));
}

static WkTrace *
load (GBytes *bytes)
{
  WkTrace *trace = wk_proto_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  g_bytes_unref (bytes);
  return trace;
}

static WkTrace *
try_to_load (const void *bytes, gsize size, GError **error)
{
  const WkLoadOptions options = { .no_cache = TRUE };
  g_autofree char *path = wk_test_write ("tried", bytes, (gssize) size);

  return wk_load (path, &options, NULL, error);
}

static void
assert_events_lead_back (WkTrace *trace)
{
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

  for (WkEventId event = 0; event < trace->n_events; event++)
    {
      g_autofree char *expected =
          g_strdup_printf ("I|9|at %" G_GINT64_FORMAT, wk_event_time (trace, event));
      const char *payload = wk_event_reader_payload (reader, event, NULL);

      assert_non_null (payload);
      assert_string_equal (payload, expected);
    }
}

static void
compressed_and_plain_packets_mix (void **state)
{
  g_autoptr (WkTrace) trace = load (wk_pack_join (
      wk_pack_join (compress (DEFLATED, make_bundles (1, 300, 50)), make_bundles (15001, 2, 50)),
      wk_pack_join (compress (ZSTD, make_bundles (15101, 300, 50)), make_bundles (30101, 1, 1))));

  assert_rows (trace, TIMES, "30101|1|30101;");
  assert_rows (trace, "SELECT name FROM stats WHERE value > 0", "");
  assert_events_lead_back (trace);
}

static void
what_a_terminal_did_to_newlines_is_undone (void **state)
{
  GBytes *once = wk_pack_terminal (make_bundles (1, 30, 9));
  GBytes *forms[] = { g_bytes_ref (once), wk_pack_terminal (once) };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (WkTrace) trace = load (forms[i]);

      assert_rows (trace, TIMES, "270|1|270;");
      assert_events_lead_back (trace);
    }
}

static void
a_packet_may_be_larger_than_a_block (void **state)
{
  g_autoptr (GBytes) large =
      wk_pack_join (wk_pack_join (make_bundles (1, 1, 9), make_bundles (10, 1, 30000)),
                    make_bundles (30010, 1, 1));
  GBytes *forms[] = { g_bytes_ref (large), wk_pack_gzip (g_bytes_ref (large)),
                      compress (ZSTD, g_bytes_ref (large)) };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (WkTrace) trace = load (forms[i]);

      assert_rows (trace, TIMES, "30010|1|30010;");
      assert_events_lead_back (trace);
    }
}

static void
a_packet_may_end_where_a_block_does (void **state)
{
  const gsize block = (gsize) 256 * 1024;
  const gsize heads = 9; /* the tags and lengths of a packet and its field */

  for (gsize size = block - 2; size <= block + 1; size++)
    {
      GBytes *filler = make_field (
          1, make_field (66, g_bytes_new_take (g_malloc0 (size - heads), size - heads)));
      g_autoptr (WkTrace) trace = NULL;

      assert_int_equal (g_bytes_get_size (filler), size);
      trace = load (wk_pack_join (filler, make_bundles (1, 2, 2)));
      assert_rows (trace, TIMES, "4|1|4;");
      assert_events_lead_back (trace);
    }
}

static void
a_file_cut_at_any_byte_keeps_what_came_before (void **state)
{
  g_autoptr (GBytes) bytes = make_bundles (1, 4, 1);
  const gsize packet_size = g_bytes_get_size (bytes) / 4;

  for (gsize size = packet_size - 4; size <= packet_size * 4; size++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = try_to_load (g_bytes_get_data (bytes, NULL), size, &error);

      if (size < packet_size)
        {
          assert_null (trace);
          wk_assert_contains (error->message, "cut short");
          continue;
        }
      assert_int_equal (trace->n_events, size / packet_size);
      assert_fault (trace, WK_FAULT_CUT_FILE, size % packet_size != 0);
      assert_fault (trace, WK_FAULT_BAD_PACKET, 0);
    }
}

static void
a_cut_keeps_the_start_of_a_compressed_packet (void **state)
{
  g_autoptr (GBytes) whole = compress (DEFLATED, make_bundles (1, 100, 10));
  g_autoptr (WkTrace) trace =
      load (g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) / 2));

  assert_in_range (trace->n_events, 300, 700);
  assert_fault (trace, WK_FAULT_CUT_FILE, 1);
  assert_fault (trace, WK_FAULT_BAD_PACKET, 0);
  assert_events_lead_back (trace);
}

static void
damage_is_skipped_and_its_offset_told (void **state)
{
  static const char *const damages[] = {
    "no packet at all",
    "\x0a\x03\xff\xff\xff",             /* no message inside */
    "\x0a\x70\x50\x02",                 /* a length that takes in the next packets */
    "\x0a\xff\xff\xff\x7f\x50\x02",     /* or more than the file */
    "\x0a\x06\x92\x03\x03\x78\x9c\xff", /* what does not inflate */
  };
  g_autoptr (GBytes) before = make_bundles (1, 3, 1);
  g_autoptr (GBytes) after = make_bundles (4, 9, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (damages); i++)
    {
      g_autoptr (WkTrace) trace = load (wk_pack_join (
          wk_pack_join (g_bytes_ref (before), wk_pack_string (damages[i])), g_bytes_ref (after)));

      assert_rows (trace, TIMES, "12|1|12;");
      assert_fault (trace, WK_FAULT_BAD_PACKET, 1);
      assert_int_equal (trace->summary->faults[WK_FAULT_BAD_PACKET].first_byte - 1,
                        g_bytes_get_size (before));
      assert_events_lead_back (trace);
    }
}

static void
a_changed_byte_costs_at_most_two_packets (void **state)
{
  g_autoptr (GBytes) bytes = make_bundles (1, 8, 2);
  const gsize size = g_bytes_get_size (bytes);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize at = size / 4; at < size / 2; at++)
    {
      g_autofree guint8 *copy = g_memdup2 (g_bytes_get_data (bytes, NULL), size);
      g_autoptr (WkTrace) trace = NULL;

      copy[at] ^= g_rand_int_range (random, 1, 256);
      trace = try_to_load (copy, size, NULL);
      assert_non_null (trace);
      assert_in_range (trace->n_events, 12, 16);
    }
}

static void
text_that_starts_with_blank_lines_is_no_protobuf (void **state)
{
  for (gsize count = 1; count < 40; count += 6)
    {
      g_autofree char *blank = g_strnfill (count, '\n');
      g_autofree char *text = g_strconcat (blank, "a-1 [000] 1.000000: print: I|1|x\n", NULL);
      g_autoptr (WkTrace) trace = wk_test_load_text (text);

      assert_string_equal (wk_trace_string (trace, trace->summary->format), "ftrace");
    }
}

static void
a_trace_of_packets_that_are_not_shown_says_so (void **state)
{
  g_autoptr (GBytes) bytes = wk_proto_encode ("packet { sequence: 1 from_the_future: '' }");
  g_autoptr (GError) error = NULL;

  assert_null (try_to_load (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &error));
  wk_assert_contains (error->message, "TracePacket.1999");
}

typedef struct
{
  double fraction;
  double cancel_at;
  GCancellable *cancellable;
} Watch;

static void
watch_progress (double fraction, gpointer data)
{
  Watch *watch = data;

  /* cmocka cannot fail on a worker, so a step back is kept for the test to see. */
  watch->fraction = fraction >= watch->fraction ? fraction : G_MAXDOUBLE;
  if (fraction >= watch->cancel_at)
    g_cancellable_cancel (watch->cancellable);
}

static void
progress_rises_and_either_pass_can_be_cancelled (void **state)
{
  static const double stops[] = { 0.01, 0.5, 2 };
  g_autoptr (GBytes) bytes = make_bundles (1, 600, 100);
  g_autofree char *path =
      wk_test_write ("watched", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  for (gsize i = 0; i < G_N_ELEMENTS (stops); i++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      Watch watch = { 0, stops[i], cancellable };
      const WkLoadOptions options = { .no_cache = TRUE,
                                      .progress = watch_progress,
                                      .user_data = &watch };
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = wk_load (path, &options, cancellable, &error);

      assert_int_equal (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED), stops[i] < 1);
      assert_true (trace != NULL ? watch.fraction == 1 : watch.fraction < stops[i] + 0.1);
    }
}

static void
a_limit_gives_a_sample (void **state)
{
  g_autoptr (GBytes) bytes = make_bundles (1, 300, 100);
  g_autofree char *path =
      wk_test_write ("sampled", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  g_autoptr (WkSource) source = wk_source_open (path, wk_import_accepts, NULL, NULL);
  g_autoptr (WkTraceWriter) writer = wk_trace_writer_new (NULL, path, -1, NULL);
  WkStringPool *strings = wk_trace_writer_strings (writer);
  Watch watch = { .cancel_at = 2 };
  WkImport import = { source, writer, strings, NULL, watch_progress, &watch, .limit = 1 };
  const WkSummary *summary;

  assert_true (wk_import_run (&import, NULL));
  summary = wk_builder_summary (import.builder);
  assert_int_equal (summary->extent, WK_EXTENT_SAMPLE);
  assert_in_range (summary->bounds.end, 1000, 20000);
  assert_int_equal (summary->faults[WK_FAULT_CUT_FILE].count, 0);
  wk_builder_free (import.builder);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (compressed_and_plain_packets_mix),
    cmocka_unit_test (what_a_terminal_did_to_newlines_is_undone),
    cmocka_unit_test (a_packet_may_be_larger_than_a_block),
    cmocka_unit_test (a_packet_may_end_where_a_block_does),
    cmocka_unit_test (a_file_cut_at_any_byte_keeps_what_came_before),
    cmocka_unit_test (a_cut_keeps_the_start_of_a_compressed_packet),
    cmocka_unit_test (damage_is_skipped_and_its_offset_told),
    cmocka_unit_test (a_changed_byte_costs_at_most_two_packets),
    cmocka_unit_test (text_that_starts_with_blank_lines_is_no_protobuf),
    cmocka_unit_test (a_trace_of_packets_that_are_not_shown_says_so),
    cmocka_unit_test (progress_rises_and_either_pass_can_be_cancelled),
    cmocka_unit_test (a_limit_gives_a_sample),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
