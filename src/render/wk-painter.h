/* Paints scenes. A painter keeps fonts, shaped labels and scratch memory, and nothing of any
 * frame or trace. It may move between threads, but serves one at a time: have one for the worker
 * that paints frames and another for the overlay. */

#pragma once

#include <cairo.h>

#include "wk-scene.h"

typedef struct WkPainter WkPainter;

/* @font is a Pango description such as "Cantarell 11", of which the family counts, or NULL. */
WkPainter *wk_painter_new (const char *font);
void wk_painter_free (WkPainter *painter);

/* Sets every pixel of @surface, a CAIRO_FORMAT_ARGB32 or RGB24 image of the scene's device_width
 * and device_height with no device scale, to an opaque colour. It works on several cores, and may
 * wait for the disk. */
void wk_painter_paint (WkPainter *painter, const WkScene *scene, cairo_surface_t *surface);

/* Draws the same picture as shapes and text, for SVG and PDF. @cr is in logical pixels. */
void wk_painter_draw (WkPainter *painter, const WkScene *scene, cairo_t *cr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPainter, wk_painter_free)
