#pragma once

#include "wk-lanes.h"

typedef struct
{
  WkLaneId below;
  WkRow first; /* once written */
} WkGrowingLane;

struct WkGrowingTrack
{
  WkTrack track;
  WkLaneId top;
  WkLaneId bottom;
  WkRowPart part;
};

static inline WkGrowingLane *
wk_growing_lane (const WkLanes *lanes, WkLaneId lane)
{
  return &g_array_index (lanes->lanes[lane % WK_N_PARTS], WkGrowingLane, lane / WK_N_PARTS);
}

static inline guint32
wk_lanes_count_written (const WkLanes *lanes, WkTable table, gsize item_size)
{
  return wk_file_writer_size (wk_trace_writer_table (lanes->writer, table)) / item_size;
}
