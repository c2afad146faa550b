/* Fonts, and the pictures of letters and icons, kept between frames.
 *
 * Shaping a label costs as much as painting a whole track, and a zoom brings hundreds of new ones
 * into sight at once. So text whose letters stand alone (Latin, Chinese, Japanese, Korean) is set
 * from one picture for each letter, and only other text is shaped, and kept, as a whole. */

#pragma once

#include <pango/pangocairo.h>

#include "wk-canvas.h"

/* How much of each pixel is covered. Device pixels. */
typedef struct
{
  int advance;
  int left; /* from the pen */
  int top;  /* from the middle of the line */
  int width;
  int height;
  guint8 coverage[];
} WkMask;

WkGlyphs *wk_glyphs_new (const char *font);
void wk_glyphs_free (WkGlyphs *glyphs);
void wk_glyphs_set_scale (WkGlyphs *glyphs, double scale);

/* Several threads may call the next three at once. */

/* Valid until the scale is next set. Returns NULL for a letter that cannot stand alone. */
const WkMask *wk_glyphs_letter (WkGlyphs *glyphs, WkFont font, gunichar letter);
const WkMask *wk_glyphs_icon (WkGlyphs *glyphs, WkIcon icon);

/* Returns: (transfer full): a WkMask */
GBytes *wk_glyphs_phrase (WkGlyphs *glyphs, WkFont font, const char *text);

/* Sets @text, with no limit on its width, and sets @top to where its top is from the middle of the
 * line. Returns: (transfer none): valid until the next call of anything here */
PangoLayout *wk_glyphs_layout (WkGlyphs *glyphs, WkFont font, const char *text, int *top);

/* Draws @icon around the origin of @cr, in logical pixels, with its source. */
void wk_icon_draw (WkIcon icon, cairo_t *cr);
#define WK_ICON_RADIUS 8
