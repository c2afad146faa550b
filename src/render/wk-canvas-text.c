#include "wk-canvas.h"

#include "wk-glyphs.h"
#include "wk-quad.h"

#define ELLIPSIS 0x2026
#define MAX_LETTERS 400
/* Fewer letters than this before an ellipsis say nothing. */
#define MIN_LETTERS 2

/* Text set on one line. */
typedef struct
{
  const WkMask *masks[MAX_LETTERS];
  guint count;
  int width; /* of the masks, which may be less than their advances if there is only one */
  const WkMask *ellipsis; /* to follow them, or NULL */
  GBytes *phrase;         /* (owned) (nullable): holds the one mask of text that was shaped whole */
} Line;

static void
line_clear (Line *line)
{
  g_clear_pointer (&line->phrase, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Line, line_clear)

static void
cut_short (Line *line, WkGlyphs *glyphs, WkFont font, int room)
{
  /* Before an ellipsis, it would look like a fourth dot. */
  const WkMask *dot = wk_glyphs_letter (glyphs, font, '.');

  line->ellipsis = wk_glyphs_letter (glyphs, font, ELLIPSIS);
  room -= line->ellipsis->advance;
  while (line->count > 0 && (line->width > room || line->masks[line->count - 1] == dot))
    line->width -= line->masks[--line->count]->advance;
  if (line->count < MIN_LETTERS)
    line->count = 0;
}

static void
set_phrase (Line *line, WkGlyphs *glyphs, WkFont font, const char *text, int room)
{
  line->phrase = wk_glyphs_phrase (glyphs, font, text);
  line->masks[0] = g_bytes_get_data (line->phrase, NULL);
  line->count = 1;
  line->width = line->masks[0]->advance;
  if (line->width <= room)
    return;

  line->ellipsis = wk_glyphs_letter (glyphs, font, ELLIPSIS);
  line->width = room - line->ellipsis->advance;
  if (line->width < line->ellipsis->advance)
    line->count = 0;
}

/* Looks at no more of @text than fits. */
static void
set_line (Line *line, WkGlyphs *glyphs, WkFont font, const char *text, int room)
{
  line->count = 0;
  line->width = 0;
  line->ellipsis = NULL;
  line->phrase = NULL;
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar letter = (guchar) *p < 0x80 ? (gunichar) *p : g_utf8_get_char (p);
      const WkMask *mask = wk_glyphs_letter (glyphs, font, letter);

      if (mask == NULL)
        {
          set_phrase (line, glyphs, font, text, room);
          return;
        }
      if (line->width + mask->advance > room || line->count == MAX_LETTERS)
        {
          cut_short (line, glyphs, font, room);
          return;
        }
      line->masks[line->count++] = mask;
      line->width += mask->advance;
    }
}

static int
width_of (const Line *line)
{
  if (line->count == 0)
    return 0;
  return line->width + (line->ellipsis != NULL ? line->ellipsis->advance : 0);
}

static void
stamp (const WkCanvas *canvas, const WkMask *mask, int x, int y, int limit, WkColor color)
{
  WkRect whole = { x + mask->left, y + mask->top, MIN (x + mask->left + mask->width, limit),
                   y + mask->top + mask->height };
  WkRect shown = wk_rect_intersect (whole, canvas->clip);

  for (int row = shown.top; row < shown.bottom; row++)
    {
      const guint8 *coverage = mask->coverage + (gsize) (row - whole.top) * (gsize) mask->width;
      WkColor *pixels = canvas->pixels + (gsize) row * canvas->stride;
      int column = shown.left;

      for (; column + WK_QUAD <= shown.right; column += WK_QUAD)
        {
          const guint8 *four = coverage + (column - whole.left);
          const WkQuad amounts = { four[0], four[1], four[2], four[3] };

          wk_quad_store (pixels + column,
                         wk_quad_mix (wk_quad_load (pixels + column), wk_quad_of (color),
                                      amounts + (amounts >> 7)));
        }
      for (; column < shown.right; column++)
        {
          guint amount = coverage[column - whole.left];

          pixels[column] = wk_color_mix (pixels[column], color, amount + (amount >> 7));
        }
    }
}

static void
stamp_line (const WkCanvas *canvas, const Line *line, int x, int y, WkColor color)
{
  int limit = line->ellipsis != NULL ? x + line->width : G_MAXINT;

  for (guint i = 0; i < line->count; x += line->masks[i++]->advance)
    stamp (canvas, line->masks[i], x, y, limit, color);
  if (line->ellipsis != NULL)
    stamp (canvas, line->ellipsis, limit, y, G_MAXINT, color);
}

int
wk_canvas_text (
    WkCanvas *canvas, WkRect box, WkAlign align, WkFont font, WkColor color, const char *text)
{
  const int room = box.right - box.left;
  const int y = box.top + (box.bottom - box.top) / 2;
  g_auto (Line) line;

  set_line (&line, canvas->glyphs, font, text, room);

  int width = width_of (&line);
  int x = box.left + (room - width) * (int) align / 2;
  if (width == 0 || wk_rect_is_empty (wk_rect_intersect (box, canvas->clip)))
    return width;

  if (canvas->cr == NULL)
    stamp_line (canvas, &line, x, y, color);
  else
    {
      int top;
      PangoLayout *layout = wk_glyphs_layout (canvas->glyphs, font, text, &top);

      if (line.ellipsis != NULL)
        pango_layout_set_width (layout, (box.right - x) * PANGO_SCALE);
      wk_canvas_set_source (canvas, color, 1);
      cairo_move_to (canvas->cr, x, y + top);
      pango_cairo_show_layout (canvas->cr, layout);
      cairo_new_path (canvas->cr);
    }
  return width;
}

int
wk_canvas_text_width (WkCanvas *canvas, WkFont font, const char *text)
{
  g_auto (Line) line;

  set_line (&line, canvas->glyphs, font, text, G_MAXINT / 2);
  return width_of (&line);
}

void
wk_canvas_icon (WkCanvas *canvas, WkIcon icon, int x, int y, WkColor color)
{
  if (canvas->cr == NULL)
    {
      stamp (canvas, wk_glyphs_icon (canvas->glyphs, icon), x, y, G_MAXINT, color);
      return;
    }

  cairo_save (canvas->cr);
  cairo_translate (canvas->cr, x, y);
  cairo_scale (canvas->cr, canvas->scale, canvas->scale);
  wk_canvas_set_source (canvas, color, 1);
  wk_icon_draw (icon, canvas->cr);
  cairo_restore (canvas->cr);
}
