#include "wk-lanes-private.h"

#include <glib/gi18n.h>

#include "wk-bulk.h"
#include "wk-error.h"

#define MOST_TRACKS 1000000
#define MOST_ROWS G_GUINT64_CONSTANT (4000000000)

static WkRowPart
part_of (WkTrackType type)
{
  const WkRowKind kind = wk_track_info (type)->rows;

  if (kind == WK_ROW_STATE)
    return WK_PART_STATES;
  if (kind == WK_ROW_COUNTER)
    return WK_PART_COUNTERS;
  return kind == WK_ROW_SLICE ? WK_PART_SLICES : WK_PART_OTHERS;
}

WkLanes *
wk_lanes_new (WkTraceWriter *writer, GError **error)
{
  g_autoptr (WkLanes) lanes = g_new0 (WkLanes, 1);

  lanes->writer = writer;
  lanes->first_track = wk_lanes_count_written (lanes, WK_TABLE_TRACKS, sizeof (WkTrack));
  lanes->first_row = wk_trace_writer_count_rows (lanes->writer);
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    lanes->lanes[part] = g_array_new (FALSE, FALSE, sizeof (WkGrowingLane));
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    if (!wk_row_spill_init (&lanes->spills[part], wk_trace_writer_folder (writer), error))
      return NULL;
  return g_steal_pointer (&lanes);
}

void
wk_lanes_free (WkLanes *lanes)
{
  wk_bulk_free (lanes->tracks);
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    {
      g_array_unref (lanes->lanes[part]);
      wk_row_spill_clear (&lanes->spills[part]);
    }
  g_free (lanes);
}

WkTrackId
wk_lanes_add_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name)
{
  WkGrowingTrack track = {
    { .type = type, .owner = owner, .name = name }, WK_NONE, WK_NONE, part_of (type)
  };

  wk_bulk_append (lanes->tracks, lanes->n_tracks, track);
  return lanes->first_track + lanes->n_tracks - 1;
}

WkTrack *
wk_lanes_track (WkLanes *lanes, WkTrackId track)
{
  return &lanes->tracks[track - lanes->first_track].track;
}

WkLaneId
wk_lanes_add_lane (WkLanes *lanes, WkTrackId track, WkLaneId above)
{
  WkGrowingTrack *owner = &lanes->tracks[track - lanes->first_track];
  WkGrowingLane lane = { .below = WK_NONE };
  const WkLaneId id = lanes->lanes[owner->part]->len * WK_N_PARTS + owner->part;

  if (above == WK_NONE)
    above = owner->bottom;
  if (above == owner->bottom)
    owner->bottom = id;
  if (above == WK_NONE)
    owner->top = id;
  else
    {
      lane.below = wk_growing_lane (lanes, above)->below;
      wk_growing_lane (lanes, above)->below = id;
    }
  g_array_append_val (lanes->lanes[owner->part], lane);
  return id;
}

WkLaneId
wk_lanes_add_flat_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name)
{
  return wk_lanes_add_lane (lanes, wk_lanes_add_track (lanes, type, owner, name), WK_NONE);
}

gboolean
wk_lanes_check (const WkLanes *lanes, GError **error)
{
  guint64 n_rows = lanes->first_row;

  for (const WkRowSpill *spill = lanes->spills; spill < lanes->spills + WK_N_PARTS; spill++)
    {
      if (spill->failure != 0)
        return wk_file_set_write_error (error, spill->failure);
      n_rows += spill->n_rows;
    }
  if (lanes->first_track + lanes->n_tracks > MOST_TRACKS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than a million tracks, which is the limit."));
  else if (n_rows > MOST_ROWS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than four billion slices, states and samples, "
                           "which is the limit."));
  else
    return TRUE;
  return FALSE;
}

WkRow
wk_lanes_resolve (const WkLanes *lanes, WkRowRef row)
{
  return wk_growing_lane (lanes, row.lane)->first + row.index;
}
