/* A note is a flag on the ruler, with its edges drawn down the tracks and a pip in the overview. */

#include "wk-overlay-private.h"

/* Logical pixels. */
#define FLAG_PADDING 5
#define NARROWEST_FLAG 7
#define WIDEST_FLAG 260
#define BAR_HEIGHT 3
#define PIP_WIDTH 5
#define PIP_HEIGHT 10

#define LONGEST_LABEL 200

typedef struct
{
  char text[LONGEST_LABEL];
} Label;

static Label
label_of (const WkPaint *paint, const WkMark *note)
{
  const WkTime duration = note->range.end - note->range.start;
  const char *end;
  Label label;

  if (note->label != NULL)
    g_strlcpy (label.text, note->label, sizeof label.text);
  else if (duration > 0)
    g_strlcpy (label.text, wk_time_exact (duration).text, sizeof label.text);
  else
    g_strlcpy (label.text, wk_ruler_time (wk_scene_trace (paint->scene), note->range.start).text,
               sizeof label.text);

  g_utf8_validate (label.text, -1, &end);
  label.text[end - label.text] = '\0';

  return label;
}

/* A flag begins at its note, and is cut short by the next. Those out of view are left empty. */
static void
place_flags (WkPaint *paint, const WkMark *marks, guint count, WkRect *flags)
{
  const WkRect ruler = wk_overlay_ruler_rect (paint);
  const int narrowest = wk_px (paint, NARROWEST_FLAG);
  const int padding = wk_px (paint, FLAG_PADDING);
  WkRect *last = NULL;

  for (guint i = 0; i < count; i++)
    {
      WkRect flag = wk_time_rect (paint, ruler, marks[i].range);
      int width;

      flags[i] = (WkRect){ 0 };
      if (!marks[i].kept || flag.right <= ruler.left || flag.left >= ruler.right)
        continue;

      flag.left = MAX (flag.left, ruler.left);
      /* Flags of one place stand side by side while they are near it. */
      if (last != NULL && flag.left < last->left + narrowest)
        {
          if (last->left > flag.left + 3 * narrowest)
            continue;
          flag.left = last->left + narrowest + paint->canvas.hairline;
        }
      if (last != NULL)
        last->right =
            MIN (last->right, MAX (flag.left - paint->canvas.hairline, last->left + narrowest));

      width =
          wk_canvas_text_width (&paint->canvas, WK_FONT_LABEL, label_of (paint, &marks[i]).text);
      flag.right = flag.left + MIN (width + 2 * padding, wk_px (paint, WIDEST_FLAG));
      flags[i] = flag;
      last = &flags[i];
    }

  /* The last one leans to the left rather than be cut off. */
  if (last != NULL && last->right > ruler.right)
    {
      int limit = ruler.left;

      for (const WkRect *flag = flags; flag < last; flag++)
        limit = MAX (limit, flag->right + paint->canvas.hairline);
      last->left = MIN (last->left, MAX (limit, last->left - (last->right - ruler.right)));
      last->right = ruler.right;
    }
}

static void
draw_pip (WkPaint *paint, const WkMark *note)
{
  const WkScene *scene = paint->scene;
  const int left = paint->left + wk_viewport_column (&scene->overview, note->range.start);
  const int right = paint->left + wk_viewport_column (&scene->overview, note->range.end) + 1;
  const int half = wk_px (paint, PIP_WIDTH) / 2;
  const int bottom = wk_px (paint, scene->geometry.ruler_y);

  wk_canvas_fill (&paint->canvas,
                  (WkRect){ left, bottom - wk_px (paint, BAR_HEIGHT), right, bottom }, note->color);
  wk_canvas_fill (
      &paint->canvas,
      (WkRect){ left - half, bottom - wk_px (paint, PIP_HEIGHT), left + half + 1, bottom },
      note->color);
}

static void
draw_span (WkPaint *paint, const WkMark *note)
{
  const WkRect ruler = wk_overlay_ruler_rect (paint);
  const guint amount = note->is_current ? 256 : WK_PERCENT (65);
  WkCanvas *canvas = &paint->canvas;
  WkRect span = wk_time_rect (paint, ruler, note->range);
  const int edges[] = { span.left, span.right - canvas->hairline };

  if (span.right <= ruler.left || span.left >= ruler.right)
    return;

  span.top = ruler.bottom;
  span.bottom = wk_px (paint, paint->scene->geometry.pinned_y);
  wk_canvas_fill (canvas, span, note->color);
  span.bottom = wk_overlay_plot_rect (paint).bottom;
  if (note->is_current)
    wk_canvas_tint (canvas, span, note->color, WK_PERCENT (8));
  for (guint i = 0; i < (edges[1] > edges[0] ? 2U : 1U); i++)
    wk_canvas_tint (canvas,
                    (WkRect){ edges[i], span.top, edges[i] + canvas->hairline, span.bottom },
                    note->color, amount);
}

static void
draw_flag (WkPaint *paint, const WkMark *note, WkRect flag)
{
  const WkColor ink = wk_color_ink (note->color);
  const int padding = wk_px (paint, FLAG_PADDING);
  const WkRectSink *sink = g_steal_pointer (&paint->canvas.sink);

  /* Past the sink, so that it lies over the text of the flag before. */
  wk_canvas_fill (&paint->canvas, flag, note->color);
  paint->canvas.sink = sink;
  wk_canvas_text (&paint->canvas,
                  (WkRect){ flag.left + padding, flag.top, flag.right - padding, flag.bottom },
                  WK_ALIGN_LEFT, WK_FONT_LABEL, ink, label_of (paint, note).text);
}

/* Of many notes in one place, one is drawn. */
static gboolean
adds_to_picture (const WkViewport *viewport, const WkMark *marks, guint index)
{
  const WkMark *mark = &marks[index];

  return mark->kept && (index == 0 || mark->is_current || !mark[-1].kept ||
                        wk_viewport_column (viewport, mark->range.start) !=
                            wk_viewport_column (viewport, mark[-1].range.start) ||
                        wk_viewport_column (viewport, mark->range.end) !=
                            wk_viewport_column (viewport, mark[-1].range.end));
}

void
wk_overlay_draw_notes (WkPaint *paint, const WkOverlay *overlay, WkRect *flags)
{
  const int ruler_y = wk_px (paint, paint->scene->geometry.ruler_y);

  place_flags (paint, overlay->marks, overlay->n_marks, flags);
  wk_canvas_clip (&paint->canvas, (WkRect){ paint->left, 0, paint->right, ruler_y });
  for (guint i = 0; i < overlay->n_marks; i++)
    if (adds_to_picture (&paint->scene->overview, overlay->marks, i))
      draw_pip (paint, &overlay->marks[i]);

  wk_canvas_clip (&paint->canvas, wk_overlay_plot_rect (paint));
  for (guint i = 0; i < overlay->n_marks; i++)
    if (!wk_rect_is_empty (flags[i]))
      wk_paint_ruler_erase_labels (paint, flags[i]);
  for (guint i = 0; i < overlay->n_marks; i++)
    if (adds_to_picture (&paint->scene->viewport, overlay->marks, i))
      draw_span (paint, &overlay->marks[i]);
}

void
wk_overlay_draw_flags (WkPaint *paint, const WkOverlay *overlay, const WkRect *flags)
{
  wk_canvas_clip (&paint->canvas, wk_overlay_ruler_rect (paint));
  for (guint i = 0; i < overlay->n_marks; i++)
    if (!wk_rect_is_empty (flags[i]))
      draw_flag (paint, &overlay->marks[i], flags[i]);
}

gboolean
wk_overlay_has_note (const WkOverlay *overlay, WkRange range)
{
  for (guint i = 0; i < overlay->n_marks; i++)
    if (overlay->marks[i].kept && overlay->marks[i].range.start == range.start &&
        overlay->marks[i].range.end == range.end)
      return TRUE;
  return FALSE;
}
