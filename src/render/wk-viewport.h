/* Which time is visible, and where on the screen a time falls.
 *
 * A view is a WkRange. The functions that move one are pure, and return a view that lies inside
 * @bounds (from wk_view_bounds ()) and lasts at least WK_VIEW_MIN_DURATION. */

#pragma once

#include "wk-trace.h"

#define WK_VIEW_MIN_DURATION ((WkTime) 100)

/* The view of the whole trace. */
WkRange wk_view_bounds (const WkTrace *trace);

/* The view to open on: the whole trace, unless a few stale events lie so far ahead of the rest
 * that most of it is empty. */
WkRange wk_view_opening (const WkTrace *trace);

/* Keeps the duration where it can. */
WkRange wk_view_clamp (WkRange view, WkRange bounds);

/* Multiplies the duration by @factor, and holds still the time that is @anchor of the way across
 * (0 is the left edge, 1 the right). */
WkRange wk_view_zoom (WkRange view, WkRange bounds, double anchor, double factor);

/* Moves later by @fraction of the duration, which stays exactly as it is. */
WkRange wk_view_pan (WkRange view, WkRange bounds, double fraction);

/* Keeps the duration, with @time in the middle. */
WkRange wk_view_centre (WkRange view, WkRange bounds, WkTime time);

/* Zooms to @target, which may be an instant, with a margin on both sides. */
WkRange wk_view_fit (WkRange target, WkRange bounds);

/* Changes @view as little as it takes to make @target easy to see: not at all if it already is. */
WkRange wk_view_reveal (WkRange view, WkRange bounds, WkRange target);

/* The view at @progress, from 0 to 1, of an animation that zooms at an even rate. */
WkRange wk_view_between (WkRange from, WkRange to, double progress);

/* A view cut into columns of pixels, in integers. The cuts depend on the view's duration and not
 * on its start, so a pan moves every row by the same whole number of pixels and nothing
 * shimmers. All of the view is in sight. */
typedef struct
{
  WkRange range;      /* the times that fall in columns [0, width) */
  WkTime column_time; /* the time in one column, rounded down */
  int width;

  /* Private: a time's column is (time * factor >> shift) - origin. */
  int shift;
  gint64 factor;
  __int128 origin;
} WkViewport;

/* No column is further from 0, which keeps coordinates within what cairo can hold. */
#define WK_COLUMN_LIMIT (1 << 20)

WkViewport wk_viewport_make (WkRange view, int width);

static inline int
wk_viewport_column (const WkViewport *viewport, WkTime time)
{
  __int128 column = (((__int128) time * viewport->factor) >> viewport->shift) - viewport->origin;

  return (int) CLAMP (column, -WK_COLUMN_LIMIT, WK_COLUMN_LIMIT);
}

/* The same, and quicker, for a @time within .range. */
static inline int
wk_viewport_column_within (const WkViewport *viewport, WkTime time)
{
  return (int) ((guint64) (((__int128) time * viewport->factor) >> viewport->shift) -
                (guint64) viewport->origin);
}

/* The greatest power of ten of which every column has a multiple, or 1. */
WkTime wk_viewport_unit (const WkViewport *viewport);

/* Returns the first time that falls in @column or after it. */
WkTime wk_viewport_time (const WkViewport *viewport, int column);
