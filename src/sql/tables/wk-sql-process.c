#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_processes (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_processes);
}

static void
list_apps (const WkTrace *trace, GArray *runs)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (trace->processes[upid].app_rank > 0)
      wk_sql_add_id (runs, upid);
}

static WkCell
get_pid (WkSqlRow *row)
{
  return wk_task_id_cell (row->trace->processes[row->id].pid);
}

static WkCell
get_name (WkSqlRow *row)
{
  return wk_string_cell (row->trace, row->trace->processes[row->id].name);
}

static WkCell
get_rank (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->trace->processes[row->id].app_rank);
}

static const WkSqlColumn process_columns[] = {
  { "upid", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UPID, WK_SQL_ID },
  { "pid", WK_SQL_INTEGER, get_pid, WK_SQL_PID },
  { "name", WK_SQL_TEXT, get_name, WK_SQL_MANY },
  { NULL },
};

static const WkSqlColumn app_columns[] = {
  { "upid", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UPID, WK_SQL_ID },
  { "pid", WK_SQL_INTEGER, get_pid, WK_SQL_PID },
  { "rank", WK_SQL_INTEGER, get_rank, WK_SQL_UNIQUE },
  { NULL },
};

const WkSqlTable wk_sql_process_table = {
  .name = "process",
  .summary = N_ ("Processes; a reused pid gets a new upid"),
  .list_runs = list_processes,
  .columns = process_columns,
};

const WkSqlTable wk_sql_app_table = {
  .name = "app",
  .summary = N_ ("Apps; the window opens on rank 1"),
  .list_runs = list_apps,
  .columns = app_columns,
};
