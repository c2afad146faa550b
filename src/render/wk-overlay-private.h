#pragma once

#include "wk-overlay.h"
#include "wk-paint.h"

/* Draws @arrows, whose elements are WkArrow, on a canvas of shapes. */
void wk_overlay_draw_arrows (WkPaint *paint, const GArray *arrows);

/* These draw the fields of a WkOverlay. */
void wk_overlay_draw_path (WkPaint *paint, const GArray *path);
void wk_overlay_shade_vsync (WkPaint *paint, const WkLane *ticks);

/* The first draws all but the flags, and sets @flags, one for each mark, for the second. */
void wk_overlay_draw_notes (WkPaint *paint, const WkOverlay *overlay, WkRect *flags);
void wk_overlay_draw_flags (WkPaint *paint, const WkOverlay *overlay, const WkRect *flags);

/* The plot from the ruler down to the legend; the same below the ruler; and the line of the ruler
 * that tags and flags stand on. */
WkRect wk_overlay_plot_rect (const WkPaint *paint);
WkRect wk_overlay_tracks_rect (const WkPaint *paint);
WkRect wk_overlay_ruler_rect (const WkPaint *paint);

/* The part of the plot that shows @pane, without what a sticky header covers. */
WkRect wk_overlay_pane_rect (const WkPaint *paint, guint pane);

/* Draws @text on a rounded tag of @color, as tall as @line, centred on @x but inside @line.
 * Returns where the tag is. */
WkRect wk_overlay_tag (WkPaint *paint, WkRect line, int x, WkColor color, const char *text);

/* Whether a note is on exactly @range, so that another tag there would hide its flag. */
gboolean wk_overlay_has_note (const WkOverlay *overlay, WkRange range);
