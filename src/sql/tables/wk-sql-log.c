#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes_of_type (runs, trace, WK_TRACK_LOG);
}

static WkCell
get_utid (WkSqlRow *row)
{
  return wk_id_cell (wk_trace_event (row->trace, wk_sql_data (row)->event).utid);
}

static WkCell
get_priority (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_data (row)->priority);
}

static WkCell
get_tag (WkSqlRow *row)
{
  return wk_string_cell (row->trace, wk_sql_data (row)->log.tag);
}

static WkCell
get_message (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_trace_string (row->trace, wk_sql_data (row)->log.message));
}

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, wk_sql_get_start, WK_SQL_UNIQUE, WK_SQL_START },
  { "utid", WK_SQL_INTEGER, get_utid, WK_SQL_UTID },
  { "prio", WK_SQL_INTEGER, get_priority },
  { "tag", WK_SQL_TEXT, get_tag, WK_SQL_MANY },
  { "msg", WK_SQL_TEXT, get_message, WK_SQL_UNIQUE },
  { NULL },
};

const WkSqlTable wk_sql_log_table = {
  .name = "android_logs",
  .summary = N_ ("Lines of Android’s log"),
  .list_runs = list_runs,
  .columns = columns,
};
