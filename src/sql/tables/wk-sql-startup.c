#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_startups);
}

#define COLUMN(name, value)                                                                        \
  static WkCell name (WkSqlRow *row)                                                               \
  {                                                                                                \
    const WkStartup *startup = &row->trace->startups[row->id];                                     \
    return value;                                                                                  \
  }

COLUMN (get_start, WK_INTEGER_CELL (startup->range.start))
COLUMN (get_duration, WK_INTEGER_CELL (startup->range.end - startup->range.start))
COLUMN (get_package, WK_TEXT_CELL (wk_startup_package (row->trace, startup)))
COLUMN (get_type, wk_optional_text_cell (wk_startup_type_id (startup->type)))
COLUMN (get_upid, wk_id_cell (startup->upid))
COLUMN (get_frame, wk_id_cell (startup->frame))

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_start, WK_SQL_UNIQUE, WK_SQL_START },
  { "dur", WK_SQL_INTEGER, get_duration, WK_SQL_UNIQUE },
  { "package", WK_SQL_TEXT, get_package, WK_SQL_MANY },
  { "type", WK_SQL_TEXT, get_type },
  { "upid", WK_SQL_INTEGER, get_upid, WK_SQL_UPID },
  { "first_frame_id", WK_SQL_INTEGER, get_frame, WK_SQL_ROW },
  { NULL },
};

const WkSqlTable wk_sql_startup_table = {
  .name = "startup",
  .summary = N_ ("Apps’ cold, warm and hot starts"),
  .list_runs = list_runs,
  .columns = columns,
};
