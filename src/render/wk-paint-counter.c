/* Counters, as steps. Each column is filled up to its least value and inked from there to its
 * greatest, so a spike of one sample is as tall at any zoom. The scale is the whole track's, so it
 * holds still while the view moves. */

#include "wk-paint.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-labels.h"
#include "wk-lookup.h"

/* Logical pixels. */
#define MIN_LABELLED_WIDTH 44
#define MIN_LABELLED_HEIGHT 20
#define LABEL_HEIGHT 14

#define IDLE_STATE_AWAKE (-1)

typedef struct
{
  WkRect rect;
  WkExtremes range;
  double gain; /* pixels for each unit */
  int thickness;
} Scale;

static Scale
make_scale (const WkPaint *paint, WkRect rect, WkExtremes range)
{
  Scale scale = { rect, range, 0, paint->canvas.hairline };

  /* Halves, since the difference of two finite values may not be finite. */
  if (range.max > range.min)
    scale.gain = (rect.bottom - rect.top - scale.thickness) / (range.max / 2 - range.min / 2) / 2;
  return scale;
}

/* Returns the top of the line that stands for @value. */
static inline int
y_of (const Scale *scale, double value)
{
  int span = scale->rect.bottom - scale->rect.top - scale->thickness;
  double height = (value - scale->range.min) * scale->gain + 0.5;

  return scale->rect.top + span - (height > 0 ? (int) MIN (height, span) : 0);
}

/* Sets the bars to the line of the extremes. */
static void
trace_extremes (WkPaint *paint, const Scale *scale, WkColor color)
{
  /* Copies, which a store to a bar cannot change. */
  const Scale own = *scale;
  const int width = paint->width;
  const WkExtremes *extremes = paint->extremes;
  WkBar *bars = paint->bars;
  WkBar bar = { 0 };

  for (int x = 0; x < width; x++)
    {
      if (x == 0 || extremes[x].min != extremes[x - 1].min ||
          extremes[x].max != extremes[x - 1].max)
        bar = extremes[x].min > extremes[x].max
                  ? (WkBar){ 0 }
                  : (WkBar){ y_of (&own, extremes[x].max),
                             y_of (&own, extremes[x].min) + own.thickness, color };
      bars[x] = bar;
    }
}

/* Turns the line in the bars into the area between it and @zero. */
static void
turn_into_area (WkPaint *paint, int zero)
{
  WkColor ink = 0;
  WkColor wash = 0;

  for (WkBar *bar = paint->bars; bar < paint->bars + paint->width; bar++)
    {
      if (bar->color == 0)
        continue;
      if (bar->color != ink)
        {
          ink = bar->color;
          wash = wk_color_mix (paint->palette->background, ink, WK_PERCENT (38));
        }
      *bar = bar->bottom <= zero ? (WkBar){ bar->bottom, zero, wash }
                                 : (WkBar){ zero, bar->top, wash };
    }
}

static void
paint_graph (WkPaint *paint, const Scale *scale, double baseline)
{
  wk_canvas_bars (&paint->canvas, paint->left, paint->bars, paint->width);
  turn_into_area (paint, y_of (scale, baseline) + scale->thickness);
  wk_canvas_bars (&paint->canvas, paint->left, paint->bars, paint->width);
}

static gboolean
is_labelled (const WkPaint *paint, WkRect rect)
{
  return rect.bottom - rect.top >= wk_px (paint, MIN_LABELLED_HEIGHT);
}

/* Returns its right edge. */
static int
label_scale (WkPaint *paint, const WkTrace *trace, WkTrackId track, const Scale *scale)
{
  g_autofree char *min = wk_value_label (trace, track, scale->range.min);
  g_autofree char *max = wk_value_label (trace, track, scale->range.max);
  g_autofree char *text = g_strjoin (" – ", min, max, NULL);
  const char *shown = scale->range.min == 0 ? max : text;
  int padding = wk_px (paint, 3);
  WkRect box = scale->rect;

  box.right = box.left + wk_canvas_text_width (&paint->canvas, WK_FONT_SMALL, shown) + 2 * padding;
  box.bottom = box.top + wk_px (paint, LABEL_HEIGHT - 2);
  wk_canvas_tint (&paint->canvas, box, paint->palette->background, WK_PERCENT (80));
  wk_canvas_text (&paint->canvas, box, WK_ALIGN_CENTRE, WK_FONT_SMALL, paint->palette->dim_text,
                  shown);
  return box.right;
}

/* Writes each long step's value, on the side of its line that has room. */
static void
label_values (
    WkPaint *paint, const WkTrace *trace, WkTrackId track, const Scale *scale, guint n_spans)
{
  const int height = wk_px (paint, LABEL_HEIGHT - 2);
  const int taken = label_scale (paint, trace, track, scale);

  for (const WkSpan *span = paint->spans; span < paint->spans + n_spans; span++)
    {
      double value = wk_row_value (&trace->data[span->row]);
      g_autofree char *text = wk_value_label (trace, track, value);
      WkRect box = wk_label_rect (paint, scale->rect, span);
      int y = y_of (scale, value);

      box.left = MAX (box.left, taken);
      box.top = y + scale->thickness + height <= box.bottom ? y + scale->thickness : y - height;
      box.bottom = box.top + height;
      if (value != 0 &&
          wk_canvas_text_width (&paint->canvas, WK_FONT_SMALL, text) <= box.right - box.left)
        wk_canvas_text (&paint->canvas, box, WK_ALIGN_CENTRE, WK_FONT_SMALL,
                        paint->palette->dim_text, text);
    }
}

static WkColor
dim_for_search (const WkPaint *paint, WkColor color)
{
  return paint->scene->spec.search != NULL ? wk_dim (paint, color) : color;
}

void
wk_paint_counter (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect)
{
  const WkTrack *track = &trace->tracks[lane->track];
  const double baseline = track->type == WK_TRACK_CPU_IDLE ? IDLE_STATE_AWAKE : 0;
  WkSpanSweep sweep = { .min_width = wk_px (paint, MIN_LABELLED_WIDTH), .spans = paint->spans };
  WkColor color = wk_palette_name (paint->palette, wk_trace_string (trace, track->name));

  if (!wk_sweep_values (&paint->columns, trace, lane, paint->extremes, &sweep))
    return;

  WkExtremes range = wk_lane_extremes (trace, lane);
  range = (WkExtremes){ MIN (range.min, baseline), MAX (range.max, baseline) };

  Scale scale = make_scale (paint, rect, range);
  color = track->name == 0 ? paint->palette->load
                           : wk_color_mix (color, paint->palette->text, WK_PERCENT (14));
  trace_extremes (paint, &scale, dim_for_search (paint, color));
  paint_graph (paint, &scale, baseline);
  if (is_labelled (paint, rect))
    label_values (paint, trace, lane->track, &scale, sweep.n_spans);
}

/* Greys the bars of the columns that @cpu spent wholly in idle states. */
static void
grey_when_idle (WkPaint *paint, const WkTrace *trace, guint cpu)
{
  WkColor grey = dim_for_search (paint, paint->palette->neutral);

  if (!wk_sweep_values (&paint->columns, trace, wk_cpu_lane (trace, cpu, WK_TRACK_CPU_IDLE),
                        paint->extremes, NULL))
    return;
  for (int x = 0; x < paint->width; x++)
    if (paint->bars[x].color != 0 && paint->extremes[x].min > IDLE_STATE_AWAKE &&
        paint->extremes[x].min <= paint->extremes[x].max)
      paint->bars[x].color = grey;
}

/* The maximum is a solid line and the minimum a dotted one. */
static void
paint_limit (WkPaint *paint, const WkTrace *trace, guint cpu, WkTrackType type, const Scale *scale)
{
  const WkLane *lane = wk_trace_lane (trace, wk_trace_limit_track (trace, cpu, type), 0);
  const int dot = MAX (wk_px (paint, 2), 1);
  const gboolean is_cramped = !is_labelled (paint, scale->rect);

  if (!wk_sweep_values (&paint->columns, trace, lane, paint->extremes, NULL))
    return;

  trace_extremes (paint, scale, dim_for_search (paint, paint->palette->limit));
  for (int x = 0, phase = 0; x < paint->width; x++, phase = phase + 1 < 2 * dot ? phase + 1 : 0)
    {
      WkBar *bar = &paint->bars[x];
      gboolean level = bar->bottom - bar->top == scale->thickness;

      /* Where there is little room, a maximum that limits nothing is left out. */
      if (level && (type == WK_TRACK_CPU_MIN_LIMIT ? phase >= dot
                                                   : bar->top == scale->rect.top && is_cramped))
        *bar = (WkBar){ 0 };
    }
  wk_canvas_bars (&paint->canvas, paint->left, paint->bars, paint->width);
}

void
wk_paint_frequency (WkPaint *paint, const WkTrace *trace, const WkLane *lane, WkRect rect)
{
  const guint cpu = trace->tracks[lane->track].owner;
  double top = MAX ((double) trace->cpus[cpu].max_frequency, wk_lane_extremes (trace, lane).max);
  Scale scale = make_scale (paint, rect, (WkExtremes){ 0, top });
  WkSpanSweep sweep = { .min_width = wk_px (paint, MIN_LABELLED_WIDTH), .spans = paint->spans };

  if (wk_sweep_values (&paint->columns, trace, lane, paint->extremes, &sweep))
    {
      trace_extremes (paint, &scale, dim_for_search (paint, paint->palette->frequency));
      grey_when_idle (paint, trace, cpu);
      paint_graph (paint, &scale, 0);
    }
  paint_limit (paint, trace, cpu, WK_TRACK_CPU_MIN_LIMIT, &scale);
  paint_limit (paint, trace, cpu, WK_TRACK_CPU_MAX_LIMIT, &scale);
  if (is_labelled (paint, rect))
    label_values (paint, trace, lane->track, &scale, sweep.n_spans);
}

static void
paint_absence (WkPaint *paint, WkRect rect, const char *label)
{
  rect.left = MAX (rect.left, paint->left);
  rect.right = MIN (rect.right, paint->right);
  wk_canvas_fill (&paint->canvas, rect, paint->palette->gap);
  wk_canvas_hatch (&paint->canvas, rect,
                   wk_color_mix (paint->palette->gap, paint->palette->neutral, WK_PERCENT (40)));
  if (rect.right - rect.left >= wk_px (paint, MIN_LABELLED_WIDTH))
    wk_canvas_text (&paint->canvas, rect, WK_ALIGN_CENTRE, WK_FONT_LABEL, paint->palette->text,
                    label);
}

static void
paint_offline (WkPaint *paint, const WkTrace *trace, guint cpu, WkRect rect)
{
  if (!wk_sweep_values (&paint->columns, trace, wk_cpu_lane (trace, cpu, WK_TRACK_CPU_ONLINE),
                        paint->extremes, NULL))
    return;

  for (int x = 0; x < paint->width; x++)
    {
      int first = x;

      while (x < paint->width && paint->extremes[x].min == 0)
        x++;
      if (x > first)
        paint_absence (paint,
                       (WkRect){ paint->left + first, rect.top, paint->left + x, rect.bottom },
                       C_ ("CPU", "Offline"));
    }
}

void
wk_paint_absences (WkPaint *paint, const WkTrace *trace, guint cpu, WkRect rect)
{
  WkRange view = paint->scene->viewport.range;
  int painted = G_MININT;

  paint_offline (paint, trace, cpu, rect);
  for (const WkGap *gap = trace->gaps; gap < trace->gaps + trace->n_gaps; gap++)
    {
      if (gap->range.start >= view.end)
        break;
      if (gap->cpu != cpu || gap->range.end < view.start)
        continue;

      WkRect span = wk_time_rect (paint, rect, gap->range);
      if (span.right > painted)
        paint_absence (paint, span, _("No data"));
      painted = MAX (painted, span.right);
    }
}
