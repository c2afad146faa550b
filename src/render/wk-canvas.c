#include "wk-canvas.h"

#include <string.h>

#include "wk-glyphs.h"
#include "wk-quad.h"

/* In hairlines. */
#define HATCH_PERIOD 8
#define HATCH_WIDTH 2

/* From this width on, rows are copied, since memcpy () has the processor's widest stores. */
#define LEAST_COPIED 48

/* Bars that are drawn together. */
#define BLOCK_QUADS 2
#define BLOCK (BLOCK_QUADS * WK_QUAD)

static WkCanvas
make_canvas (WkGlyphs *glyphs, double scale)
{
  wk_glyphs_set_scale (glyphs, scale);
  return (WkCanvas){ .glyphs = glyphs, .scale = scale, .hairline = MAX (1, (int) scale) };
}

WkCanvas
wk_canvas_for_image (cairo_surface_t *surface, WkGlyphs *glyphs, double scale)
{
  WkCanvas canvas = make_canvas (glyphs, scale);

  canvas.pixels = (WkColor *) cairo_image_surface_get_data (surface);
  canvas.stride = (gsize) cairo_image_surface_get_stride (surface) / sizeof (WkColor);
  return canvas;
}

WkCanvas
wk_canvas_for_shapes (cairo_t *cr, WkGlyphs *glyphs, double scale)
{
  WkCanvas canvas = make_canvas (glyphs, scale);

  /* The inner state holds the clip, and is thrown away for each new one. */
  canvas.cr = cr;
  cairo_save (cr);
  cairo_scale (cr, 1 / scale, 1 / scale);
  cairo_save (cr);
  return canvas;
}

void
wk_canvas_finish (WkCanvas *canvas)
{
  if (canvas->cr == NULL)
    return;
  cairo_restore (canvas->cr);
  cairo_restore (canvas->cr);
}

static void
add_rectangle (cairo_t *cr, WkRect rect)
{
  cairo_rectangle (cr, rect.left, rect.top, MAX (0, rect.right - rect.left),
                   MAX (0, rect.bottom - rect.top));
}

void
wk_canvas_clip (WkCanvas *canvas, WkRect clip)
{
  canvas->clip = clip;
  if (canvas->cr == NULL)
    return;
  cairo_restore (canvas->cr);
  cairo_save (canvas->cr);
  add_rectangle (canvas->cr, clip);
  cairo_clip (canvas->cr);
}

void
wk_canvas_set_source (WkCanvas *canvas, WkColor color, double alpha)
{
  cairo_set_source_rgba (canvas->cr, ((color >> 16) & 0xff) / 255.0, ((color >> 8) & 0xff) / 255.0,
                         (color & 0xff) / 255.0, alpha);
}

static void
fill_shape (WkCanvas *canvas, WkRect rect, WkColor color, double alpha)
{
  if (canvas->sink != NULL)
    {
      canvas->sink->fill (rect, color, alpha, canvas->sink->user_data);
      return;
    }
  wk_canvas_set_source (canvas, color, alpha);
  add_rectangle (canvas->cr, rect);
  cairo_fill (canvas->cr);
}

static inline WkColor *
pixel_at (const WkCanvas *canvas, int x, int y)
{
  return canvas->pixels + (gsize) y * canvas->stride + x;
}

static inline void
fill_pixels (const WkCanvas *canvas, WkRect rect, WkColor color)
{
  WkColor *row = pixel_at (canvas, rect.left, rect.top);
  const WkColor four[4] = { color, color, color, color };
  const int width = rect.right - rect.left;
  const gsize stride = canvas->stride;

  /* The last store of a row may overlap the one before, which spares a loop for the rest. */
  if (width >= 4)
    for (int y = rect.top; y < rect.bottom; y++, row += stride)
      {
        for (int x = 0; x < width - 4; x += 4)
          memcpy (row + x, four, sizeof four);
        memcpy (row + width - 4, four, sizeof four);
      }
  else if (width > 1)
    for (int y = rect.top; y < rect.bottom; y++, row += stride)
      row[0] = row[1] = row[width - 1] = color;
  else
    for (int y = rect.top; y < rect.bottom; y++, row += stride)
      row[0] = color;
}

void
wk_canvas_fill (WkCanvas *canvas, WkRect rect, WkColor color)
{
  rect = wk_rect_intersect (rect, canvas->clip);
  if (wk_rect_is_empty (rect))
    return;
  if (canvas->cr != NULL)
    fill_shape (canvas, rect, color, 1);
  else if (rect.right - rect.left >= LEAST_COPIED)
    {
      fill_pixels (canvas, (WkRect){ rect.left, rect.top, rect.right, rect.top + 1 }, color);
      for (int y = rect.top + 1; y < rect.bottom; y++)
        memcpy (pixel_at (canvas, rect.left, y), pixel_at (canvas, rect.left, rect.top),
                (rect.right - rect.left) * sizeof (WkColor));
    }
  else
    fill_pixels (canvas, rect, color);
}

void
wk_canvas_tint (WkCanvas *canvas, WkRect rect, WkColor color, guint amount)
{
  rect = wk_rect_intersect (rect, canvas->clip);
  if (wk_rect_is_empty (rect))
    return;
  if (canvas->cr != NULL)
    {
      fill_shape (canvas, rect, color, amount / 256.0);
      return;
    }

  for (int y = rect.top; y < rect.bottom; y++)
    {
      WkColor *row = pixel_at (canvas, 0, y);
      int x = rect.left;

      for (; x + WK_QUAD <= rect.right; x += WK_QUAD)
        wk_quad_store (
            row + x, wk_quad_mix (wk_quad_load (row + x), wk_quad_of (color), wk_quad_of (amount)));
      for (; x < rect.right; x++)
        row[x] = wk_color_mix (row[x], color, amount);
    }
}

static void
hatch_shape (WkCanvas *canvas, WkRect rect, WkColor color)
{
  const int period = HATCH_PERIOD * canvas->hairline;
  const int width = HATCH_WIDTH * canvas->hairline;
  const int height = rect.bottom - rect.top;
  cairo_t *cr = canvas->cr;

  cairo_save (cr);
  add_rectangle (cr, rect);
  cairo_clip (cr);
  for (int x = rect.left - (rect.left + rect.top) % period; x < rect.right + height; x += period)
    {
      cairo_move_to (cr, x, rect.top);
      cairo_rel_line_to (cr, width, 0);
      cairo_rel_line_to (cr, -height, height);
      cairo_rel_line_to (cr, -width, 0);
    }
  wk_canvas_set_source (canvas, color, 1);
  cairo_fill (cr);
  cairo_restore (cr);
}

void
wk_canvas_hatch (WkCanvas *canvas, WkRect rect, WkColor color)
{
  const int period = HATCH_PERIOD * canvas->hairline;
  const int width = HATCH_WIDTH * canvas->hairline;

  rect = wk_rect_intersect (rect, canvas->clip);
  if (wk_rect_is_empty (rect))
    return;
  if (canvas->cr != NULL)
    {
      hatch_shape (canvas, rect, color);
      return;
    }

  for (int y = rect.top; y < rect.bottom; y++)
    {
      WkColor *row = pixel_at (canvas, 0, y);

      for (int start = rect.left - (rect.left + y) % period; start < rect.right; start += period)
        for (int x = MAX (start, rect.left); x < MIN (start + width, rect.right); x++)
          row[x] = color;
    }
}

void
wk_canvas_line (WkCanvas *canvas, WkRect rect, const WkColor *line, const WkColor *under)
{
  WkRect shown = wk_rect_intersect (rect, canvas->clip);
  const int width = shown.right - shown.left;

  if (wk_rect_is_empty (shown))
    return;
  line += shown.left - rect.left;
  if (canvas->cr == NULL)
    {
      for (int y = shown.top; y < shown.bottom; y++)
        memcpy (pixel_at (canvas, shown.left, y), line, (gsize) width * sizeof *line);
      return;
    }

  for (int first = 0, end = 0; first < width; first = end)
    {
      gboolean changes = under == NULL;

      for (; end < width && line[end] == line[first]; end++)
        changes = changes || line[end] != under[shown.left - rect.left + end];
      if (changes)
        fill_shape (canvas,
                    (WkRect){ shown.left + first, shown.top, shown.left + end, shown.bottom },
                    line[first], 1);
    }
}

/* Zoomed out, each bar has a height of its own, and a loop down each would be mispredicted. This
 * draws a block of them, which lies within the clip's width, a row at a time. */
static void
draw_block (const WkCanvas *canvas, int left, const WkBar *bars)
{
  typedef gint32 Rows __attribute__ ((vector_size (sizeof (WkQuad))));
  Rows tops[BLOCK_QUADS];
  Rows bottoms[BLOCK_QUADS];
  WkQuad colors[BLOCK_QUADS];
  int top = G_MAXINT;
  int bottom = 0;

  for (int i = 0; i < BLOCK; i++)
    {
      top = MIN (top, bars[i].top < bars[i].bottom ? bars[i].top : G_MAXINT);
      bottom = MAX (bottom, bars[i].bottom);
    }
  for (gsize i = 0; i < BLOCK_QUADS; i++)
    {
      const WkBar *four = bars + i * WK_QUAD;

      tops[i] = (Rows){ four[0].top, four[1].top, four[2].top, four[3].top };
      bottoms[i] = (Rows){ four[0].bottom, four[1].bottom, four[2].bottom, four[3].bottom };
      colors[i] = (WkQuad){ four[0].color, four[1].color, four[2].color, four[3].color };
    }

  bottom = MIN (bottom, canvas->clip.bottom);
  for (int y = MAX (top, canvas->clip.top); y < bottom; y++)
    {
      WkColor *pixels = pixel_at (canvas, left, y);

#pragma GCC unroll 2
      for (int i = 0; i < BLOCK_QUADS; i++, pixels += WK_QUAD)
        {
          const WkQuad inside = (WkQuad) (~(tops[i] > y) & (bottoms[i] > y));

          wk_quad_store (pixels, (wk_quad_load (pixels) & ~inside) | (colors[i] & inside));
        }
    }
}

static inline gboolean
bars_equal (const WkBar *a, const WkBar *b)
{
  return ((a->top ^ b->top) | (a->bottom ^ b->bottom) | (int) (a->color ^ b->color)) == 0;
}

void
wk_canvas_bars (WkCanvas *canvas, int left, const WkBar *bars, int count)
{
  count = MIN (count, canvas->clip.right - left);
  for (int first = MAX (0, canvas->clip.left - left), end = first; first < count; first = end)
    {
      while (end < count && bars_equal (&bars[end], &bars[first]))
        end++;
      if (canvas->cr == NULL && end - first < BLOCK && first + BLOCK <= count)
        {
          draw_block (canvas, left + first, bars + first);
          end = first + BLOCK;
        }
      else
        wk_canvas_fill (canvas,
                        (WkRect){ left + first, bars[first].top, left + end, bars[first].bottom },
                        bars[first].color);
    }
}
