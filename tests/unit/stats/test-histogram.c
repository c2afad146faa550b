#include "wk-test.h"

#include "wk-histogram.h"
#include "wk-stats.h"

static void
add_slice (GString *text, const char *name, guint tid, guint start_ms, gint64 nanoseconds)
{
  g_string_append_printf (text,
                          "{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":\"%s\",\"ts\":%u000,"
                          "\"dur\":%" G_GINT64_FORMAT ".%03d},\n",
                          tid, name, start_ms, nanoseconds / 1000, (int) (nanoseconds % 1000));
}

static WkHistogram *
make (WkTrace *trace, const char *name, WkNumbers numbers)
{
  return wk_histogram_new (trace, &(WkHistogramRequest){ name, numbers, wk_trace_range (trace) },
                           NULL, NULL);
}

/* The bins tile the durations, and each holds exactly the slices that lie in it. */
static void
check_bins (const WkHistogram *histogram)
{
  guint32 end = histogram->count;

  assert_in_range (histogram->n_bins, 1, 60);
  assert_true (histogram->bins[0].count > 0 && histogram->bins[histogram->n_bins - 1].count > 0);
  for (guint i = 0; i < histogram->n_bins; i++)
    {
      const WkBin *bin = &histogram->bins[i];

      assert_true (bin->durations.start < bin->durations.end);
      assert_true (i == 0 || bin->durations.start == bin[-1].durations.end);
      assert_int_equal (bin->first + bin->count, end);
      for (guint32 j = bin->first; j < end; j++)
        assert_int_equal (wk_histogram_find_bin (
                              histogram, wk_row_duration (histogram->trace, histogram->rows[j])),
                          i);
      end = bin->first;
    }
  assert_int_equal (end, 0);
  for (guint32 i = 1; i < histogram->count; i++)
    assert_true (wk_row_duration (histogram->trace, histogram->rows[i - 1]) >=
                 wk_row_duration (histogram->trace, histogram->rows[i]));
}

static void
an_outlier_has_the_last_bin_to_itself (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkHistogram) histogram = NULL;

  for (guint i = 0; i < 100; i++)
    add_slice (text, "work", 1, 100 * i, i == 42 ? 70 * WK_MSEC : (100 + i) * WK_USEC);
  add_slice (text, "other work", 2, 0, WK_SEC);
  g_string_append (text, "{\"ph\":\"B\",\"pid\":1,\"tid\":3,\"name\":\"work\",\"ts\":5}]");
  trace = wk_test_load_text (text->str);
  histogram = make (trace, "work", WK_NUMBERS_KEPT);

  check_bins (histogram);
  assert_int_equal (histogram->count, 100);
  assert_int_equal (histogram->n_unfinished, 1);
  assert_true (histogram->is_logarithmic);
  assert_int_equal (wk_row_start (trace, histogram->rows[0]), 4200 * WK_MSEC);
  assert_int_equal (histogram->bins[histogram->n_bins - 1].count, 1);
  assert_int_equal (histogram->bins[histogram->n_bins - 1].durations.start, 60 * WK_MSEC);
  assert_int_equal (histogram->mean, (14950 - 142 + 70000) * WK_USEC / 100);
  assert_int_equal (wk_histogram_percentile (histogram, 0), 100 * WK_USEC);
  assert_int_equal (wk_histogram_percentile (histogram, 50), 150500);
  assert_int_equal (wk_histogram_percentile (histogram, 99), 199000 + 698010);
  assert_int_equal (wk_histogram_percentile (histogram, 100), 70 * WK_MSEC);
}

static void
bins_hold_any_spread_of_durations (void **state)
{
  static const gint64 cases[][4] = {
    { 0, 0, 0, 0 },
    { 7, 7, 7, 7 },
    { 0, 0, 0, 1 },
    { 0, 1, 2, 1000000000000000 },
    { 0, 0, 0, 5000000 },
    { 1, 1, 2, 90 },
    { 999, 1000, 1001, 1038 },
    { 16000000, 16600000, 16700000, 33000000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new ("[");
      g_autoptr (WkTrace) trace = NULL;
      g_autoptr (WkHistogram) histogram = NULL;

      for (guint j = 0; j < G_N_ELEMENTS (cases[i]); j++)
        add_slice (text, "work", j + 1, 1, cases[i][j]);
      trace = wk_test_load_text (text->str);
      histogram = make (trace, "work", WK_NUMBERS_KEPT);
      assert_int_equal (histogram->count, G_N_ELEMENTS (cases[i]));
      check_bins (histogram);
    }
}

static void
numbers_in_names_are_ignored_when_asked_or_when_the_name_is_unique (void **state)
{
  static const struct
  {
    const char *name;
    WkNumbers numbers;
    guint count;
    const char *title;
  } cases[] = {
    { "frame 1", WK_NUMBERS_KEPT, 1, "frame 1" },
    { "frame 1", WK_NUMBERS_IGNORED_IF_UNIQUE, 4, "frame #" },
    { "frame 22", WK_NUMBERS_IGNORED_IF_UNIQUE, 2, "frame 22" },
    { "frame 22", WK_NUMBERS_IGNORED, 4, "frame #" },
    { "lone 5", WK_NUMBERS_IGNORED_IF_UNIQUE, 1, "lone 5" },
    { "absent", WK_NUMBERS_IGNORED_IF_UNIQUE, 0, "absent" },
  };
  const char *const names[] = {
    "frame 1", "frame 22", "frame 22", "frame 0x7f", "frame", "lone 5"
  };
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    add_slice (text, names[i], 1, i + 1, WK_USEC);
  trace = wk_test_load_text (text->str);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkHistogram) histogram = make (trace, cases[i].name, cases[i].numbers);

      assert_int_equal (histogram->count, cases[i].count);
      assert_string_equal (histogram->title, cases[i].title);
    }
}

static void
a_region_takes_whole_slices_of_its_tracks (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkHistogram) histogram = NULL;
  WkTrackId track;

  for (guint i = 0; i < 20; i++)
    add_slice (text, "work", 1 + i % 2, 10 * (i / 2 + 1), 4 * WK_MSEC);
  trace = wk_test_load_text (text->str);
  track = wk_trace_thread_track (trace, wk_trace_find_thread (trace, 2, 10 * WK_MSEC),
                                 WK_TRACK_THREAD_SLICES);
  histogram = wk_histogram_new (trace,
                                &(WkHistogramRequest){ "work",
                                                       WK_NUMBERS_KEPT,
                                                       { 22 * WK_MSEC, 50 * WK_MSEC },
                                                       g_array_append_val (tracks, track) },
                                NULL, NULL);
  assert_int_equal (histogram->count, 3);
  assert_int_equal (wk_histogram_percentile (histogram, 0), 4 * WK_MSEC);
}

static void
without_a_name_it_has_all_frames_of_a_track (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 5 --frames 40");
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
  g_autoptr (WkHistogram) histogram = NULL;
  const WkUpid upid = trace->frames[0].upid;
  guint count = 0;

  for (guint i = 0; i < trace->n_frames; i++)
    count += trace->frames[i].upid == upid;
  g_array_append_val (tracks, trace->processes[upid].frames);
  histogram = wk_histogram_new (
      trace, &(WkHistogramRequest){ NULL, WK_NUMBERS_KEPT, wk_trace_range (trace), tracks }, NULL,
      NULL);
  assert_int_equal (histogram->count + histogram->n_unfinished, count);
  check_bins (histogram);
}

static gint64
figure (const WkStats *stats, guint row, const char *id)
{
  guint column = 0;

  while (g_strcmp0 (wk_stats_column (stats, column)->id, id) != 0)
    column++;
  return wk_stats_cell (stats, row, column).integer;
}

static void
every_name_has_the_figures_of_statistics (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 5 --frames 40");
  g_autoptr (WkStats) stats =
      wk_stats_new (trace, WK_STATS_SLICE, wk_trace_range (trace), NULL, NULL, NULL);

  assert_true (wk_stats_n_rows (stats) > 10);
  for (guint row = 0; row < wk_stats_n_rows (stats); row++)
    {
      g_autofree char *name = wk_stats_label (stats, row);
      g_autoptr (WkHistogram) histogram = make (trace, name, WK_NUMBERS_KEPT);

      assert_int_equal (histogram->count, figure (stats, row, "count"));
      if (histogram->count == 0)
        continue;
      check_bins (histogram);
      assert_int_equal (histogram->mean, figure (stats, row, "mean"));
      assert_int_equal (wk_histogram_percentile (histogram, 50), figure (stats, row, "median"));
      assert_int_equal (wk_histogram_percentile (histogram, 95), figure (stats, row, "p95"));
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (an_outlier_has_the_last_bin_to_itself),
    cmocka_unit_test (bins_hold_any_spread_of_durations),
    cmocka_unit_test (numbers_in_names_are_ignored_when_asked_or_when_the_name_is_unique),
    cmocka_unit_test (a_region_takes_whole_slices_of_its_tracks),
    cmocka_unit_test (without_a_name_it_has_all_frames_of_a_track),
    cmocka_unit_test (every_name_has_the_figures_of_statistics),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
