/* An explanation's path, and the display's beat. */

#include "wk-cause-colors.h"
#include "wk-explanation.h"
#include "wk-lookup.h"
#include "wk-overlay-private.h"
#include "wk-vsync.h"

/* Logical pixels. */
#define RIBBON_HEIGHT 4
#define NARROWEST_PERIOD 4
/* Arrows pass over a shorter stay on a thread, until the user zooms in. */
#define SHORTEST_STAY 6

#define MOST_ARROWS 48

/* ---- The beat ---- */

gboolean
wk_overlay_can_shade (const WkScene *scene, const WkLane *ticks)
{
  const WkRows rows = wk_lane_rows_in (wk_scene_trace (scene), ticks, scene->spec.view);

  return rows.end - rows.first <= (guint) scene->geometry.plot_width / NARROWEST_PERIOD;
}

void
wk_overlay_shade_vsync (WkPaint *paint, const WkLane *ticks)
{
  const WkScene *scene = paint->scene;
  const WkTrace *trace = wk_scene_trace (scene);
  const WkRows rows = wk_lane_rows_in (trace, ticks, scene->spec.view);
  const WkRect area = wk_overlay_tracks_rect (paint);

  if (!wk_overlay_can_shade (scene, ticks))
    return;

  wk_canvas_clip (&paint->canvas, area);
  for (WkRow row = rows.first; row < rows.end; row++)
    if ((row - ticks->first) % 2 == 0 && row + 1 < ticks->end &&
        wk_row_end (trace, row) - wk_row_start (trace, row) <= WK_LONGEST_VSYNC_SPACING)
      wk_canvas_tint (&paint->canvas, wk_time_rect (paint, area, wk_row_range (trace, row)),
                      paint->palette->text, WK_PERCENT (9));
}

/* ---- The path ---- */

WkRange
wk_path_range (const GArray *path)
{
  return (WkRange){ g_array_index (path, WkStretch, 0).range.start,
                    g_array_index (path, WkStretch, path->len - 1).range.end };
}

static void
veil (WkPaint *paint, WkRect rect, int left, int right)
{
  rect.left = left;
  rect.right = right;
  wk_canvas_tint (&paint->canvas, rect, paint->palette->background, WK_PERCENT (62));
}

/* Underlines the thread's stretches in their causes' colours, and fades the rest of it. */
static void
light_thread (WkPaint *paint, const WkStrip *strip, const GArray *path)
{
  const WkScene *scene = paint->scene;
  const WkRect whole =
      wk_plot_rect (paint, scene->panes[WK_PANE_PINNED].origin, (WkBox){ strip->y, strip->height });
  int done = whole.left;

  for (guint i = 0; i < path->len; i++)
    {
      const WkStretch *stretch = &g_array_index (path, WkStretch, i);
      WkRect rect;

      if (stretch->utid != strip->item->id)
        continue;
      rect = wk_time_rect (paint, whole, stretch->range);
      if (rect.right <= done)
        continue;

      const WkColor color = wk_cause_color (stretch->cause, paint->palette);
      veil (paint, whole, done, rect.left);
      rect.left = MAX (rect.left, done);
      done = rect.right;
      wk_canvas_tint (&paint->canvas, rect, color, WK_PERCENT (14));
      rect.top = rect.bottom - wk_px (paint, RIBBON_HEIGHT);
      wk_canvas_fill (&paint->canvas, rect, color);
    }
  veil (paint, whole, done, whole.right);
}

static WkArrowEnd
end_on_thread (const WkTrace *trace, WkUtid utid, WkTime time)
{
  const WkTrackId states = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_STATE);

  return (WkArrowEnd){
    time, states != WK_NONE ? states : wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES),
    WK_NONE
  };
}

/* The path comes to a thread because that is woken, or else because it is waited for. */
static WkArrowKind
kind_of_arrival (const WkTrace *trace, const WkStretch *stretch)
{
  const WkLane *states = wk_thread_lane (trace, stretch->utid, WK_TRACK_THREAD_STATE);
  const WkRow state = wk_lane_row_at (trace, states, stretch->range.start);

  if (state != WK_NONE && wk_row_start (trace, state) == stretch->range.start)
    return WK_ARROW_WAKEUP;
  if (stretch->via == WK_VIA_LOCK)
    return WK_ARROW_LOCK;
  return stretch->via == WK_VIA_BINDER ? WK_ARROW_BINDER : WK_ARROW_FLOW;
}

static void
join_stays (WkPaint *paint, const GArray *path)
{
  const WkTrace *trace = wk_scene_trace (paint->scene);
  const WkRange view = paint->scene->spec.view;
  const WkTime shortest =
      (view.end - view.start) / MAX (paint->scene->geometry.plot_width, 1) * SHORTEST_STAY;
  const WkStretch *stretches = (const WkStretch *) (gconstpointer) path->data;
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (WkArrow));
  const WkStretch *left = NULL; /* the end of the last stay that can be seen */

  for (guint first = 0, last; first < path->len && arrows->len < MOST_ARROWS; first = last + 1)
    {
      const WkStretch *to = &stretches[first];

      for (last = first; last + 1 < path->len && stretches[last + 1].utid == to->utid;)
        last++;
      if (stretches[last].range.end - to->range.start < shortest)
        continue;
      if (left != NULL && left->utid != to->utid && to->range.start >= view.start &&
          left->range.end <= view.end)
        {
          const WkArrow arrow = { kind_of_arrival (trace, to),
                                  end_on_thread (trace, left->utid, left->range.end),
                                  end_on_thread (trace, to->utid, to->range.start) };

          g_array_append_val (arrows, arrow);
        }
      left = &stretches[last];
    }
  wk_overlay_draw_arrows (paint, arrows);
}

void
wk_overlay_draw_path (WkPaint *paint, const GArray *path)
{
  const WkPane *pane = &paint->scene->panes[WK_PANE_PINNED];
  guint first;
  guint end;

  wk_canvas_clip (&paint->canvas, wk_overlay_pane_rect (paint, WK_PANE_PINNED));
  for (wk_pane_visible (pane, &first, &end); first < end; first++)
    if (wk_area_strip (pane->area, first)->item->kind == WK_ITEM_THREAD)
      light_thread (paint, wk_area_strip (pane->area, first), path);
  join_stays (paint, path);
}
