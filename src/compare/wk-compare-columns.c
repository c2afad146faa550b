/* The columns of a comparison, the same in the window and on the command line. */

#include <glib/gi18n.h>
#include <math.h>

#include "wk-compare.h"
#include "wk-trace-cells.h"

#define PERCENT 100

typedef enum
{
  TABLE,
  NAME,
  THREAD,
  PROCESS,
  VERDICT,
  GROUND,
  UNIT,
  CHANGE,
  SHARE,
  FIGURE,
  SCALE,
  P_VALUE,
  COUNTS,
  COUNT,
  SPREAD,
  MEAN,
  DEVIATION,
  LONGEST,
  TOTAL,
  UNFINISHED,
} Field;

static const struct
{
  WkCompareColumn public;
  Field field;
  WkSide side;
} columns[] = {
  { { "table" }, TABLE },
  { { "name", N_ ("Name") }, NAME },
  { { "thread", N_ ("Thread") }, THREAD },
  { { "process", N_ ("Process") }, PROCESS },
  { { "verdict", N_ ("Verdict") }, VERDICT },
  { { "ground" }, GROUND },
  { { "unit" }, UNIT },
  { { "change", N_ ("Change"), TRUE }, CHANGE },
  { { "change_share", N_ ("Relative"), TRUE }, SHARE },
  { { "before", N_ ("Before"), TRUE }, FIGURE, WK_BEFORE },
  { { "after", N_ ("After"), TRUE }, FIGURE, WK_AFTER },
  { { "scale" }, SCALE },
  { { "p" }, P_VALUE },
  { { NULL, N_ ("Count"), TRUE }, COUNTS },
  { { "count_before" }, COUNT, WK_BEFORE },
  { { "count_after" }, COUNT, WK_AFTER },
  { { NULL, N_ ("Each Before"), TRUE }, SPREAD, WK_BEFORE },
  { { NULL, N_ ("Each After"), TRUE }, SPREAD, WK_AFTER },
  { { "mean_before" }, MEAN, WK_BEFORE },
  { { "mean_after" }, MEAN, WK_AFTER },
  { { "deviation_before" }, DEVIATION, WK_BEFORE },
  { { "deviation_after" }, DEVIATION, WK_AFTER },
  { { "max_before" }, LONGEST, WK_BEFORE },
  { { "max_after" }, LONGEST, WK_AFTER },
  { { "total_before" }, TOTAL, WK_BEFORE },
  { { "total_after" }, TOTAL, WK_AFTER },
  { { "unfinished_before" }, UNFINISHED, WK_BEFORE },
  { { "unfinished_after" }, UNFINISHED, WK_AFTER },
};

G_STATIC_ASSERT (G_N_ELEMENTS (columns) == WK_N_COMPARE_COLUMNS);

const WkCompareColumn *
wk_compare_column (guint column)
{
  return &columns[column].public;
}

static gboolean
is_of_startups (WkCompareTable table)
{
  return table == WK_COMPARE_STARTUP || table == WK_COMPARE_STARTUP_CAUSE;
}

char *
wk_compare_column_title (guint column, WkCompareTable table)
{
  const Field field = columns[column].field;
  const char *title = columns[column].public.title;

  if (title == NULL ||
      (field == NAME && (table == WK_COMPARE_PROCESS || table == WK_COMPARE_THREAD)) ||
      (field == THREAD &&
       (table == WK_COMPARE_PROCESS || table == WK_COMPARE_FRAME || table == WK_COMPARE_LATE)))
    return NULL;
  if (field == THREAD && is_of_startups (table))
    return g_strdup (_("Type"));
  if (field == COUNTS && (table == WK_COMPARE_FRAME || table == WK_COMPARE_LATE))
    return g_strdup (_("Frames"));
  if (field == SPREAD || ((field == CHANGE || field == FIGURE) && table != WK_COMPARE_LATE))
    /* Translators: the title of a column of milliseconds. */
    return g_strdup_printf (_("%s (ms)"), _(title));
  return g_strdup (_(title));
}

/* ---- For programs ---- */

static WkCell
amount_cell (WkAmount amount)
{
  return amount >= G_MININT64 && amount <= G_MAXINT64 ? WK_INTEGER_CELL ((gint64) amount)
                                                      : WK_REAL_CELL ((double) amount);
}

/* How many occurrences the mean is of. */
static WkAmount
count_measured (const WkChange *change, WkSide side)
{
  return change->table == WK_COMPARE_LATE ? change->sides[side].figure : change->sides[side].count;
}

/* A sum of nothing is 0, but there is no percentile or mean of nothing. */
static gboolean
has_figure (const WkChange *change, WkSide side)
{
  return change->sides[side].count > 0 ||
         !(is_of_startups (change->table) || change->table == WK_COMPARE_FRAME ||
           change->table == WK_COMPARE_LATE);
}

WkCell
wk_change_cell (const WkChange *change, guint column)
{
  static const char *const grounds[] = { NULL, "duration", "count", "time" };
  const WkSide side = columns[column].side;
  const WkFigures *figures = &change->sides[side];
  const gboolean has_both = has_figure (change, WK_BEFORE) && has_figure (change, WK_AFTER);
  const WkAmount count = count_measured (change, side);

  switch (columns[column].field)
    {
    case TABLE:
      return WK_TEXT_CELL (wk_compare_table_id (change->table));
    case NAME:
      return wk_nonempty_text_cell (change->name);
    case THREAD:
      return wk_nonempty_text_cell (change->thread);
    case PROCESS:
      return wk_nonempty_text_cell (change->process);
    case VERDICT:
      return WK_TEXT_CELL (wk_outcome_id (change->outcome));
    case GROUND:
      return wk_nonempty_text_cell (grounds[change->ground]);
    case UNIT:
      return WK_TEXT_CELL (change->table == WK_COMPARE_LATE ? "frames" : "ns");
    case CHANGE:
      return has_both ? amount_cell (change->change) : WK_NULL_CELL;
    case SHARE:
      return has_both && isfinite (wk_change_share (change))
                 ? WK_SHARE_CELL (wk_change_share (change))
                 : WK_NULL_CELL;
    case FIGURE:
      return has_figure (change, side) ? amount_cell (figures->figure) : WK_NULL_CELL;
    case SCALE:
      return WK_REAL_CELL (change->scale);
    case P_VALUE:
      return WK_REAL_CELL (change->p);
    case COUNTS:
      return WK_INTEGER_CELL (change->sides[WK_AFTER].count);
    case COUNT:
      return WK_INTEGER_CELL (figures->count);
    case SPREAD:
    case MEAN:
      return count > 0 ? WK_INTEGER_CELL (figures->mean) : WK_NULL_CELL;
    case DEVIATION:
      return count > 1 ? WK_INTEGER_CELL (figures->deviation) : WK_NULL_CELL;
    case LONGEST:
      return count > 0 ? WK_INTEGER_CELL (figures->longest) : WK_NULL_CELL;
    case TOTAL:
      return amount_cell (figures->total);
    default:
      return WK_INTEGER_CELL (figures->n_unfinished);
    }
}

/* ---- For people ---- */

static void
append_time (GString *text, WkAmount time, gboolean every_digit)
{
  const WkTime unit = every_digit ? 1 : WK_USEC;
  const WkAmount units = (time + unit / 2) / unit;

  g_string_append_printf (text, "%" G_GINT64_FORMAT ".%0*d", (gint64) (units / (WK_MSEC / unit)),
                          every_digit ? 6 : 3, (int) (units % (WK_MSEC / unit)));
}

static void
append_figure (GString *text, const WkChange *change, WkAmount figure, gboolean every_digit)
{
  if (figure < 0)
    g_string_append_c (text, '-');
  if (change->table == WK_COMPARE_LATE)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) ABS (figure));
  else
    append_time (text, ABS (figure), every_digit);
}

static const char *
thread_title (const WkChange *change)
{
  static const char *const types[] = {
    [WK_STARTUP_COLD] = N_ ("Cold start"),
    [WK_STARTUP_WARM] = N_ ("Warm start"),
    [WK_STARTUP_HOT] = N_ ("Hot start"),
  };

  for (WkStartupType type = WK_STARTUP_COLD; type <= WK_STARTUP_HOT; type++)
    if (is_of_startups (change->table) && g_str_equal (change->thread, wk_startup_type_id (type)))
      return _(types[type]);
  return change->thread;
}

void
wk_change_append (const WkChange *change, guint column, gboolean every_digit, GString *text)
{
  const WkFigures *figures = &change->sides[columns[column].side];
  const WkCell cell = wk_change_cell (change, column);
  char share[G_ASCII_DTOSTR_BUF_SIZE];

  if (cell.type == WK_CELL_NULL && columns[column].field == PROCESS &&
      change->table == WK_COMPARE_PROCESS)
    g_string_append (text, _("Unknown process"));
  if (cell.type == WK_CELL_NULL)
    return;
  switch (columns[column].field)
    {
    case NAME:
      g_string_append (text, change->title);
      break;
    case THREAD:
      g_string_append (text, thread_title (change));
      break;
    case VERDICT:
      g_string_append (text, wk_change_verdict (change));
      break;
    case CHANGE:
      g_string_append (text, change->change > 0 && !every_digit ? "+" : "");
      append_figure (text, change, change->change, every_digit);
      break;
    case SHARE:
      g_string_append_printf (text, "%s%s%%", cell.real > 0 && !every_digit ? "+" : "",
                              g_ascii_formatd (share, sizeof share, "%.1f", PERCENT * cell.real));
      break;
    case FIGURE:
      append_figure (text, change, figures->figure, every_digit);
      break;
    case COUNTS:
      g_string_append_printf (text, "%u → %u", change->sides[WK_BEFORE].count,
                              change->sides[WK_AFTER].count);
      break;
    case SPREAD:
      append_time (text, figures->mean, every_digit);
      if (count_measured (change, columns[column].side) > 1)
        append_time (g_string_append (text, " ± "), figures->deviation, every_digit);
      break;
    default:
      wk_cell_append_readable (&cell, text);
    }
}
