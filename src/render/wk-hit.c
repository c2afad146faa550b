#include "wk-hit.h"

#include "wk-runs.h"
#include "wk-scene-private.h"

/* Logical pixels. */
#define TOLERANCE 4
#define EDGE_TOLERANCE 3

/* States have no summary that names a row, so no more than these of one column are compared. */
#define MAX_COMPARED_ROWS 4096
#define BATCH 32

typedef struct
{
  WkRow row;
  float weight; /* negative for none, and for what is drawn blank */
} Candidate;

static WkRange
column_range (const WkViewport *viewport, int column)
{
  /* As in painting, a row touches the column in which it ends. */
  return (WkRange){ wk_viewport_time (viewport, column) - 1,
                    wk_viewport_time (viewport, column + 1) };
}

static Candidate
longest_row (const WkTrace *trace, WkRowKind kind, WkRows rows, WkRange range)
{
  Candidate best = { WK_NONE, -1 };

  for (WkRow row = rows.first; row < rows.end && row - rows.first < MAX_COMPARED_ROWS; row++)
    {
      WkNode node = wk_node_of_row (kind, row, wk_row_start (trace, row), wk_row_end (trace, row),
                                    &trace->data[row]);
      float weight = node.spans.weight;

      if (kind == WK_ROW_STATE)
        weight = wk_state_class (&trace->data[row]) == WK_STATE_CLASS_ASLEEP
                     ? -1
                     : (float) wk_range_overlap (range, node.start, node.end);
      /* An instant at the start of the range lies in the column before. */
      if (weight > best.weight && node.end > range.start)
        best = (Candidate){ row, weight };
    }
  return best;
}

static Candidate
longest_run (const WkTrace *trace, const WkLane *lane, WkRange range)
{
  Candidate best = { WK_NONE, -1 };
  WkRun runs[BATCH];
  WkRunWalk walk;

  wk_run_walk_init (&walk, trace, lane, range, (range.end - range.start) / BATCH);
  for (guint count; (count = wk_run_walk_next (&walk, runs, BATCH)) > 0;)
    for (guint i = 0; i < count; i++)
      if (runs[i].node.spans.weight > best.weight)
        best = (Candidate){ runs[i].node.spans.row, runs[i].node.spans.weight };
  return best;
}

/* Returns the row that colours @column, or WK_NONE if it is blank. */
static WkRow
row_in_column (const WkScene *scene, const WkTrace *trace, const WkLane *lane, int column)
{
  WkRowKind kind = wk_track_info (trace->tracks[lane->track].type)->rows;
  WkRange range = column_range (&scene->viewport, column);
  WkRows rows = wk_lane_rows_in (trace, lane, range);

  if (rows.end - rows.first > MAX_COMPARED_ROWS && kind != WK_ROW_STATE)
    return longest_run (trace, lane, range).row;
  return longest_row (trace, kind, rows, range).row;
}

/* Of the samples under the pointer, the greatest: that is the one that shows. */
static WkRow
find_sample (const WkScene *scene, const WkTrace *trace, const WkLane *lane, int column)
{
  WkRange range = column_range (&scene->viewport, column);
  WkRows rows = wk_lane_rows_in (trace, lane, range);
  WkRow best = rows.first < rows.end ? rows.first : WK_NONE;

  for (WkRow row = rows.first; row < rows.end && row - rows.first < MAX_COMPARED_ROWS; row++)
    if (wk_row_value (&trace->data[row]) >= wk_row_value (&trace->data[best]))
      best = row;
  return best;
}

static WkRow
find_row (const WkScene *scene, const WkHit *hit, const WkBand *band, guint level, int column)
{
  const WkLane *lane = wk_trace_lane (hit->trace, band->track, level);

  if (band->style == WK_BAND_COUNTER || band->style == WK_BAND_FREQUENCY)
    return find_sample (scene, hit->trace, lane, column);

  /* Columns 0, -1, +1, -2… from the pointer. */
  for (int i = 0; i <= 2 * wk_scene_to_device (scene, TOLERANCE); i++)
    {
      int near = column + (i % 2 == 1 ? -(i + 1) / 2 : i / 2);
      WkRow row = near >= 0 && near < scene->viewport.width
                      ? row_in_column (scene, hit->trace, lane, near)
                      : WK_NONE;

      if (row != WK_NONE)
        return row;
    }

  /* Sleep is blank, yet worth a click. */
  return band->style == WK_BAND_STATES ? wk_lane_row_at (hit->trace, lane, hit->time) : WK_NONE;
}

static void
hit_plot (const WkScene *scene, const WkStrip *strip, double x, int y, WkHit *hit)
{
  WkBands bands = wk_strip_bands (strip);
  guint i = 0;

  hit->kind = wk_item_is_group (strip->item) ? WK_HIT_GROUP : WK_HIT_TRACK;
  if (bands.count == 0)
    return;

  while (i + 1 < bands.count && y >= bands.at[i + 1].y)
    i++;
  hit->track = bands.at[i].track;
  hit->row = find_row (scene, hit, &bands.at[i], wk_band_level_at (&bands.at[i], y),
                       wk_scene_column_at (scene, x));
  if (hit->row == WK_NONE)
    return;

  hit->kind = WK_HIT_ROW;
  if (hit->trace == wk_scene_trace (scene))
    hit->selection = (WkSelection){ WK_SELECTION_ROW, hit->row };
}

static void
hit_header (const WkScene *scene, const WkStrip *strip, double x, int y, WkHit *hit)
{
  gboolean on_title = y < wk_strip_title_height (strip);

  if (on_title && x >= scene->geometry.plot_x - WK_PIN_WIDTH - EDGE_TOLERANCE)
    hit->kind = WK_HIT_PIN;
  else if (strip->can_expand && (!on_title || x < wk_strip_indent (strip) + WK_EXPANDER_WIDTH))
    hit->kind = WK_HIT_EXPANDER;
  else
    hit->kind = WK_HIT_HEADER;

  if (hit->kind == WK_HIT_HEADER && strip->item->kind == WK_ITEM_THREAD)
    hit->selection = (WkSelection){ WK_SELECTION_THREAD, strip->item->id };
  else if (hit->kind == WK_HIT_HEADER && strip->item->kind == WK_ITEM_PROCESS)
    hit->selection = (WkSelection){ WK_SELECTION_PROCESS, strip->item->id };
}

static WkHitKind
hit_region_edge (const WkScene *scene, double x, const WkSelection *selection)
{
  if (selection == NULL || selection->kind != WK_SELECTION_REGION || x < scene->geometry.plot_x)
    return WK_HIT_NOTHING;

  double start = wk_scene_x_of (scene, selection->range.start);
  double end = wk_scene_x_of (scene, selection->range.end);
  if (MIN (fabs (x - start), fabs (x - end)) > TOLERANCE)
    return WK_HIT_NOTHING;
  return x < (start + end) / 2 ? WK_HIT_REGION_START : WK_HIT_REGION_END;
}

WkHit
wk_scene_hit (const WkScene *scene, double x, double y, const WkSelection *selection)
{
  const WkSceneGeometry *geometry = &scene->geometry;
  WkHit hit = { WK_HIT_NOTHING, wk_scene_time_at (scene, x), WK_NONE,
                FALSE,          wk_scene_trace (scene),      WK_NONE,
                WK_NONE };
  gboolean in_plot = x >= geometry->plot_x;
  int top = 0;

  if (x < 0 || y < 0 || x >= scene->spec.width || y >= scene->spec.height)
    return hit;
  if (y < geometry->ruler_y && in_plot)
    {
      hit.kind = WK_HIT_OVERVIEW;
      hit.time = wk_scene_overview_time_at (scene, x);
      return hit;
    }

  hit.kind = hit_region_edge (scene, x, selection);
  if (!in_plot && x >= geometry->plot_x - EDGE_TOLERANCE)
    hit.kind = WK_HIT_HEADER_EDGE;
  else if (hit.kind == WK_HIT_NOTHING && y < geometry->pinned_y && in_plot)
    hit.kind = WK_HIT_RULER;

  const WkStrip *strip = wk_scene_strip_at (scene, (int) y, &top);
  if (hit.kind != WK_HIT_NOTHING || strip == NULL)
    return hit;

  hit.item = strip->id;
  hit.pinned = strip->on_top;
  hit.trace = strip->trace;
  if (in_plot)
    hit_plot (scene, strip, x, (int) y - top, &hit);
  else
    hit_header (scene, strip, x, (int) y - top, &hit);
  return hit;
}
