#include "wk-vsync.h"

#include "wk-landmarks.h"

#define DEFAULT_PERIOD ((WK_SEC + 30) / 60)
#define SHORTEST_PERIOD (2 * WK_MSEC)
#define LONGEST_DELAY WK_SEC
/* Fewer ticks in a row may be single requests that happen to lie close together. */
#define TRUSTED_TICKS 4
#define TICK_REACH 3
#define MAX_REACH 8

static const guint usual_rates[] = { 30, 40, 48, 50, 60, 72, 75, 80, 90, 96, 120, 144, 165, 240 };

WkTime
wk_local_spacing (const WkTime *times, gsize count, gsize at, guint reach)
{
  WkTime sorted[2 * MAX_REACH + 1] = { 0 };
  gsize n = 0;
  WkTime median;
  WkTime sum = 0;
  WkTime alike = 0;

  g_assert (reach <= MAX_REACH && at + 1 < count);

  for (gsize i = at - MIN (at, reach); i <= at + reach && i + 1 < count; i++)
    {
      WkTime interval = times[i + 1] - times[i];
      gsize place = n++;

      for (; place > 0 && sorted[place - 1] > interval; place--)
        sorted[place] = sorted[place - 1];
      sorted[place] = interval;
    }
  median = sorted[(n - 1) / 2];

  for (gsize i = at - MIN (at, MAX_REACH); i <= at + MAX_REACH && i + 1 < count; i++)
    {
      WkTime interval = times[i + 1] - times[i];

      if (ABS (interval - median) <= median / 8)
        {
          sum += interval;
          alike++;
        }
    }
  return sum / MAX (alike, 1);
}

/* Within 2% of a rate that displays have, the difference is the timer's jitter. */
static WkTime
snap_to_usual_rate (WkTime spacing)
{
  for (gsize i = 0; i < G_N_ELEMENTS (usual_rates); i++)
    {
      if (ABS (spacing * usual_rates[i] - WK_SEC) <= WK_SEC / 50)
        return (WK_SEC + usual_rates[i] / 2) / usual_rates[i];
    }
  return spacing;
}

/* Measures every unbroken run of at least @shortest ticks. Returns whether there was one. */
static gboolean
measure_runs (const WkTime *times, gsize count, gsize shortest, gint32 *periods)
{
  gboolean any = FALSE;

  for (gsize first = 0, end; first < count; first = end)
    {
      for (end = first + 1; end < count && times[end] - times[end - 1] <= WK_LONGEST_VSYNC_SPACING;)
        end++;
      if (end - first < shortest)
        continue;

      for (gsize i = first; i < end; i++)
        {
          WkTime spacing =
              wk_local_spacing (times + first, end - first, MIN (i, end - 2) - first, TICK_REACH);

          if (spacing >= SHORTEST_PERIOD)
            {
              periods[i] = (gint32) snap_to_usual_rate (spacing);
              any = TRUE;
            }
        }
    }
  return any;
}

static gint32 *
measure_periods (const WkTrace *trace, const WkLane *ticks)
{
  const gsize count = ticks->end - ticks->first;
  g_autofree WkTime *times = g_new (WkTime, count);
  gint32 *periods = g_new0 (gint32, count);

  for (gsize i = 0; i < count; i++)
    times[i] = wk_row_start (trace, ticks->first + i);
  if (!measure_runs (times, count, TRUSTED_TICKS, periods))
    measure_runs (times, count, 2, periods);

  /* Stray ticks keep the last known rate, or else the first. */
  for (gsize i = 1; i < count; i++)
    {
      if (periods[i] == 0)
        periods[i] = periods[i - 1];
    }
  for (gsize i = count - 1; i > 0; i--)
    {
      if (periods[i - 1] == 0)
        periods[i - 1] = periods[i];
    }
  return periods;
}

const WkLane *
wk_vsync_ticks (const WkTrace *trace)
{
  return wk_find_counter (trace, "VSYNC-app");
}

void
wk_vsync_init (WkVsync *vsync, const WkTrace *trace)
{
  const WkLane *ticks = wk_vsync_ticks (trace);

  *vsync = (WkVsync){ trace, wk_find_counter (trace, "VsyncPeriod"), ticks };
  if (ticks != NULL)
    vsync->periods = measure_periods (trace, ticks);
}

void
wk_vsync_clear (WkVsync *vsync)
{
  g_clear_pointer (&vsync->periods, g_free);
}

/* Returns the last row that starts at or before @time, or else the lane's first. */
static WkRow
row_in_force (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  return MAX (wk_lane_first_from (trace, lane, time + 1), lane->first + 1) - 1;
}

WkTime
wk_vsync_budget (const WkVsync *vsync, WkTime time)
{
  const WkTrace *trace = vsync->trace;
  WkTime fallback = DEFAULT_PERIOD;
  WkTime measured = 0;

  if (vsync->reported != NULL)
    {
      WkRow row = row_in_force (trace, vsync->reported, time);
      double value = wk_row_value (&trace->data[row]);

      if (value >= SHORTEST_PERIOD && value <= WK_SEC)
        {
          if (wk_row_start (trace, row) <= time)
            return (WkTime) value;
          fallback = (WkTime) value;
        }
    }
  if (vsync->ticks != NULL)
    measured = vsync->periods[row_in_force (trace, vsync->ticks, time) - vsync->ticks->first];
  return measured > 0 ? measured : fallback;
}

WkTime
wk_vsync_delay (const WkVsync *vsync, WkTime time)
{
  WkTime delay;

  if (vsync->ticks == NULL)
    return -1;
  delay = time - wk_row_start (vsync->trace, row_in_force (vsync->trace, vsync->ticks, time));
  return delay >= 0 && delay <= LONGEST_DELAY ? delay : -1;
}
