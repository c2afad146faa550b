/* Every table against a plain look at every row, in random regions of simulated traces. */

#include "stats-test.h"

#include <math.h>

#include "wk-labels.h"

#define N_REGIONS 12

__extension__ typedef __int128 Wide;

typedef struct
{
  WkTrace *trace;
  WkStatsKind kind;
  WkRange range;
  GArray *tracks;
  GHashTable *groups; /* the key's text → GArray of WkRow */
} Region;

static const char *const key_columns[WK_N_STATS_KINDS] = {
  [WK_STATS_PROCESS] = "upid",
  [WK_STATS_THREAD] = "utid",
  [WK_STATS_CPU] = "cpu",
  [WK_STATS_STATE] = "state io_wait",
  [WK_STATS_THREAD_STATE] = "utid state io_wait",
  [WK_STATS_SLICE] = "name",
  [WK_STATS_COUNTER] = "type name cpu upid",
};

static gboolean
has_track (const Region *region, WkTrackId track)
{
  for (guint i = 0; region->tracks != NULL && i < region->tracks->len; i++)
    if (g_array_index (region->tracks, WkTrackId, i) == track)
      return TRUE;
  return region->tracks == NULL;
}

static gboolean
has_thread (const Region *region, WkUtid utid)
{
  for (guint i = 0; i < WK_N_THREAD_TRACKS; i++)
    if (has_track (region, region->trace->threads[utid].tracks[i]))
      return TRUE;
  return FALSE;
}

static char *
key_of_task (const Region *region, WkTrackId track, WkUtid utid)
{
  const WkTrace *trace = region->trace;
  WkUpid upid = trace->threads[utid].upid;

  if (utid == WK_UTID_IDLE ||
      !(has_track (region, track) || has_thread (region, utid) ||
        (upid != WK_NONE && has_track (region, trace->processes[upid].load))))
    return NULL;
  if (region->kind == WK_STATS_PROCESS)
    return upid != WK_NONE ? g_strdup_printf ("%u", upid) : g_strdup ("");
  return g_strdup_printf ("%u", region->kind == WK_STATS_CPU ? trace->tracks[track].owner : utid);
}

/* Returns NULL for a row that the table leaves out. */
static char *
key_of (const Region *region, WkRow row)
{
  const WkTrace *trace = region->trace;
  const WkRowData *data = &trace->data[row];
  WkTrackId id = wk_row_lane (trace, row)->track;
  const WkTrack *track = &trace->tracks[id];
  const WkTrackInfo *info = wk_track_info (track->type);
  g_autofree char *owner = g_strdup_printf ("%u", track->owner);
  int io_wait = (data->flags & WK_ROW_IO_WAIT) != 0;

  if (info->rows == WK_ROW_SCHED && region->kind <= WK_STATS_CPU)
    return key_of_task (region, id, data->sched.utid);
  if (info->rows == WK_ROW_STATE && region->kind == WK_STATS_STATE &&
      has_thread (region, track->owner))
    return g_strdup_printf ("%s|%d", wk_state_code (data->state).text, io_wait);
  if (info->rows == WK_ROW_STATE && region->kind == WK_STATS_THREAD_STATE &&
      has_thread (region, track->owner))
    return g_strdup_printf ("%s|%s|%d", owner, wk_state_code (data->state).text, io_wait);
  if (info->rows == WK_ROW_SLICE && region->kind == WK_STATS_SLICE && has_track (region, id))
    return g_strdup (wk_trace_string (trace, data->slice.name));
  if (info->rows == WK_ROW_COUNTER && region->kind == WK_STATS_COUNTER && has_track (region, id))
    return g_strjoin ("|", info->id, wk_trace_string (trace, track->name),
                      info->scope == WK_SCOPE_CPU ? owner : "",
                      info->scope == WK_SCOPE_PROCESS ? owner : "", NULL);
  return NULL;
}

static WkTime
inside (const Region *region, WkRow row)
{
  return wk_range_overlap (region->range, wk_row_start (region->trace, row),
                           wk_row_end (region->trace, row));
}

static void
group_rows (Region *region)
{
  for (WkRow row = 0; row < region->trace->n_rows; row++)
    {
      WkTime start = wk_row_start (region->trace, row);
      gboolean starts_inside = start >= region->range.start && start < region->range.end;
      g_autofree char *key =
          inside (region, row) > 0 || starts_inside ? key_of (region, row) : NULL;

      if (key == NULL)
        continue;
      if (!g_hash_table_contains (region->groups, key))
        g_hash_table_insert (region->groups, g_strdup (key),
                             g_array_new (FALSE, FALSE, sizeof row));
      g_array_append_val (g_hash_table_lookup (region->groups, key), row);
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const WkTime *) a > *(const WkTime *) b) - (*(const WkTime *) a < *(const WkTime *) b);
}

static WkTime
sorted_percentile (const GArray *sorted, guint percent)
{
  guint place = (sorted->len - 1) * percent;
  WkTime below = g_array_index (sorted, WkTime, place / 100);
  WkTime above = g_array_index (sorted, WkTime, (place + 99) / 100);

  return (below * (100 - place % 100) + above * (place % 100) + 50) / 100;
}

static WkTime
time_in_children (const Region *region, WkRow parent)
{
  const WkTrace *trace = region->trace;
  const WkTrack *track = wk_row_track (trace, parent);
  WkTime time = 0;

  for (WkRow row = trace->lanes[track->first_lane].first;
       row < trace->lanes[track->first_lane + track->n_lanes - 1].end; row++)
    if (trace->data[row].slice.parent == parent)
      time += inside (region, row);
  return time;
}

static void
check_durations (const Region *region, const WkStats *stats, guint at, const GArray *rows)
{
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (WkTime));
  gboolean slices = region->kind == WK_STATS_SLICE;
  WkTime total = 0;
  WkTime unfinished = 0;
  WkTime in_children = 0;
  guint clipped = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      WkRow row = g_array_index (rows, WkRow, i);
      WkTime length = inside (region, row);

      if (wk_row_duration (region->trace, row) < 0)
        {
          unfinished += slices ? 1 : length;
          continue;
        }
      g_array_append_val (lengths, length);
      total += length;
      clipped += length != wk_row_duration (region->trace, row);
      in_children += slices ? time_in_children (region, row) : 0;
    }
  g_array_sort (lengths, compare_times);

  assert_int_equal (cell_at (stats, at, "count").integer, lengths->len);
  assert_int_equal (cell_at (stats, at, slices ? "unfinished" : "unfinished_time").integer,
                    unfinished);
  assert_int_equal (
      cell_at (stats, at, region->kind <= WK_STATS_CPU ? "cpu_time" : "total").integer, total);
  if (region->kind <= WK_STATS_CPU || lengths->len == 0)
    return;
  assert_int_equal (cell_at (stats, at, "mean").integer, llround ((double) total / lengths->len));
  assert_int_equal (cell_at (stats, at, "max").integer, sorted_percentile (lengths, 100));
  if (!slices)
    return;
  assert_int_equal (cell_at (stats, at, "self").integer, total - in_children);
  assert_int_equal (cell_at (stats, at, "clipped").integer, clipped);
  assert_int_equal (cell_at (stats, at, "median").integer, sorted_percentile (lengths, 50));
  assert_int_equal (cell_at (stats, at, "p95").integer, sorted_percentile (lengths, 95));
}

static void
check_values (const Region *region, const WkStats *stats, guint at, const GArray *rows)
{
  WkCell mean = cell_at (stats, at, "mean");
  gint64 lowest = G_MAXINT64;
  gint64 highest = G_MININT64;
  Wide integral = 0;
  WkTime time = 0;
  double expected;

  for (guint i = 0; i < rows->len; i++)
    {
      WkRow row = g_array_index (rows, WkRow, i);
      gint64 value = region->trace->data[row].counter.integer;

      lowest = MIN (lowest, value);
      highest = MAX (highest, value);
      integral += (Wide) value * inside (region, row);
      time += inside (region, row);
    }
  assert_int_equal (cell_at (stats, at, "count").integer, rows->len);
  assert_int_equal (cell_at (stats, at, "min").integer, lowest);
  assert_int_equal (cell_at (stats, at, "max").integer, highest);
  assert_int_equal (mean.type == WK_CELL_NULL, time == 0);

  expected = (double) integral / (double) MAX (time, 1);
  assert_true (fabs ((mean.type == WK_CELL_REAL ? mean.real : (double) mean.integer) - expected) <=
               1e-15 * fabs (expected));
}

static void
check_instances (const Region *region, const WkStats *stats, guint at, const GArray *rows)
{
  g_autoptr (WkStats) instances = wk_stats_new_instances (stats, at, NULL, NULL);
  g_autoptr (GHashTable) unseen = g_hash_table_new (NULL, NULL);
  WkTime time = G_MININT64;

  for (guint i = 0; i < rows->len; i++)
    g_hash_table_add (unseen, GUINT_TO_POINTER (g_array_index (rows, WkRow, i)));
  assert_int_equal (wk_stats_n_rows (instances), rows->len);
  for (guint i = 0; i < rows->len; i++)
    {
      WkRow row = wk_stats_instance (instances, i);

      assert_true (g_hash_table_remove (unseen, GUINT_TO_POINTER (row)));
      assert_true (wk_row_start (region->trace, row) >= time);
      time = wk_row_start (region->trace, row);
    }
}

/* Returns how many rows the table had. */
static guint
check_table (WkTrace *trace, WkStatsKind kind, WkRange range, GArray *tracks)
{
  g_autoptr (WkStats) stats = wk_stats_new (trace, kind, range, tracks, NULL, NULL);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  Region region = { trace, kind, range, tracks, groups };

  group_rows (&region);
  for (guint at = 0; at < wk_stats_n_rows (stats); at++)
    {
      g_autofree char *key = row_text (stats, at, key_columns[kind]);
      const GArray *rows = g_hash_table_lookup (groups, key);

      assert_non_null (rows);
      (kind == WK_STATS_COUNTER ? check_values : check_durations) (&region, stats, at, rows);
      if (at % 7 == 0)
        check_instances (&region, stats, at, rows);
      g_hash_table_remove (groups, key);
    }
  assert_int_equal (g_hash_table_size (groups), 0);
  assert_true (wk_stats_n_rows (stats) == 0 || (wk_stats_kinds_of (trace, tracks) & 1U << kind));
  return wk_stats_n_rows (stats);
}

/* Often exactly on a row's edge, where mistakes are. */
static WkTime
random_time (const WkTrace *trace, GRand *rand)
{
  WkRow row = g_rand_int (rand) % trace->n_rows;

  return (g_rand_boolean (rand) ? wk_row_start : wk_row_end) (trace, row) +
         (g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, -5000, 5000));
}

static void
check_random_regions (const char *arguments, guint32 seed)
{
  g_autoptr (WkTrace) trace = wk_test_simulate (arguments);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  for (WkStatsKind kind = 0; kind <= WK_STATS_COUNTER; kind++)
    {
      guint n_rows = 0;

      assert_true (check_table (trace, kind, wk_trace_range (trace), NULL) > 0);
      for (guint i = 0; i < N_REGIONS; i++)
        {
          g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
          WkTime a = random_time (trace, rand);
          WkTime b = random_time (trace, rand);

          for (WkTrackId track = 0; track < trace->n_tracks; track++)
            if (g_rand_int (rand) % (2 + i) == 0)
              g_array_append_val (tracks, track);
          n_rows +=
              check_table (trace, kind, (WkRange){ MIN (a, b), MAX (a, b) }, i % 4 ? tracks : NULL);
        }
      assert_true (n_rows > 0);
    }
}

static void
every_table_agrees_with_a_plain_scan (void **state)
{
  check_random_regions ("--seed 1 --frames 20", 1);
}

static void
every_table_agrees_with_a_plain_scan_where_processes_are_unknown (void **state)
{
  check_random_regions ("--seed 2 --frames 20 --format ftrace-bare", 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (every_table_agrees_with_a_plain_scan),
    cmocka_unit_test (every_table_agrees_with_a_plain_scan_where_processes_are_unknown),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
