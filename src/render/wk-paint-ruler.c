/* The ruler, and the grid that goes with it. Times are counted from the start of the trace. */

#include "wk-paint.h"

#include <glib/gi18n.h>

/* Logical pixels. */
#define MIN_TICK_SPACING 110
#define MINOR_TICK_HEIGHT 4
#define CORNER_MARGIN 8
#define CORNER_GAP 6

typedef struct
{
  WkTime first; /* at or before the left edge */
  WkTime step;
  int parts; /* between two ticks */
} Ticks;

WkTimeText
wk_ruler_time (const WkTrace *trace, WkTime time)
{
  WkTime offset = time - trace->summary->bounds.start;
  WkTimeText text;

  g_snprintf (text.text, sizeof text.text, "%s%s", offset < 0 ? "−" : "+",
              wk_time_exact (ABS (offset)).text);
  return text;
}

WkTimeText
wk_ruler_label (const WkScene *scene, WkTime time, WkTime step)
{
  static const char *const unit_names[] = { "s", "ms", "µs", "ns" };
  const WkTime zero = wk_scene_trace (scene)->summary->bounds.start;
  const WkTime offset = ABS (time - zero);
  const char *const *name = unit_names;
  WkTime unit = WK_SEC;
  WkTimeText text = { "0" };
  int decimals = 0;

  for (; unit > 1 && unit > scene->spec.view.end - zero; unit /= 1000)
    name++;
  if (offset == 0)
    return text;

  WkTime last_digit = unit;
  for (; step % last_digit != 0; last_digit /= 10)
    decimals++;
  /* With no decimals the fraction is 0, which at a precision of 0 prints as nothing. */
  g_snprintf (text.text, sizeof text.text, "%s%" G_GINT64_FORMAT "%s%.*d %s",
              time < zero ? "−" : "+", offset / unit, decimals > 0 ? "." : "", decimals,
              (int) (offset % unit / last_digit), *name);
  return text;
}

static Ticks
choose_ticks (const WkPaint *paint)
{
  static const struct
  {
    int multiple;
    int parts;
  } steps[] = { { 1, 5 }, { 2, 4 }, { 5, 5 } };
  const WkScene *scene = paint->scene;
  const WkTime zero = wk_scene_trace (scene)->summary->bounds.start;
  const WkTime offset = scene->viewport.range.start - zero;
  double least = (double) (scene->spec.view.end - scene->spec.view.start) * MIN_TICK_SPACING /
                 MAX (scene->geometry.plot_width, MIN_TICK_SPACING);
  WkTime power = 1;
  guint i = 0;

  while ((double) (power * steps[i].multiple) < least && power < WK_TIME_MAX / 50)
    if (++i == G_N_ELEMENTS (steps))
      {
        i = 0;
        power *= 10;
      }

  WkTime step = power * steps[i].multiple;
  return (Ticks){ zero + (offset / step - (offset < 0)) * step, step,
                  step % steps[i].parts == 0 ? steps[i].parts : 1 };
}

static void
shade (WkPaint *paint, int from, int to, WkColor color)
{
  for (int x = MAX (from, 0); x < MIN (to, paint->width); x++)
    paint->backdrop[x] = color;
}

void
wk_paint_prepare_backdrop (WkPaint *paint)
{
  const WkViewport *viewport = &paint->scene->viewport;
  const WkTrace *trace = wk_scene_trace (paint->scene);
  Ticks ticks = choose_ticks (paint);
  int shaded = 0;

  shade (paint, 0, paint->width, paint->palette->background);
  for (WkTime time = ticks.first; time < viewport->range.end; time += ticks.step)
    {
      int x = wk_viewport_column (viewport, time);

      shade (paint, x, x + paint->canvas.hairline, paint->palette->grid);
    }

  for (guint i = 0; i < trace->n_gaps && trace->gaps[i].range.start < viewport->range.end; i++)
    {
      int end = wk_viewport_column (viewport, trace->gaps[i].range.end) + 1;

      shade (paint, MAX (shaded, wk_viewport_column (viewport, trace->gaps[i].range.start)), end,
             paint->palette->gap);
      shaded = MAX (shaded, end);
    }
}

/* Returns where the label of the tick at @time goes, which is nowhere if it would not be whole:
 * without its start or its end, a time would read as another. */
static WkRect
place_label (WkPaint *paint, WkRect ruler, WkTime time, WkTime step, WkTimeText *label)
{
  const WkViewport *viewport = &paint->scene->viewport;
  int x = paint->left + wk_viewport_column (viewport, time);
  int next_x = paint->left + wk_viewport_column (viewport, time + step);
  WkRect box = { x + wk_px (paint, 5), ruler.top, 0, ruler.bottom - wk_px (paint, 2) };

  *label = wk_ruler_label (paint->scene, time, step);
  box.right = box.left + wk_canvas_text_width (&paint->canvas, WK_FONT_LABEL, label->text);
  return x >= ruler.left && box.right <= MIN (next_x, ruler.right) ? box : (WkRect){ 0 };
}

void
wk_paint_ruler_erase_labels (WkPaint *paint, WkRect rect)
{
  const WkRect ruler = { paint->left, rect.top, paint->right, rect.bottom };
  Ticks ticks = choose_ticks (paint);

  for (WkTime time = ticks.first; time < paint->scene->viewport.range.end; time += ticks.step)
    {
      WkTimeText label;
      WkRect box = place_label (paint, ruler, time, ticks.step, &label);

      if (!wk_rect_is_empty (wk_rect_intersect (box, rect)))
        wk_canvas_fill (&paint->canvas, box, paint->palette->header);
    }
}

static void
paint_ticks (WkPaint *paint, WkRect rect)
{
  const WkViewport *viewport = &paint->scene->viewport;
  const int hairline = paint->canvas.hairline;
  Ticks ticks = choose_ticks (paint);

  for (WkTime time = ticks.first; time < viewport->range.end; time += ticks.step)
    {
      int x = paint->left + wk_viewport_column (viewport, time);
      WkTimeText label;
      WkRect box = place_label (paint, rect, time, ticks.step, &label);

      wk_canvas_fill (&paint->canvas, (WkRect){ x, rect.top, x + hairline, rect.bottom },
                      paint->palette->neutral);
      if (!wk_rect_is_empty (box))
        wk_canvas_text (&paint->canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, paint->palette->dim_text,
                        label.text);

      for (int part = 1; part < ticks.parts; part++)
        {
          x = paint->left + wk_viewport_column (viewport, time + ticks.step / ticks.parts * part);
          wk_canvas_fill (&paint->canvas,
                          (WkRect){ x, rect.bottom - wk_px (paint, MINOR_TICK_HEIGHT), x + hairline,
                                    rect.bottom },
                          paint->palette->border);
        }
    }
}

void
wk_paint_corner (WkPaint *paint, WkRect rect, const char *title, WkRange range)
{
  const WkPalette *palette = paint->palette;
  WkCanvas *canvas = &paint->canvas;
  const WkRect corner = { 0, rect.top, paint->left - canvas->hairline,
                          rect.bottom - canvas->hairline };
  WkRect box = { wk_px (paint, CORNER_MARGIN), corner.top,
                 paint->left - wk_px (paint, CORNER_MARGIN), corner.bottom };

  wk_canvas_clip (canvas, rect);
  wk_canvas_fill (canvas, rect, palette->border);
  wk_canvas_fill (canvas, corner, palette->header);
  box.right -= wk_canvas_text (canvas, box, WK_ALIGN_RIGHT, WK_FONT_LABEL, palette->dim_text,
                               wk_time_brief (range.end - range.start).text) +
               wk_px (paint, CORNER_GAP);
  wk_canvas_text (canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, palette->dim_text, title);
}

void
wk_paint_ruler (WkPaint *paint, WkRect rect)
{
  const WkRect plot = { paint->left, rect.top, rect.right, rect.bottom - paint->canvas.hairline };

  wk_paint_corner (paint, rect, _("In view"), paint->scene->spec.view);
  wk_canvas_clip (&paint->canvas, plot);
  wk_canvas_fill (&paint->canvas, plot, paint->palette->header);
  paint_ticks (paint, plot);
}
