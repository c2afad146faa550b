#include "wk-viewport.h"

#include <math.h>

/* Of a fitted target's duration, on each side. */
#define FIT_MARGIN 0.1
#define INSTANT_VIEW_DURATION (100 * WK_USEC)

/* A target is easy to see if it takes up this much of the view; if not, it is given more. */
#define VISIBLE_SHARE 0.002
#define REVEALED_SHARE 0.05

static WkTime
duration_of (WkRange range)
{
  return range.end - range.start;
}

static WkTime
scale_time (WkTime time, double factor)
{
  return llround (
      CLAMP ((double) time * factor, (double) -WK_TIME_MAX / 2, (double) WK_TIME_MAX / 2));
}

static WkTime
clamp_duration (WkTime duration, WkRange bounds)
{
  return MIN (MAX (duration, WK_VIEW_MIN_DURATION), duration_of (bounds));
}

static WkRange
place (WkTime start, WkTime duration, WkRange bounds)
{
  start = CLAMP (start, bounds.start, bounds.end - duration);
  return (WkRange){ start, start + duration };
}

static WkRange
place_around (WkTime middle, WkTime duration, WkRange bounds)
{
  duration = clamp_duration (duration, bounds);
  return place (middle - duration / 2, duration, bounds);
}

WkRange
wk_view_bounds (const WkTrace *trace)
{
  WkRange bounds = wk_trace_range (trace);

  bounds.end = MAX (bounds.end, bounds.start + WK_VIEW_MIN_DURATION);
  return bounds;
}

WkRange
wk_view_opening (const WkTrace *trace)
{
  const WkRange whole = wk_view_bounds (trace);
  const WkTime stale = CLAMP (trace->summary->stale_time, 0, duration_of (whole));

  return wk_view_clamp ((WkRange){ whole.start + stale, whole.end }, whole);
}

WkRange
wk_view_clamp (WkRange view, WkRange bounds)
{
  return place (view.start, clamp_duration (duration_of (view), bounds), bounds);
}

WkRange
wk_view_zoom (WkRange view, WkRange bounds, double anchor, double factor)
{
  WkTime old = duration_of (view);
  WkTime duration = clamp_duration (old + scale_time (old, factor - 1), bounds);

  return place (view.start + scale_time (old - duration, anchor), duration, bounds);
}

WkRange
wk_view_pan (WkRange view, WkRange bounds, double fraction)
{
  WkTime duration = clamp_duration (duration_of (view), bounds);

  return place (view.start + scale_time (duration, fraction), duration, bounds);
}

WkRange
wk_view_centre (WkRange view, WkRange bounds, WkTime time)
{
  return place_around (time, duration_of (view), bounds);
}

WkRange
wk_view_fit (WkRange target, WkRange bounds)
{
  WkTime length = duration_of (target);
  WkTime duration = length + 2 * scale_time (length, FIT_MARGIN);

  return place_around (target.start + length / 2, length > 0 ? duration : INSTANT_VIEW_DURATION,
                       bounds);
}

WkRange
wk_view_reveal (WkRange view, WkRange bounds, WkRange target)
{
  WkTime length = duration_of (target);
  WkTime middle = target.start + length / 2;
  WkTime duration = duration_of (view);

  if (length > 0 && length < scale_time (duration, VISIBLE_SHARE))
    return place_around (middle, scale_time (length, 1 / REVEALED_SHARE), bounds);
  if (target.start >= view.start && target.start < view.end && target.end <= view.end)
    return wk_view_clamp (view, bounds);
  if (length > duration)
    return wk_view_fit (target, bounds);
  return place_around (middle, duration, bounds);
}

WkRange
wk_view_between (WkRange from, WkRange to, double progress)
{
  WkTime growth = duration_of (to) - duration_of (from);
  double ratio = (double) duration_of (to) / (double) MAX (duration_of (from), 1);

  if (progress >= 1)
    return to;

  /* Both edges move by the same share of their way, so the time that both views put in one place
   * stays there. */
  if (fabs (ratio - 1) > 1e-3)
    progress = (pow (ratio, progress) - 1) / (ratio - 1);

  WkTime start = from.start + scale_time (to.start - from.start, progress);
  return (WkRange){ start, start + duration_of (from) + scale_time (growth, progress) };
}

WkViewport
wk_viewport_make (WkRange view, int width)
{
  /* Leaves the factor between 2^60 and 2^62: as exact as a product with a time has room for. */
  const int factor_bits = 61;
  WkTime duration = MAX (duration_of (view), 1);
  WkViewport viewport = { .width = MAX (width, 1) };
  /* The first cut may lie up to a column before the view, whose end must still be in sight. */
  const int spanned = MAX (width - 1, 1);

  viewport.shift = factor_bits + (int) g_bit_storage ((gulong) duration) -
                   (int) g_bit_storage ((gulong) spanned);
  viewport.factor = (gint64) (((__int128) spanned << viewport.shift) / duration);
  viewport.origin = ((__int128) view.start * viewport.factor) >> viewport.shift;
  viewport.column_time = duration / spanned;
  viewport.range.start = wk_viewport_time (&viewport, 0);
  viewport.range.end = wk_viewport_time (&viewport, viewport.width);
  return viewport;
}

WkTime
wk_viewport_unit (const WkViewport *viewport)
{
  WkTime unit = 1;

  while (unit <= viewport->column_time / 10)
    unit *= 10;
  return unit;
}

WkTime
wk_viewport_time (const WkViewport *viewport, int column)
{
  const __int128 limit = (__int128) 1 << (125 - viewport->shift);
  __int128 absolute = CLAMP (viewport->origin + column, -limit, limit);
  __int128 scaled = absolute * ((__int128) 1 << viewport->shift);
  __int128 time = scaled / viewport->factor + (scaled % viewport->factor > 0);

  return (WkTime) CLAMP (time, -WK_TIME_MAX, WK_TIME_MAX + WK_TIME_MAX / 2);
}
