/* Gathers rows of many lanes as they come, and writes each lane's together.
 *
 * A row is added when it ends. Since a lane's rows never overlap, that is also the order of their
 * starts, so nothing is sorted or patched. Until they are written, they wait in a WkRowSpill. */

#pragma once

#include "wk-row-spill.h"

/* Rows wait in parts by their kind, and each part's file is dropped once it is written, so that the
 * disk and the page cache never hold all rows twice. In the row table, the parts follow in order.
 */
typedef enum
{
  WK_PART_STATES,
  WK_PART_COUNTERS,
  WK_PART_SLICES,
  WK_PART_OTHERS,
  WK_N_PARTS
} WkRowPart;

/* A lane's number in its part times WK_N_PARTS, plus that part. A track's later lane has a greater
 * id. */
typedef guint32 WkLaneId;

typedef struct WkGrowingTrack WkGrowingTrack;

/* Private, and here only so that adding a row is inlined. */
typedef struct
{
  WkRowSpill spills[WK_N_PARTS];
  WkTraceWriter *writer;
  WkTrackId first_track;
  WkGrowingTrack *tracks; /* in bulk */
  guint n_tracks;
  GArray *lanes[WK_N_PARTS];
  WkRow first_row;
} WkLanes;

/* A row that may not have been added yet. Its number is known only after writing. */
typedef struct
{
  WkLaneId lane;
  guint32 index; /* how many rows the lane gets before it */
} WkRowRef;

/* Its tracks and rows will follow those that @writer already has. */
WkLanes *wk_lanes_new (WkTraceWriter *writer, GError **error);
void wk_lanes_free (WkLanes *lanes);

/* Every track must get a lane, and every lane a row. */
WkTrackId wk_lanes_add_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name);

/* To set its unit and group. Valid until the next track is added. */
WkTrack *wk_lanes_track (WkLanes *lanes, WkTrackId track);

/* Adds a lane right below @above, which holds its slices' parents; or, for WK_NONE, at the bottom
 * of the track. */
WkLaneId wk_lanes_add_lane (WkLanes *lanes, WkTrackId track, WkLaneId above);

/* Adds a track and returns its only lane. */
WkLaneId wk_lanes_add_flat_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name);

/* Returns a new row, to be filled in at once. A slice's .parent is an index in the lane above. */
G_ALWAYS_INLINE static inline WkWholeRow *
wk_lanes_new_row (WkLanes *lanes, WkLaneId lane)
{
  return wk_row_spill_add (&lanes->spills[lane % WK_N_PARTS], lane / WK_N_PARTS);
}

static inline void
wk_lanes_add_row (WkLanes *lanes, WkLaneId lane, const WkWholeRow *row)
{
  *wk_lanes_new_row (lanes, lane) = *row;
}

/* Reports a failed spill, or too many tracks or rows. */
gboolean wk_lanes_check (const WkLanes *lanes, GError **error);

/* Writes all rows, lanes and tracks. Meanwhile another thread may read tracks' types and owners. */
gboolean wk_lanes_write (WkLanes *lanes, GCancellable *cancellable, GError **error);

/* After writing. */
WkRow wk_lanes_resolve (const WkLanes *lanes, WkRowRef row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkLanes, wk_lanes_free)
