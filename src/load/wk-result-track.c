#include "wk-result-track.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-lanes.h"
#include "wk-merge-heap.h"
#include "wk-sorter.h"

#define SORT_RUN_ROWS (512 * 1024)
#define MOST_LANES 4096

/* Doubles from here up are all whole, and may not fit an integer. */
#define LARGEST_WHOLE 0x1p62

struct WkResultTrack
{
  WkSummary summary;
  WkTrackType type;
  WkStringId name;
  WkTraceWriter *writer;
  WkSorter *rows; /* of WkWholeRow, by start */
};

WkResultTrack *
wk_result_track_new (const WkTrace *base, const char *name, GError **error)
{
  g_autoptr (WkResultTrack) track = g_new0 (WkResultTrack, 1);

  track->summary.bounds = base->summary->bounds;
  track->summary.wall_offset = base->summary->wall_offset;
  track->writer = wk_trace_writer_new (NULL, "", -1, error);
  if (track->writer == NULL)
    return NULL;
  track->name = wk_string_pool_add_string (wk_trace_writer_strings (track->writer), name);
  track->rows = wk_sorter_new (sizeof (WkWholeRow), SORT_RUN_ROWS, NULL, error);
  return track->rows != NULL ? g_steal_pointer (&track) : NULL;
}

void
wk_result_track_free (WkResultTrack *track)
{
  g_clear_pointer (&track->writer, wk_trace_writer_free);
  g_clear_pointer (&track->rows, wk_sorter_free);
  g_free (track);
}

void
wk_result_track_add_slice (WkResultTrack *track, WkTime start, WkTime duration, const char *name)
{
  WkWholeRow row = { .start = CLAMP (start, 0, WK_TIME_MAX), .data.event = WK_NONE };

  row.end = row.start + CLAMP (duration, 0, WK_TIME_MAX - row.start);
  if (duration < 0)
    {
      row.end = MAX (row.start, track->summary.bounds.end);
      row.data.flags = WK_ROW_UNFINISHED;
    }
  row.data.slice.name = wk_string_pool_add_string (wk_trace_writer_strings (track->writer), name);
  row.data.slice.parent = WK_NONE;
  track->type = WK_TRACK_GLOBAL_SLICES;
  track->summary.n_slices++;
  wk_sorter_add (track->rows, &row, 1);
}

void
wk_result_track_add_value (WkResultTrack *track, WkTime time, double value)
{
  WkWholeRow row = { .start = CLAMP (time, 0, WK_TIME_MAX), .data.event = WK_NONE };

  if (value > -LARGEST_WHOLE && value < LARGEST_WHOLE && value == (double) (gint64) value)
    row.data.counter.integer = (gint64) value;
  else
    {
      row.data.flags = WK_ROW_REAL;
      row.data.counter.real = value;
    }
  track->type = WK_TRACK_GLOBAL_COUNTER;
  wk_sorter_add (track->rows, &row, 1);
}

static void
place_values (WkResultTrack *track, WkLanes *lanes, GCancellable *cancellable)
{
  const WkLaneId lane = wk_lanes_add_flat_track (lanes, track->type, 0, track->name);
  const WkWholeRow *next = wk_sorter_next (track->rows);

  while (next != NULL && !g_cancellable_is_cancelled (cancellable))
    {
      WkWholeRow row = *next;

      next = wk_sorter_next (track->rows);
      row.end = next != NULL ? next->start : MAX (row.start, track->summary.bounds.end);
      wk_lanes_add_row (lanes, lane, &row);
    }
}

/* Each slice takes the topmost lane that is free at its start. Lanes are numbered as they are made.
 */
static gboolean
place_slices (WkResultTrack *track, WkLanes *lanes, GCancellable *cancellable, GError **error)
{
  const WkTrackId id = wk_lanes_add_track (lanes, track->type, 0, track->name);
  g_autofree WkMergeHead *heads = g_new (WkMergeHead, (gsize) 2 * MOST_LANES);
  WkMergeHeap taken = { .heads = heads };
  WkMergeHeap vacant = { .heads = heads + MOST_LANES };
  const WkWholeRow *row;

  while ((row = wk_sorter_next (track->rows)) != NULL && !g_cancellable_is_cancelled (cancellable))
    {
      for (; taken.count > 0 && taken.heads[0].key <= row->start; wk_merge_heap_drop (&taken))
        wk_merge_heap_add (&vacant, 0, taken.heads[0].stream);
      if (taken.count == MOST_LANES)
        {
          g_set_error_literal (
              error, WK_ERROR, WK_ERROR_LIMIT,
              _("More than 4,096 rows overlap, which is too many for one track."));
          return FALSE;
        }
      if (vacant.count == 0)
        wk_merge_heap_add (&vacant, 0, wk_lanes_add_lane (lanes, id, WK_NONE));
      wk_lanes_add_row (lanes, vacant.heads[0].stream, row);
      wk_merge_heap_add (&taken, row->end, vacant.heads[0].stream);
      wk_merge_heap_drop (&vacant);
    }
  return TRUE;
}

WkTrace *
wk_result_track_finish (WkResultTrack *track, GCancellable *cancellable, GError **error)
{
  WkTraceWriter *writer = track->writer;
  g_autoptr (WkLanes) lanes = wk_lanes_new (writer, error);
  guint64 count;

  if (lanes == NULL || !wk_sorter_finish (track->rows, &count, error) ||
      !wk_trace_writer_end_strings (writer, error))
    return NULL;
  if (count == 0)
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY, _("No row has a time to show it at."));
      return NULL;
    }
  if (track->type == WK_TRACK_GLOBAL_COUNTER)
    place_values (track, lanes, cancellable);
  else if (!place_slices (track, lanes, cancellable, error))
    return NULL;
  if (!wk_lanes_write (lanes, cancellable, error))
    return NULL;
  wk_trace_writer_replace (writer, WK_TABLE_SUMMARY, &track->summary, sizeof track->summary);
  return wk_trace_writer_map (writer, error);
}
