#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes (runs, trace, WK_ROW_STATE, FALSE);
}

static WkCell
get_state (WkSqlRow *row)
{
  return wk_sql_state_cell (wk_sql_data (row)->state);
}

static WkCell
get_cpu (WkSqlRow *row)
{
  const WkRowData *data = wk_sql_data (row);

  return data->state == WK_STATE_RUNNING ? wk_natural_cell (data->thread.cpu) : WK_NULL_CELL;
}

static WkCell
get_io_wait (WkSqlRow *row)
{
  guint flags = wk_sql_data (row)->flags;

  return flags & WK_ROW_IO_KNOWN ? WK_INTEGER_CELL ((flags & WK_ROW_IO_WAIT) != 0) : WK_NULL_CELL;
}

static WkCell
get_blocked_function (WkSqlRow *row)
{
  const WkRowData *data = wk_sql_data (row);

  if (!(data->flags & WK_ROW_IO_KNOWN))
    return WK_NULL_CELL;
  return wk_string_cell (row->trace, data->thread.blocked_function);
}

static WkCell
get_waker (WkSqlRow *row)
{
  const WkRowData *data = wk_sql_data (row);

  return data->flags & WK_ROW_WOKEN ? wk_id_cell (data->thread.waker) : WK_NULL_CELL;
}

static WkCell
get_irq_context (WkSqlRow *row)
{
  guint flags = wk_sql_data (row)->flags;

  if (!(flags & WK_ROW_WOKEN))
    return WK_NULL_CELL;
  return WK_INTEGER_CELL ((flags & WK_ROW_IRQ) != 0);
}

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  WK_SQL_TIME_COLUMNS,
  { "utid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UTID, WK_SQL_PER_RUN },
  { "state", WK_SQL_TEXT, get_state },
  { "cpu", WK_SQL_INTEGER, get_cpu, WK_SQL_CPU },
  { "io_wait", WK_SQL_INTEGER, get_io_wait },
  { "blocked_function", WK_SQL_TEXT, get_blocked_function, WK_SQL_MANY },
  { "waker_utid", WK_SQL_INTEGER, get_waker, WK_SQL_UTID },
  { "irq_context", WK_SQL_INTEGER, get_irq_context },
  { NULL },
};

const WkSqlTable wk_sql_thread_state_table = {
  .name = "thread_state",
  .summary = N_ ("When each thread ran, waited or slept, and who woke it"),
  .list_runs = list_runs,
  .columns = columns,
};
