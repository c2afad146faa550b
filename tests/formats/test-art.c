#include "wk-art-writer.h"
#include "wk-error.h"
#include "wk-event-reader.h"
#include "wk-load.h"
#include "wk-notices.h"
#include "wk-pack.h"
#include "wk-sql-test.h"
#include "wk-tables.h"
#include "wk-variants.h"

enum
{
  ENTER,
  EXIT,
  UNWIND
};

#define MINUTE G_GUINT64_CONSTANT (60000000)

#define CALLS                                                                                      \
  "SELECT thread_name, substr(name, 5), ts / 1000 - 1000000, iif(dur < 0, -1, dur / 1000), depth " \
  "FROM thread_slice ORDER BY tid, ts, depth, id"
#define SKIPPED "SELECT name, value FROM stats WHERE value > 0 ORDER BY name"

static const WkArtForm forms[] = {
  { 3, FALSE, "dual" },
  { 3, TRUE, "dual" },
  { 3, FALSE, "wall" },
  { 2, FALSE, "wall" },
  { 2, TRUE, "wall" },
  { 1, FALSE, "global" },
  { 4, FALSE, "wall" },
  { 4, TRUE, "wall", .start_ticks = 987654321012345 },
  { 5, FALSE, "dual" },
  { 5, TRUE, "dual" },
  { 4, TRUE, "wall", .is_method_first = TRUE },
  { 5, FALSE, "dual", .is_method_first = TRUE },
};

#define FOR_EACH_FORM(form)                                                                        \
  for (const WkArtForm *form = forms; form < forms + G_N_ELEMENTS (forms); form++) /* NOLINT */

/* Thread 2's buffer is written late. It began inside a call, and its last call never ends. */
static const WkArtEntry story[] = {
  { 1, 0, ENTER, 10, 0 }, { 1, 1, ENTER, 20, 5 }, { 1, 2, ENTER, 20, 5 }, { 1, 2, UNWIND, 50, 15 },
  { 1, 1, EXIT, 60, 20 }, { 2, 5, EXIT, 5, 1 },   { 2, 3, ENTER, 15, 2 }, { 2, 3, EXIT, 15, 2 },
  { 2, 4, ENTER, 15, 2 }, { 2, 3, ENTER, 30, 7 }, { 2, 3, EXIT, 40, 9 },  { 1, 0, EXIT, 100, 30 },
};

static WkTrace *
load (const WkArtForm *form, const WkArtEntry *entries, gsize count)
{
  g_autoptr (GBytes) content = wk_art_write (form, entries, count);
  g_autoptr (GError) error = NULL;
  WkTrace *trace = wk_variants_load (content, &error);

  if (trace == NULL)
    fail_msg ("version %u: %s", form->version, error->message);
  return trace;
}

#define LOAD(form, entries) load ((form), (entries), G_N_ELEMENTS (entries))

static gboolean
has_notice (const WkTrace *trace, const char *id)
{
  g_autoptr (GArray) notices = wk_trace_notices (trace);

  for (guint i = 0; i < notices->len; i++)
    if (g_str_equal (g_array_index (notices, WkNotice, i).id, id))
      return TRUE;
  return FALSE;
}

static void
every_form_gives_the_same_calls (void **state)
{
  FOR_EACH_FORM (form)
  {
    g_autoptr (WkTrace) trace = LOAD (form, story);

    assert_string_equal (wk_trace_string (trace, trace->summary->format), "art");
    assert_int_equal (trace->n_events, G_N_ELEMENTS (story));
    wk_assert_rows (
        trace, CALLS,
        "t1|m0|10|90|0;t1|m1|20|40|1;t1|m2|20|30|2;t2|m3|15|0|0;t2|m4|15|-1|0;t2|m3|30|10|1;");
    wk_assert_rows (trace, "SELECT thread_dur / 1000 FROM thread_slice ORDER BY tid, ts, depth, id",
                    g_str_equal (form->clock, "dual") ? "30;15;10;0;NULL;2;"
                                                      : "NULL;NULL;NULL;NULL;NULL;NULL;");
    wk_assert_rows (trace,
                    "SELECT key, display_value FROM slice JOIN args USING (arg_set_id) "
                    "WHERE name = 'p.C.m2'",
                    "method|p.C.m2;signature|(I)V;pathname|C.java;line_number|12;exit|exception;");
    wk_assert_rows (trace,
                    "SELECT extract_arg(arg_set_id, 'exit') FROM slice WHERE name = 'p.C.m1'",
                    "return;");
    wk_assert_rows (trace, "SELECT DISTINCT pid, process_name FROM thread_slice", "1|App;");
    wk_assert_rows (trace, SKIPPED, "ends_without_begin|1;slices_unfinished|1;");
    assert_false (has_notice (trace, "thread_clock_only"));
  }
}

static void
an_entry_reads_back_with_its_method (void **state)
{
  FOR_EACH_FORM (form)
  {
    g_autoptr (WkTrace) trace = LOAD (form, story);
    g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

    assert_string_equal (wk_event_reader_line (reader, 1, NULL), "method_enter: p.C.m0(I)V");
    assert_string_equal (wk_event_reader_line (reader, 9, NULL), "method_unwind: p.C.m2(I)V");
    assert_string_equal (wk_event_reader_payload (reader, 11, NULL), "p.C.m0(I)V");
  }
}

static void
an_unfinished_call_has_thread_time (void **state)
{
  g_autoptr (WkTrace) trace = LOAD (&forms[0], story);
  const WkUtid utid = wk_trace_find_thread (trace, 2, trace->summary->bounds.end);
  const WkLane *lane =
      wk_trace_lane (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES), 0);

  assert_int_equal (wk_row_extra (trace, lane->end - 1)->thread_dur, 7 * WK_USEC);
}

static void
the_thread_clock_alone_serves_as_time_and_is_noticed (void **state)
{
  static const WkArtForm cpu_forms[] = {
    { 1, FALSE, "thread-cpu" },
    { 2, TRUE, "thread-cpu" },
    { 4, TRUE, "thread-cpu" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cpu_forms); i++)
    {
      g_autoptr (WkTrace) trace = LOAD (&cpu_forms[i], story);
      const WkUtid utid = wk_trace_find_thread (trace, 2, trace->summary->bounds.end);
      const WkLane *lane =
          wk_trace_lane (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES), 0);

      wk_assert_rows (trace, "SELECT count(*) FROM slice WHERE thread_dur = dur", "5;");
      assert_int_equal (wk_row_end (trace, lane->end - 1), (WK_ART_TEST_START + 40) * WK_USEC);
      assert_true (has_notice (trace, "thread_clock_only"));
    }
}

static void
odd_entries_are_counted_and_the_rest_is_kept (void **state)
{
  static const WkArtEntry entries[] = {
    { 1, 0, ENTER, 10 }, { 1, 1, ENTER, 20 }, { 1, 2, EXIT, 25 }, { 1, 9, ENTER, 30 },
    { 1, 9, EXIT, 28 },  { 1, 4, 3, 35 },     { 1, 0, EXIT, 40 },
  };
  const WkArtForm form = { 3, FALSE, "dual", .options = "data-file-overflow=true\n" };
  g_autoptr (WkTrace) trace = LOAD (&form, entries);

  wk_assert_rows (trace, "SELECT name, iif(dur < 0, -1, dur / 1000) FROM slice ORDER BY depth",
                  "p.C.m0|30;p.C.m1|-1;0x24|0;");
  wk_assert_rows (
      trace, SKIPPED,
      "clock_ran_backwards|1;ends_without_begin|1;method_buffer_overflow|1;methods_unnamed|1;"
      "slices_cut|1;unreadable_events|1;");
  wk_assert_rows (trace, "SELECT str_value FROM metadata WHERE name = 'art_vm'", "art;");
}

static void
clocks_go_on_past_their_wrap (void **state)
{
  /* Thread 2 sleeps through two wraps, and thread 3 begins after them. */
  static const WkArtEntry entries[] = {
    { 2, 2, ENTER, 0, 0 },
    { 1, 0, ENTER, 1 * MINUTE, 0 },
    { 1, 1, ENTER, 60 * MINUTE, 50 * MINUTE },
    { 1, 1, EXIT, 100 * MINUTE, 80 * MINUTE },
    { 1, 0, EXIT, 150 * MINUTE, 120 * MINUTE },
    { 2, 2, EXIT, 155 * MINUTE, 1 * MINUTE },
    { 3, 3, ENTER, 156 * MINUTE, 0 },
    { 3, 3, EXIT, 157 * MINUTE, 0 },
  };

  FOR_EACH_FORM (form)
  {
    g_autoptr (WkTrace) trace = LOAD (form, entries);

    wk_assert_rows (trace, "SELECT ts / 60000000000, dur / 60000000000 FROM slice ORDER BY name",
                    "1|149;60|40;0|155;156|1;");
    if (g_str_equal (form->clock, "dual"))
      wk_assert_rows (trace, "SELECT thread_dur / 60000000000 FROM slice ORDER BY name",
                      "120;30;1;0;");
  }
}

static void
a_late_buffer_is_no_wrap (void **state)
{
  static const WkArtEntry entries[] = {
    { 1, 0, ENTER, 0 },
    { 1, 0, EXIT, 60 * MINUTE },
    { 2, 1, ENTER, MINUTE },
    { 2, 1, EXIT, 2 * MINUTE },
  };
  g_autoptr (WkTrace) trace = LOAD (&forms[1], entries);

  wk_assert_rows (trace, "SELECT ts / 60000000000 FROM slice ORDER BY name", "0;1;");
}

static void
a_stream_without_its_summary_opens_as_cut (void **state)
{
  FOR_EACH_FORM (form)
  {
    WkArtForm without = *form;
    g_autoptr (WkTrace) trace = NULL;

    if (!form->is_streaming)
      continue;
    without.lacks_summary = TRUE;
    trace = LOAD (&without, story);
    wk_assert_rows (trace,
                    "SELECT count(*), sum(thread_dur) / 1000 FROM thread_slice WHERE tid = 1",
                    g_str_equal (form->clock, "dual") ? "3|55;" : "3|NULL;");
    assert_true (has_notice (trace, "cut_file"));
  }
}

static void
a_file_cut_anywhere_keeps_its_whole_entries (void **state)
{
  static const guint picks[] = { 1, 5, 9 };

  for (guint i = 0; i < G_N_ELEMENTS (picks); i++)
    {
      g_autoptr (GBytes) whole = wk_art_write (&forms[picks[i]], story, G_N_ELEMENTS (story));
      guint32 n_events = 0;

      for (gsize size = strlen ("*version"); size < g_bytes_get_size (whole); size++)
        {
          g_autoptr (GBytes) part = g_bytes_new_from_bytes (whole, 0, size);
          g_autoptr (GError) error = NULL;
          g_autoptr (WkTrace) trace = wk_variants_load (part, &error);

          if (trace == NULL)
            {
              assert_int_equal (n_events, 0);
              wk_assert_contains (error->message, "cut short");
              continue;
            }
          assert_in_range (trace->n_events, n_events, n_events + 1);
          n_events = trace->n_events;
          /* Without its last newline, the summary is still whole. */
          assert_true (has_notice (trace, "cut_file") || size + 1 == g_bytes_get_size (whole));
          assert_false (has_notice (trace, "unreadable_events"));
        }
      assert_in_range (n_events, G_N_ELEMENTS (story) - 1, G_N_ELEMENTS (story));
    }
}

static void
a_damaged_byte_gives_an_error_or_sound_calls (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  FOR_EACH_FORM (form)
  for (guint round = 0; round < 25; round++)
    {
      gsize size;
      guint8 *bytes =
          g_bytes_unref_to_data (wk_art_write (form, story, G_N_ELEMENTS (story)), &size);
      g_autoptr (GBytes) damaged = NULL;
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = NULL;

      bytes[g_rand_int_range (random, 0, (gint32) size)] = g_rand_int (random);
      damaged = g_bytes_new_take (bytes, size);
      trace = wk_variants_load (damaged, &error);
      if (trace == NULL)
        assert_int_equal (error->domain, WK_ERROR);
      else
        wk_assert_rows (trace, "SELECT count(*) FROM slice WHERE ts < 0 OR dur < -1", "0;");
    }
}

/* Many pages and refills; each thread's buffer is written when it happens to be. */
static void
random_calls_add_up_as_they_were_written (void **state)
{
  enum
  {
    THREADS = 3,
    ENTRIES = 60000
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autofree WkArtEntry *entries = g_new (WkArtEntry, ENTRIES);
  g_autofree WkArtEntry *open = g_new (WkArtEntry, (gsize) THREADS * ENTRIES);
  g_autofree char *sums = NULL;
  WkArtEntry now[THREADS] = { 0 };
  guint depths[THREADS] = { 0 };
  guint64 totals[3] = { 0 };

  for (guint i = 0, thread = 0; i < ENTRIES; i++)
    {
      WkArtEntry *entry;
      WkArtEntry *stack;

      if (g_rand_int_range (random, 0, i < ENTRIES / 2 ? 3 : 3000) == 0)
        thread = g_rand_int_range (random, 0, THREADS);
      entry = &now[thread];
      stack = open + (gsize) thread * ENTRIES;
      entry->tid = thread + 1;
      entry->time += g_rand_int_range (random, 0, 3);
      entry->action = depths[thread] > 0 && g_rand_boolean (random) ? EXIT : ENTER;
      entry->method = g_rand_int_range (random, 0, WK_ART_TEST_METHODS);
      if (entry->action == ENTER)
        stack[depths[thread]++] = *entry;
      else
        {
          entry->method = stack[--depths[thread]].method;
          totals[0]++;
          totals[1] += (entry->time - stack[depths[thread]].time) * entry->method;
          totals[2] += depths[thread];
        }
      entries[i] = *entry;
    }
  sums = g_strdup_printf ("%" G_GUINT64_FORMAT "|%" G_GUINT64_FORMAT "|%" G_GUINT64_FORMAT ";",
                          totals[0], totals[1], totals[2]);

  FOR_EACH_FORM (form)
  {
    g_autoptr (WkTrace) trace = load (form, entries, ENTRIES);

    wk_assert_rows (trace,
                    "SELECT count(*), sum(dur / 1000 * substr(name, 6)), sum(depth) FROM slice "
                    "WHERE dur >= 0",
                    sums);
  }
}

static void
calls_past_the_deepest_level_are_counted (void **state)
{
  const guint depth = 40000;
  g_autofree WkArtEntry *entries = g_new (WkArtEntry, (gsize) depth * 2);

  for (guint i = 0; i < depth; i++)
    {
      entries[i] = (WkArtEntry){ 1, i % 2, ENTER, i };
      entries[2 * depth - 1 - i] = (WkArtEntry){ 1, i % 2, EXIT, 2 * depth - 1 - i };
    }
  for (guint i = 0; i <= 8; i += 8)
    {
      g_autoptr (WkTrace) trace = load (&forms[i], entries, (gsize) depth * 2);

      wk_assert_rows (trace, "SELECT count(*) FROM slice WHERE dur = (79999 - 2 * depth) * 1000",
                      "32768;");
      wk_assert_rows (trace, SKIPPED, "slices_too_deep|7232;");
    }
}

/* Extras are completed after they were written out, which the checksums must allow for. */
static void
an_index_with_late_thread_times_verifies (void **state)
{
  const guint depth = 10000;
  g_autofree WkArtEntry *entries = g_new (WkArtEntry, (gsize) depth * 2);
  g_autoptr (GBytes) content = NULL;
  g_autofree char *path = NULL;
  g_autoptr (WkTrace) kept = NULL;

  for (guint i = 0; i < depth * 2; i++)
    entries[i] = (WkArtEntry){ 1, 0, i < depth ? ENTER : EXIT, i, i };
  content = wk_art_write (&forms[1], entries, (gsize) depth * 2);
  path =
      wk_test_write ("kept", g_bytes_get_data (content, NULL), (gssize) g_bytes_get_size (content));
  wk_trace_unref (wk_load (path, NULL, NULL, NULL));
  kept = wk_load (path, NULL, NULL, NULL);
  assert_non_null (kept->files->folder);
  assert_true (wk_trace_verify (kept, NULL, NULL));
  wk_assert_rows (kept, "SELECT count(*) FROM slice WHERE thread_dur = dur", "10000;");
}

static void
a_trace_opens_from_gzip_zip_and_a_terminal (void **state)
{
  g_autoptr (GBytes) content = wk_art_write (&forms[0], story, G_N_ELEMENTS (story));
  const WkPack packs[] = { wk_pack_gzip, wk_pack_zip, wk_pack_terminal };

  for (guint i = 0; i < G_N_ELEMENTS (packs); i++)
    {
      g_autoptr (GBytes) packed = packs[i](g_bytes_ref (content));
      g_autoptr (WkTrace) trace = wk_variants_load (packed, NULL);

      assert_non_null (trace);
      wk_assert_rows (trace, "SELECT count(*), min(ts) / 1000 FROM slice", "6|1000010;");
    }
}

static void
a_later_version_is_refused_by_its_number (void **state)
{
  g_autoptr (GBytes) content =
      wk_art_write (&(WkArtForm){ 6, TRUE, "wall" }, story, G_N_ELEMENTS (story));
  g_autoptr (GError) error = NULL;

  assert_null (wk_variants_load (content, &error));
  wk_assert_contains (error->message, "version 6");
}

static void
a_real_dalvik_trace_has_its_calls (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/calls/dalvik-v1.trace");

  wk_assert_rows (trace,
                  "SELECT thread_name, name, dur, thread_dur, depth FROM thread_slice "
                  "WHERE name LIKE '%Basic%' ORDER BY depth",
                  "AsyncTask #1|com.test.android.traceview.Basic.foo|4000|4000|0;"
                  "AsyncTask #1|com.test.android.traceview.Basic.bar|4000|4000|1;");
  wk_assert_rows (trace, SKIPPED, "ends_without_begin|2;slices_cut|2;");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (every_form_gives_the_same_calls),
    cmocka_unit_test (an_entry_reads_back_with_its_method),
    cmocka_unit_test (an_unfinished_call_has_thread_time),
    cmocka_unit_test (the_thread_clock_alone_serves_as_time_and_is_noticed),
    cmocka_unit_test (odd_entries_are_counted_and_the_rest_is_kept),
    cmocka_unit_test (clocks_go_on_past_their_wrap),
    cmocka_unit_test (a_late_buffer_is_no_wrap),
    cmocka_unit_test (a_stream_without_its_summary_opens_as_cut),
    cmocka_unit_test (a_file_cut_anywhere_keeps_its_whole_entries),
    cmocka_unit_test (a_damaged_byte_gives_an_error_or_sound_calls),
    cmocka_unit_test (random_calls_add_up_as_they_were_written),
    cmocka_unit_test (calls_past_the_deepest_level_are_counted),
    cmocka_unit_test (an_index_with_late_thread_times_verifies),
    cmocka_unit_test (a_trace_opens_from_gzip_zip_and_a_terminal),
    cmocka_unit_test (a_later_version_is_refused_by_its_number),
    cmocka_unit_test (a_real_dalvik_trace_has_its_calls),
  };
  g_autofree char *cache = wk_test_path ("cache");

  g_setenv ("XDG_CACHE_HOME", cache, TRUE);
  return cmocka_run_group_tests (tests, NULL, NULL);
}
