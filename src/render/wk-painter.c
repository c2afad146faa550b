#include "wk-painter.h"

#include <stdatomic.h>
#include <string.h>

#include "wk-glyphs.h"
#include "wk-paint.h"
#include "wk-pipeline.h"
#include "wk-side-job.h"

/* Each is started anew for a frame, whose work is a few milliseconds at most. */
#define MOST_HANDS 4

/* What one thread paints with. Strips share no pixel, so the hands take them in turn. */
typedef struct
{
  WkPainter *painter;
  WkSideJob job;
  WkPaint paint;
} Hand;

struct WkPainter
{
  WkGlyphs *glyphs;
  GPtrArray *scratch; /* owns all arrays, the hands' too */
  int capacity;       /* in columns */
  WkTime *view_edges;
  WkColor *backdrop;
  _Atomic guint next_strip[WK_N_PANES]; /* of those in sight */
  guint n_hands;
  Hand hands[]; /* the first is the caller's */
};

static const WkLanePainter lane_painters[WK_N_BAND_STYLES] = {
  [WK_BAND_TASKS] = wk_paint_tasks,     [WK_BAND_STATES] = wk_paint_states,
  [WK_BAND_SLICES] = wk_paint_slices,   [WK_BAND_FRAMES] = wk_paint_frames,
  [WK_BAND_COUNTER] = wk_paint_counter, [WK_BAND_FREQUENCY] = wk_paint_frequency,
};

WkPainter *
wk_painter_new (const char *font)
{
  const guint n_hands = MIN (wk_pipeline_workers (), MOST_HANDS);
  WkPainter *painter = g_malloc0 (sizeof *painter + n_hands * sizeof (Hand));

  painter->glyphs = wk_glyphs_new (font);
  painter->scratch = g_ptr_array_new_with_free_func (g_free);
  painter->n_hands = n_hands;
  for (guint i = 0; i < n_hands; i++)
    painter->hands[i].painter = painter;
  return painter;
}

void
wk_painter_free (WkPainter *painter)
{
  wk_glyphs_free (painter->glyphs);
  g_ptr_array_unref (painter->scratch);
  g_free (painter);
}

static gpointer
add_scratch (WkPainter *painter, gsize element_size)
{
  gpointer memory = g_malloc0_n ((gsize) painter->capacity + 1, element_size);

  g_ptr_array_add (painter->scratch, memory);
  return memory;
}

static void
reserve_scratch (WkPainter *painter, int width)
{
  if (width <= painter->capacity)
    return;

  painter->capacity = width;
  g_ptr_array_set_size (painter->scratch, 0);
  painter->view_edges = add_scratch (painter, sizeof (WkTime));
  painter->backdrop = add_scratch (painter, sizeof (WkColor));
  for (guint i = 0; i < painter->n_hands; i++)
    {
      WkPaint *paint = &painter->hands[i].paint;

      paint->line = add_scratch (painter, sizeof (WkColor));
      paint->bars = add_scratch (painter, sizeof (WkBar));
      paint->busy = add_scratch (painter, sizeof (float));
      paint->winners = add_scratch (painter, sizeof (WkWinner));
      paint->spans = add_scratch (painter, sizeof (WkSpan));
      paint->shares = add_scratch (painter, sizeof (WkShares));
      paint->extremes = add_scratch (painter, sizeof (WkExtremes));
      paint->edges = add_scratch (painter, sizeof (WkTime));
    }
}

static WkPaint *
begin (Hand *hand, const WkScene *scene, WkCanvas canvas)
{
  WkPaint *paint = &hand->paint;

  paint->canvas = canvas;
  paint->scene = scene;
  paint->palette = wk_palette_choose (scene->spec.dark, scene->spec.color_blind);
  paint->left = scene->device_plot_x;
  paint->right = scene->geometry.device_width;
  paint->width = paint->right - paint->left;
  return paint;
}

WkPaint *
wk_painter_begin_shapes (WkPainter *painter, const WkScene *scene, cairo_t *cr)
{
  return begin (painter->hands, scene,
                wk_canvas_for_shapes (cr, painter->glyphs, scene->spec.scale));
}

static void
paint_band (WkPaint *paint, const WkStrip *strip, const WkBand *band, int y)
{
  int first_visible = (int) (paint->canvas.clip.top / paint->canvas.scale) - y;

  for (guint level = wk_band_level_at (band, first_visible); level < band->n_shown; level++)
    {
      WkRect rect = wk_plot_rect (paint, y, wk_band_lane (band, level));

      if (rect.top >= paint->canvas.clip.bottom)
        break;
      rect.bottom -= paint->canvas.hairline;
      if (rect.bottom > paint->canvas.clip.top)
        lane_painters[band->style](paint, strip->trace,
                                   wk_trace_lane (strip->trace, band->track, level), rect);
    }
}

static void
paint_plot (WkPaint *paint, const WkStrip *strip, int y, WkRect rect)
{
  WkBands bands = wk_strip_bands (strip);

  if (wk_item_is_group (strip->item))
    {
      if (!strip->expanded)
        wk_paint_summary (paint, strip, rect);
      return;
    }

  wk_canvas_line (&paint->canvas, rect, paint->backdrop, NULL);
  for (guint i = 0; i < bands.count; i++)
    paint_band (paint, strip, &bands.at[i], y);
  if (strip->item->kind == WK_ITEM_CPU)
    wk_paint_absences (paint, strip->trace, strip->item->id, rect);
}

static void
paint_strip (WkPaint *paint, const WkStrip *strip, int y, WkRect pane)
{
  WkCanvas *canvas = &paint->canvas;
  WkRect plot = wk_plot_rect (paint, y, (WkBox){ 0, strip->height });
  WkRect whole = { 0, plot.top, plot.right, plot.bottom };

  wk_canvas_clip (canvas, wk_rect_intersect (whole, pane));
  wk_paint_header (paint, strip, y);
  wk_canvas_fill (canvas, (WkRect){ 0, whole.bottom - canvas->hairline, whole.right, whole.bottom },
                  wk_item_is_group (strip->item) ? paint->palette->border : paint->palette->grid);

  plot.bottom -= canvas->hairline;
  wk_canvas_clip (canvas, wk_rect_intersect (plot, pane));
  paint_plot (paint, strip, y, plot);
}

static WkRect
rows_of (const WkPaint *paint, int top, int bottom)
{
  int height = paint->scene->geometry.device_height;

  /* Rounding must not leave the last row of pixels to nobody. */
  return (WkRect){ 0, MIN (wk_px (paint, top), height), paint->right,
                   bottom >= paint->scene->spec.height ? height : wk_px (paint, bottom) };
}

/* Paints strips until none is left. */
static gpointer
paint_strips (gpointer data)
{
  Hand *hand = data;
  WkPaint *paint = &hand->paint;

  memset (paint->colors, 0, sizeof paint->colors);
  for (guint i = 0; i < WK_N_PANES; i++)
    {
      const WkPane *pane = &paint->scene->panes[i];
      guint first;
      guint end;

      wk_pane_visible (pane, &first, &end);
      for (guint index; (index = first + hand->painter->next_strip[i]++) < end;)
        {
          const WkStrip *strip = wk_area_strip (pane->area, index);

          paint_strip (paint, strip, pane->origin + strip->y,
                       rows_of (paint, pane->top, pane->bottom));
        }
    }
  return NULL;
}

static void
fill_rows (WkPaint *paint, int top, int bottom, WkColor color)
{
  wk_canvas_clip (&paint->canvas, rows_of (paint, top, bottom));
  wk_canvas_fill (&paint->canvas, paint->canvas.clip, color);
}

/* Returns where the strips that are in sight end. */
static int
bottom_of_strips (const WkPane *pane)
{
  const WkStrip *last;
  guint first;
  guint end;

  wk_pane_visible (pane, &first, &end);
  if (end <= first)
    return pane->top;
  last = wk_area_strip (pane->area, end - 1);
  return MAX (pane->top, pane->origin + last->y + last->height);
}

/* All that no strip covers. */
static void
paint_surroundings (WkPaint *paint)
{
  const WkScene *scene = paint->scene;
  const WkSceneGeometry *geometry = &scene->geometry;

  if (geometry->ruler_y > 0)
    wk_paint_overview (paint, rows_of (paint, 0, geometry->ruler_y));
  wk_paint_ruler (paint, rows_of (paint, geometry->ruler_y, geometry->pinned_y));
  for (const WkPane *pane = scene->panes; pane < scene->panes + WK_N_PANES; pane++)
    fill_rows (paint, bottom_of_strips (pane), pane->bottom, paint->palette->header);
  fill_rows (paint, scene->panes[WK_PANE_PINNED].bottom, scene->panes[WK_PANE_TRACKS].top,
             paint->palette->neutral);
  if (geometry->legend_y < scene->spec.height)
    wk_paint_legend (paint, rows_of (paint, geometry->legend_y, scene->spec.height));
}

static void
paint_scene (WkPainter *painter, const WkScene *scene, WkCanvas canvas, guint n_hands)
{
  const WkPane *tracks = &scene->panes[WK_PANE_TRACKS];
  WkPaint *own = &painter->hands[0].paint;
  WkColumns columns;

  reserve_scratch (painter, scene->geometry.device_width - scene->device_plot_x);
  columns = wk_columns_make (&scene->viewport, painter->view_edges);
  columns.max_blur = WK_MAX_BLUR;
  for (Hand *hand = painter->hands; hand < painter->hands + n_hands; hand++)
    {
      WkPaint *paint = begin (hand, scene, canvas);

      paint->columns = columns;
      paint->backdrop = painter->backdrop;
    }
  wk_paint_prepare_backdrop (own);
  for (guint i = 0; i < WK_N_PANES; i++)
    painter->next_strip[i] = 0;

  for (guint i = 1; i < n_hands; i++)
    wk_side_job_start (&painter->hands[i].job, paint_strips, &painter->hands[i]);
  paint_surroundings (own);
  paint_strips (painter->hands);
  for (guint i = 1; i < n_hands; i++)
    wk_side_job_wait (&painter->hands[i].job);

  if (scene->sticky != NULL)
    paint_strip (own, scene->sticky, scene->sticky_y, rows_of (own, tracks->top, tracks->bottom));
  wk_canvas_finish (&own->canvas);
}

void
wk_painter_paint (WkPainter *painter, const WkScene *scene, cairo_surface_t *surface)
{
  g_return_if_fail (cairo_image_surface_get_width (surface) == scene->geometry.device_width);
  g_return_if_fail (cairo_image_surface_get_height (surface) == scene->geometry.device_height);

  cairo_surface_flush (surface);
  paint_scene (painter, scene, wk_canvas_for_image (surface, painter->glyphs, scene->spec.scale),
               painter->n_hands);
  cairo_surface_mark_dirty (surface);
}

void
wk_painter_draw (WkPainter *painter, const WkScene *scene, cairo_t *cr)
{
  paint_scene (painter, scene, wk_canvas_for_shapes (cr, painter->glyphs, scene->spec.scale), 1);
}
