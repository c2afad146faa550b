/* Adds up the rows that have a duration: tasks on CPUs, thread states, slices and frames. */

#include <string.h>

#include "wk-quickselect.h"
#include "wk-stats-private.h"
#include "wk-time-sum.h"

#define MEDIAN 50
#define P95 95
#define P99 99
#define HUNDRED 100

typedef struct
{
  WkStats *stats;
  guint32 *places; /* by key id: one more than its newest group's place, or 0 */

  /* For percentiles: the lengths of all slices, group after group. */
  WkTime *lengths;
  gsize *next_length; /* by group */

  GError **error;
  gboolean failed;
} Sums;

/* Keys with one owner come together, since a thread's states are one lane.
 * Returns NULL, and sets .failed, if there is no room for a new group. */
static inline WkGroup *
find_group (Sums *sums, WkKey key)
{
  guint32 *place = &sums->places[key.id];
  WkGroup empty;

  if (*place != 0 && wk_stats_group (sums->stats, *place - 1)->key.owner == key.owner)
    return wk_stats_group (sums->stats, *place - 1);

  /* An initializer would clear only the first member of its union. */
  memset (&empty, 0, sizeof empty);
  empty.key = key;
  *place = sums->stats->n_groups + 1;
  sums->failed = !wk_stats_add_group (sums->stats, empty, sums->error);
  return sums->failed ? NULL : wk_stats_group (sums->stats, *place - 1);
}

/* ---- Tasks and states ---- */

static gboolean
add_span (WkRow row, WkKey key, gpointer user_data)
{
  Sums *sums = user_data;
  WkGroup *group = find_group (sums, key);
  WkTime length = wk_stats_clip (sums->stats, row);

  if (group == NULL)
    return FALSE;
  if (sums->stats->trace->data[row].flags & WK_ROW_UNFINISHED)
    {
      group->n_unfinished++;
      wk_time_add (&group->span.unfinished, length);
    }
  else
    {
      group->count++;
      group->total += length;
      group->span.longest = MAX (group->span.longest, length);
    }
  return TRUE;
}

static void
finish_spans (WkStats *stats)
{
  gboolean of_states = stats->kind == WK_STATS_STATE || stats->kind == WK_STATS_THREAD_STATE;

  for (guint first = 0, end = 0; first < stats->n_groups; first = end)
    {
      guint32 owner = wk_stats_group (stats, first)->key.owner;
      WkSum whole = 0;

      for (; end < stats->n_groups && wk_stats_group (stats, end)->key.owner == owner; end++)
        whole += wk_stats_group (stats, end)->total;
      for (guint i = first; i < end; i++)
        {
          WkGroup *group = wk_stats_group (stats, i);

          group->span.whole = whole;
          if (of_states)
            group->span.code = wk_state_code (group->key.id & ~WK_KEY_IO_WAIT);
        }
    }
}

/* ---- Slices ---- */

static void
take_from_parent (Sums *sums, WkRow row, WkRow parent)
{
  const WkTrace *trace = sums->stats->trace;
  WkTime shared = wk_range_overlap (sums->stats->range, wk_row_start (trace, row),
                                    MIN (wk_row_end (trace, row), wk_row_end (trace, parent)));
  WkGroup *group = shared > 0 && !(trace->data[parent].flags & WK_ROW_UNFINISHED)
                       ? find_group (sums, (WkKey){ trace->data[parent].slice.name })
                       : NULL;

  if (group != NULL)
    group->slice.self -= shared;
}

static gboolean
add_slice (WkRow row, WkKey key, gpointer user_data)
{
  Sums *sums = user_data;
  const WkTrace *trace = sums->stats->trace;
  WkGroup *group = find_group (sums, key);
  WkTime length = wk_stats_clip (sums->stats, row);

  if (group == NULL)
    return FALSE;
  if (trace->data[row].flags & WK_ROW_UNFINISHED)
    group->n_unfinished++;
  else
    {
      group->count++;
      group->total += length;
      group->slice.self += length;
      group->slice.longest = MAX (group->slice.longest, length);
      group->slice.n_clipped += length < wk_row_end (trace, row) - wk_row_start (trace, row);
    }

  if (trace->data[row].slice.parent != WK_NONE)
    take_from_parent (sums, row, trace->data[row].slice.parent);
  return !sums->failed;
}

/* ---- Frames ---- */

static gboolean
add_frame (WkRow row, WkKey key, gpointer user_data)
{
  Sums *sums = user_data;
  const WkTrace *trace = sums->stats->trace;
  WkGroup *group = find_group (sums, key);
  const WkTime length = wk_row_duration (trace, row);

  if (group == NULL)
    return FALSE;
  if (length < 0)
    group->n_unfinished++;
  else
    {
      group->count++;
      group->total += length;
      group->frame.longest = MAX (group->frame.longest, length);
      group->frame.n_late += (trace->data[row].flags & WK_ROW_LATE) != 0;
    }
  return TRUE;
}

/* ---- Percentiles ---- */

static gboolean
note_length (WkRow row, WkKey key, gpointer user_data)
{
  Sums *sums = user_data;
  const WkStats *stats = sums->stats;

  if (!(stats->trace->data[row].flags & WK_ROW_UNFINISHED))
    sums->lengths[sums->next_length[sums->places[key.id] - 1]++] =
        stats->kind == WK_STATS_FRAME ? wk_row_duration (stats->trace, row)
                                      : wk_stats_clip (stats, row);
  return TRUE;
}

WK_DEFINE_QUICKSELECT (select_rank, WkTime)

/* Interpolates between the two nearest ranks, as SQL's percentile () does, and rounds half up. */
static WkTime
percentile (WkTime *values, gssize count, int percent)
{
  gssize rank = (count - 1) * percent / HUNDRED;
  gssize fraction = (count - 1) * percent % HUNDRED;
  WkTime next = G_MAXINT64;

  select_rank (values, count, rank);
  if (fraction == 0)
    return values[rank];
  for (gssize i = rank + 1; i < count; i++)
    next = MIN (next, values[i]);
  return wk_time_between (values[rank], next, (int) fraction);
}

static gboolean
find_percentiles (Sums *sums, GCancellable *cancellable, GError **error)
{
  guint n_groups = sums->stats->n_groups;
  wk_autobulk gsize *next_length = wk_bulk_new0 (gsize, n_groups);
  g_auto (WkScratch) lengths = { 0 };
  gsize n_lengths = 0;

  for (guint i = 0; i < n_groups; i++)
    {
      next_length[i] = n_lengths;
      n_lengths += wk_stats_group (sums->stats, i)->count;
    }
  if (!wk_scratch_reserve (&lengths, (n_lengths + 1) * sizeof (WkTime), error))
    return FALSE;
  wk_stats_scan (sums->stats, note_length,
                 &(Sums){ sums->stats, sums->places, lengths.data, next_length }, cancellable);

  for (guint i = 0; i < n_groups && !g_cancellable_is_cancelled (cancellable); i++)
    {
      WkGroup *group = wk_stats_group (sums->stats, i);
      WkTime *own = (WkTime *) lengths.data + next_length[i] - group->count;

      if (group->count > 0 && sums->stats->kind == WK_STATS_FRAME)
        {
          group->frame.median = percentile (own, group->count, MEDIAN);
          group->frame.p95 = percentile (own, group->count, P95);
          group->frame.p99 = percentile (own, group->count, P99);
        }
      else if (group->count > 0)
        {
          group->slice.median = percentile (own, group->count, MEDIAN);
          group->slice.p95 = percentile (own, group->count, P95);
        }
    }
  return TRUE;
}

gboolean
wk_stats_add_up (WkStats *stats, GCancellable *cancellable, GError **error)
{
  wk_autobulk guint32 *places = wk_bulk_new0 (guint32, wk_stats_n_keys (stats));
  Sums sums = { stats, places, .error = error };
  WkVisit add = add_span;

  if (stats->kind == WK_STATS_SLICE)
    add = add_slice;
  else if (stats->kind == WK_STATS_FRAME)
    add = add_frame;
  wk_stats_scan (stats, add, &sums, cancellable);
  if (sums.failed)
    return FALSE;

  if (add != add_span)
    return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
           find_percentiles (&sums, cancellable, error);
  finish_spans (stats);
  return TRUE;
}
