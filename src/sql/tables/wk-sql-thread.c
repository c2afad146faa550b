#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_threads);
}

static const WkThread *
thread_of (const WkSqlRow *row)
{
  return &row->trace->threads[row->id];
}

static WkCell
get_tid (WkSqlRow *row)
{
  return wk_task_id_cell (thread_of (row)->tid);
}

static WkCell
get_name (WkSqlRow *row)
{
  return wk_string_cell (row->trace, thread_of (row)->name);
}

static WkCell
get_upid (WkSqlRow *row)
{
  return wk_id_cell (thread_of (row)->upid);
}

static WkCell
get_is_main_thread (WkSqlRow *row)
{
  const WkThread *thread = thread_of (row);

  if (thread->upid == WK_NONE)
    return WK_NULL_CELL;
  return WK_INTEGER_CELL (row->trace->processes[thread->upid].pid == thread->tid);
}

static WkCell
get_is_idle (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->id == WK_UTID_IDLE);
}

static WkCell
get_start (WkSqlRow *row)
{
  return wk_natural_cell (thread_of (row)->start);
}

static WkCell
get_end (WkSqlRow *row)
{
  return wk_natural_cell (thread_of (row)->end);
}

static const WkSqlColumn columns[] = {
  { "utid", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UTID, WK_SQL_ID },
  { "tid", WK_SQL_INTEGER, get_tid, WK_SQL_TID },
  { "name", WK_SQL_TEXT, get_name, WK_SQL_MANY },
  { "upid", WK_SQL_INTEGER, get_upid, WK_SQL_UPID },
  { "is_main_thread", WK_SQL_INTEGER, get_is_main_thread },
  { "is_idle", WK_SQL_INTEGER, get_is_idle },
  { "start_ts", WK_SQL_INTEGER, get_start, WK_SQL_UNIQUE },
  { "end_ts", WK_SQL_INTEGER, get_end, WK_SQL_UNIQUE },
  { NULL },
};

const WkSqlTable wk_sql_thread_table = {
  .name = "thread",
  .summary = N_ ("Threads; a reused tid gets a new utid"),
  .list_runs = list_runs,
  .columns = columns,
};
