#include "wk-snap.h"

#include "wk-scene-private.h"

typedef struct
{
  WkRange reach; /* both ends count */
  WkTime pointer;
  WkSnap best; /* its .row is WK_NONE at first */
} Hunt;

static void
offer (Hunt *hunt, const WkStrip *strip, WkRow row, WkTime time)
{
  if (time >= hunt->reach.start && time <= hunt->reach.end &&
      (hunt->best.row == WK_NONE ||
       ABS (time - hunt->pointer) < ABS (hunt->best.time - hunt->pointer)))
    hunt->best = (WkSnap){ time, row, strip->id, strip->on_top };
}

/* Rows do not overlap, so the nearest edge belongs to one of the two around the pointer. */
static void
search_lane (Hunt *hunt, const WkStrip *strip, const WkBand *band, guint level)
{
  const WkTrace *trace = strip->trace;
  const WkLane *lane = wk_trace_lane (trace, band->track, level);
  const WkRow after = wk_lane_first_from (trace, lane, hunt->pointer);
  const gboolean has_ends = wk_track_info (trace->tracks[band->track].type)->rows != WK_ROW_COUNTER;

  if (after > lane->first)
    {
      offer (hunt, strip, after - 1, wk_row_start (trace, after - 1));
      if (has_ends && !(trace->data[after - 1].flags & WK_ROW_UNFINISHED))
        offer (hunt, strip, after - 1, wk_row_end (trace, after - 1));
    }
  if (after < lane->end)
    offer (hunt, strip, after, wk_row_start (trace, after));
}

static void
search_strip (Hunt *hunt, const WkStrip *strip)
{
  const WkBands bands = wk_strip_bands (strip);

  for (const WkBand *band = bands.at; band < bands.at + bands.count; band++)
    for (guint level = 0; level < band->n_shown; level++)
      search_lane (hunt, strip, band, level);
}

/* @y is from the top of @strip. */
static void
search_lane_at (Hunt *hunt, const WkStrip *strip, int y)
{
  const WkBands bands = wk_strip_bands (strip);

  for (const WkBand *band = bands.at; band < bands.at + bands.count; band++)
    if (y >= band->y && y < band->y + band->height)
      search_lane (hunt, strip, band, wk_band_level_at (band, y));
}

static void
search_pane (Hunt *hunt, const WkPane *pane)
{
  guint first;
  guint end;

  for (wk_pane_visible (pane, &first, &end); first < end; first++)
    search_strip (hunt, wk_area_strip (pane->area, first));
}

gboolean
wk_scene_snap (const WkScene *scene, double x, double y, WkSnap *snap)
{
  const WkRange view = scene->spec.view;
  int top = 0;
  const WkStrip *strip = wk_scene_strip_at (scene, (int) y, &top);
  Hunt hunt = {
    .reach = { MAX (wk_scene_time_at (scene, x - WK_SNAP_REACH), view.start),
               MIN (wk_scene_time_at (scene, x + WK_SNAP_REACH), view.end) },
    .pointer = CLAMP (wk_scene_time_at (scene, x), view.start, view.end),
    .best.row = WK_NONE,
  };

  if (strip != NULL)
    search_lane_at (&hunt, strip, (int) y - top);
  if (strip != NULL && hunt.best.row == WK_NONE)
    search_strip (&hunt, strip);
  for (guint i = 0; i < WK_N_PANES && y < scene->geometry.pinned_y; i++)
    search_pane (&hunt, &scene->panes[i]);
  *snap = hunt.best;
  return hunt.best.row != WK_NONE;
}
