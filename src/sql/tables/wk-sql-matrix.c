#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_matrix_reports);
}

#define COLUMN(name, value)                                                                        \
  static WkCell name (WkSqlRow *row)                                                               \
  {                                                                                                \
    const WkMatrixReport *report = &row->trace->matrix_reports[row->id];                           \
    return value;                                                                                  \
  }

COLUMN (get_start, WK_INTEGER_CELL (report->range.start))
COLUMN (get_duration, WK_INTEGER_CELL (report->range.end - report->range.start))
COLUMN (get_cost, WK_INTEGER_CELL (report->cost))
COLUMN (get_kind, wk_string_cell (row->trace, report->kind))
COLUMN (get_scene, wk_string_cell (row->trace, report->scene))
COLUMN (get_key, wk_string_cell (row->trace, report->key))
COLUMN (get_method, wk_string_cell (row->trace, report->method))
COLUMN (get_process, wk_string_cell (row->trace, report->process))
COLUMN (get_time, report->time > 0 ? WK_INTEGER_CELL (report->time) : WK_NULL_CELL)
COLUMN (get_logged, wk_string_cell (row->trace, report->logged))
COLUMN (get_line, WK_INTEGER_CELL ((gint64) report->line))
COLUMN (get_utid, wk_id_cell (report->utid))

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_start, WK_SQL_UNIQUE, WK_SQL_START },
  { "dur", WK_SQL_INTEGER, get_duration, WK_SQL_UNIQUE },
  { "cost", WK_SQL_INTEGER, get_cost, WK_SQL_UNIQUE },
  { "kind", WK_SQL_TEXT, get_kind },
  { "scene", WK_SQL_TEXT, get_scene, WK_SQL_MANY },
  { "stack_key", WK_SQL_TEXT, get_key, WK_SQL_MANY },
  { "key_method", WK_SQL_TEXT, get_method, WK_SQL_MANY },
  { "process", WK_SQL_TEXT, get_process },
  { "time_ms", WK_SQL_INTEGER, get_time, WK_SQL_UNIQUE },
  { "logged", WK_SQL_TEXT, get_logged, WK_SQL_UNIQUE },
  { "line", WK_SQL_INTEGER, get_line, WK_SQL_UNIQUE },
  { "utid", WK_SQL_INTEGER, get_utid, WK_SQL_UTID },
  { NULL },
};

const WkSqlTable wk_sql_matrix_report_table = {
  .name = "matrix_report",
  .summary = N_ ("The reports of a Matrix log, with their costs and scenes"),
  .list_runs = list_runs,
  .columns = columns,
};
