/* Time is whole nanoseconds on the trace's own clock. Nothing here goes through floating point. */

#pragma once

#include <glib.h>

typedef gint64 WkTime;

#define WK_USEC ((WkTime) 1000)
#define WK_MSEC ((WkTime) 1000000)
#define WK_SEC ((WkTime) 1000000000)

/* No trace holds a later time, so that sums and differences of two times cannot overflow. */
#define WK_TIME_MAX (G_MAXINT64 / 2)

/* Half-open: holds @start, not @end. */
typedef struct
{
  WkTime start;
  WkTime end;
} WkRange;

static inline gboolean
wk_range_equal (WkRange a, WkRange b)
{
  return a.start == b.start && a.end == b.end;
}

/* Returns how much of [@start, @end) lies in @range. */
static inline WkTime
wk_range_overlap (WkRange range, WkTime start, WkTime end)
{
  return MAX (0, MIN (end, range.end) - MAX (start, range.start));
}

/* A formatted time, by value, so that `wk_time_exact (t).text` can be an argument. */
typedef struct
{
  char text[40];
} WkTimeText;

/* Three digits, for labels: "38.2 ms". */
WkTimeText wk_time_brief (WkTime duration);

/* Every digit that is not a trailing zero: "38.238 ms", "2.115067 s". */
WkTimeText wk_time_exact (WkTime duration);

/* Seconds as ftrace prints them: six decimals, or nine where the last three are not zero. */
WkTimeText wk_time_ftrace (WkTime time);

/* Reads a time that a user typed: seconds as ftrace prints them ("28304.425689"), a number with a
 * unit ("28304425689000ns") or an offset from @origin ("+120ms"). Commas that group thousands are
 * allowed. Fails with WK_ERROR_USAGE. */
gboolean wk_time_parse (const char *text, WkTime origin, WkTime *time, GError **error);
