#include "wk-counterparts.h"

#include "wk-compare-private.h"
#include "wk-lookup.h"

WkRow
wk_find_first_frame (const WkCompareRequest *request, WkSide side)
{
  const WkTrace *trace = request->traces[side];
  const WkRange range = request->ranges[side];
  guint32 best_rank = G_MAXUINT32;
  WkRow best = WK_NONE;

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkLane *lane = wk_trace_lane (trace, trace->processes[upid].frames, 0);
      const guint32 rank = trace->processes[upid].app_rank - 1; /* what is no app comes last */
      WkRow row;

      if (lane == NULL || (best != WK_NONE && rank >= best_rank) ||
          !wk_compare_includes (request, side, upid))
        continue;
      row = wk_lane_first_from (trace, lane, range.start);
      if (row < lane->end && wk_row_start (trace, row) < range.end)
        {
          best = row;
          best_rank = rank;
        }
    }
  return best;
}

WkRow
wk_find_first_startup (const WkCompareRequest *request, WkSide side)
{
  const WkTrace *trace = request->traces[side];

  for (guint i = 0; i < trace->n_startups; i++)
    if (wk_compare_includes_startup (request, side, &trace->startups[i]))
      return wk_startup_row (&trace->startups[i]);
  return WK_NONE;
}

/* ---- The same occurrence ---- */

typedef struct
{
  const WkCompareRequest *request;
  WkStems *stems;
  guint32 type;
  WkTrackNames owner;
  WkStemId name;
  GCancellable *cancellable;
} Wanted;

/* Returns: (element-type WkRow): by start. */
static GArray *
list_rows (const Wanted *wanted, WkSide side)
{
  const WkTrace *trace = wanted->request->traces[side];
  g_auto (WkStemCache) names =
      wk_stem_cache_make (wanted->stems, trace, wk_compare_name_rule (wanted->request));
  GArray *found = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrack *track = &trace->tracks[lane->track];
      WkTrackNames owner;
      WkRows rows;

      if (track->type != wanted->type || g_cancellable_is_cancelled (wanted->cancellable))
        continue;
      owner = wk_compare_track_names (wanted->request, side, wanted->stems, track);
      if (owner.process != wanted->owner.process || owner.thread != wanted->owner.thread)
        continue;
      rows = wk_lane_rows_in (trace, lane, wanted->request->ranges[side]);
      for (WkRow row = rows.first; row < rows.end; row++)
        if (track->type == WK_TRACK_PROCESS_FRAMES ||
            wk_stem_cache_get (&names, trace->data[row].slice.name) == wanted->name)
          g_array_append_val (found, row);
    }
  wk_sort_rows_by_start (trace, (WkRow *) found->data, found->len);
  return found;
}

WkRow
wk_find_counterpart (const WkCompareRequest *request,
                     WkSide side,
                     WkRow row,
                     GCancellable *cancellable)
{
  const WkTrace *trace = request->traces[side];
  const WkTrack *track = wk_row_track (trace, row);
  const WkRowKind kind = wk_track_info (track->type)->rows;
  g_autoptr (WkStems) stems = wk_stems_new ();
  Wanted wanted = { request,     stems,
                    track->type, wk_compare_track_names (request, side, stems, track),
                    0,           cancellable };
  g_autoptr (GArray) own = NULL;
  g_autoptr (GArray) others = NULL;
  guint place = 0;

  if (kind != WK_ROW_SLICE && kind != WK_ROW_FRAME)
    return WK_NONE;
  if (kind == WK_ROW_SLICE)
    wanted.name = wk_stems_add (stems, wk_trace_string (trace, trace->data[row].slice.name),
                                wk_compare_name_rule (request));
  own = list_rows (&wanted, side);
  others = list_rows (&wanted, !side);
  while (place < own->len && g_array_index (own, WkRow, place) != row &&
         wk_row_start (trace, g_array_index (own, WkRow, place)) <= wk_row_start (trace, row))
    place++;
  return others->len > 0 ? g_array_index (others, WkRow, MIN (place, others->len - 1)) : WK_NONE;
}
