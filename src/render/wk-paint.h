/* What one thread paints a frame's parts with. Other threads paint other strips meanwhile, so a
 * painter writes only within its clip and to its scratch. Coordinates are device pixels unless
 * said. */

#pragma once

#include "wk-canvas.h"
#include "wk-painter.h"
#include "wk-scene-private.h"
#include "wk-sweep.h"

#define WK_N_REMEMBERED_COLORS 1024

typedef struct
{
  WkCanvas canvas;
  const WkScene *scene;
  const WkPalette *palette;
  int left; /* of the plot */
  int right;
  int width;
  WkColumns columns;

  /* Each has one for each column of the plot. */
  WkColor *backdrop; /* all threads': the grid behind tracks, and shading where data is missing */
  WkColor *line;     /* the rest is any painter's scratch */
  WkBar *bars;
  float *busy;
  WkWinner *winners;
  WkSpan *spans;
  WkShares *shares;
  WkExtremes *extremes;
  WkTime *edges;

  /* Hashing a name for each column would take longer than the painting. */
  struct
  {
    guint64 key;
    WkColor color;
  } colors[WK_N_REMEMBERED_COLORS];
} WkPaint;

/* For the overlay: sets only the fields above .columns. */
WkPaint *wk_painter_begin_shapes (WkPainter *painter, const WkScene *scene, cairo_t *cr);

static inline int
wk_px (const WkPaint *paint, double logical)
{
  return wk_scene_to_device (paint->scene, logical);
}

/* The whole plot's width, at @box of something whose top is at the logical @y. */
static inline WkRect
wk_plot_rect (const WkPaint *paint, int y, WkBox box)
{
  return (WkRect){ paint->left, wk_px (paint, y + box.y), paint->right,
                   wk_px (paint, y + box.y + box.height) };
}

/* The part of @rect that @range touches. */
static inline WkRect
wk_time_rect (const WkPaint *paint, WkRect rect, WkRange range)
{
  rect.left = paint->left + wk_viewport_column (&paint->scene->viewport, range.start);
  rect.right = paint->left + wk_viewport_column (&paint->scene->viewport, range.end) + 1;
  return rect;
}

/* The part of @rect where @span's label goes. */
static inline WkRect
wk_label_rect (const WkPaint *paint, WkRect rect, const WkSpan *span)
{
  rect.left = paint->left + MAX (span->left, 0) + wk_px (paint, 3);
  rect.right = paint->left + MIN (span->right, paint->width) - wk_px (paint, 3);
  return rect;
}

/* Fades a colour that a search did not find. */
static inline WkColor
wk_dim (const WkPaint *paint, WkColor color)
{
  return wk_color_mix (color, paint->palette->background, WK_PERCENT (68));
}

/* Paints one lane of a band into @rect, which has the backdrop already. */
typedef void (*WkLanePainter) (WkPaint *paint,
                               const WkTrace *trace,
                               const WkLane *lane,
                               WkRect rect);

void wk_paint_tasks (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);
void wk_paint_slices (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);
void wk_paint_frames (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);
void wk_paint_states (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);
void wk_paint_counter (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);
void wk_paint_frequency (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect);

/* Hatches the spans in which @cpu was offline or its events were lost. */
void wk_paint_absences (WkPaint *paint, const WkTrace *trace, guint cpu, WkRect rect);

/* The load and the late frames of a collapsed group, and of the whole trace. */
void wk_paint_summary (WkPaint *paint, const WkStrip *strip, WkRect rect);
void wk_paint_overview (WkPaint *paint, WkRect rect);

void wk_paint_legend (WkPaint *paint, WkRect rect);

/* The first fills in the backdrop. */
void wk_paint_prepare_backdrop (WkPaint *paint);
void wk_paint_ruler (WkPaint *paint, WkRect rect);

/* Fills @rect, the overview's or the ruler's, and writes @title and how long @range is in the part
 * above the headers. */
void wk_paint_corner (WkPaint *paint, WkRect rect, const char *title, WkRange range);

/* Paints over each label that @rect touches, so that no part of one shows beside a tag. */
void wk_paint_ruler_erase_labels (WkPaint *paint, WkRect rect);

/* @y is the logical top of @strip. */
void wk_paint_header (WkPaint *paint, const WkStrip *strip, int y);
void wk_paint_pin (WkPaint *paint, const WkStrip *strip, int y, WkColor color);

/* Returns @time as one of a series that is @step apart. All in @scene's view have the same unit and
 * number of decimals: "+0.50 s", "+0.75 s", "+1.00 s". */
WkTimeText wk_ruler_label (const WkScene *scene, WkTime time, WkTime step);

/* Returns @time from the start of the trace, with all its digits: "+1.25 s". */
WkTimeText wk_ruler_time (const WkTrace *trace, WkTime time);
