#include <glib/gi18n.h>

#include "wk-frame-path.h"
#include "wk-sql-catalog.h"
#include "wk-why.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes (runs, trace, WK_ROW_FRAME, FALSE);
}

static const WkFrame *
frame_of (const WkSqlRow *row)
{
  return wk_row_frame (row->trace, row->id);
}

static WkCell
get_vsync_id (WkSqlRow *row)
{
  return wk_natural_cell (frame_of (row)->vsync_id);
}

static WkCell
get_budget (WkSqlRow *row)
{
  return WK_INTEGER_CELL (frame_of (row)->budget);
}

static WkCell
get_start_delay (WkSqlRow *row)
{
  return wk_natural_cell (frame_of (row)->start_delay);
}

static WkCell
get_late (WkSqlRow *row)
{
  return WK_INTEGER_CELL ((frame_of (row)->flags & WK_ROW_LATE) != 0);
}

static WkCell
get_drawn (WkSqlRow *row)
{
  return WK_INTEGER_CELL ((frame_of (row)->flags & WK_ROW_DRAWN) != 0);
}

static WkCell
get_visible (WkSqlRow *row)
{
  const WkVisibility visibility = wk_frame_visibility (row->trace, frame_of (row));

  return wk_natural_cell (visibility != WK_VISIBILITY_UNKNOWN ? visibility == WK_VISIBILITY_VISIBLE
                                                              : -1);
}

static WkCell
get_estimated (WkSqlRow *row)
{
  return WK_INTEGER_CELL (frame_of (row)->actual == WK_NONE);
}

static WkCell
get_cause (WkSqlRow *row)
{
  const WkQuestion question = wk_question_of_frame (row->trace, row->id);

  return WK_TEXT_CELL (wk_cause_id (wk_why_cause (row->trace, &question, NULL)));
}

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  WK_SQL_TIME_COLUMNS,
  { "upid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UPID, WK_SQL_PER_RUN },
  { "vsync_id", WK_SQL_INTEGER, get_vsync_id, WK_SQL_UNIQUE },
  { "budget", WK_SQL_INTEGER, get_budget },
  { "start_delay", WK_SQL_INTEGER, get_start_delay, WK_SQL_MANY },
  { "late", WK_SQL_INTEGER, get_late },
  { "drawn", WK_SQL_INTEGER, get_drawn },
  { "visible", WK_SQL_INTEGER, get_visible },
  { "estimated", WK_SQL_INTEGER, get_estimated },
  { "cause", WK_SQL_TEXT, get_cause },
  { NULL },
};

const WkSqlTable wk_sql_frame_table = {
  .name = "frame",
  .summary = N_ ("Apps’ frames, and which were late"),
  .list_runs = list_runs,
  .columns = columns,
};
