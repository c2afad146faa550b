#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes (runs, trace, WK_ROW_SCHED, FALSE);
}

static gboolean
find_states (const WkTrace *trace, gint64 utid, GArray *spans)
{
  const WkLane *lane;

  if (utid == WK_UTID_IDLE)
    return FALSE;
  if (utid < 0 || utid >= trace->n_threads)
    return TRUE;

  lane = wk_thread_lane (trace, (WkUtid) utid, WK_TRACK_THREAD_STATE);
  if (lane != NULL)
    wk_sql_add_run (spans, lane->first, lane->end);
  return TRUE;
}

/* The switch that begins a Running state also begins a row on its CPU. */
static guint32
follow_state (const WkTrace *trace, guint32 state)
{
  const WkRowData *data = &trace->data[state];
  const WkLane *lane;

  if (data->state != WK_STATE_RUNNING)
    return WK_NONE;

  lane = wk_cpu_lane (trace, (guint) data->thread.cpu, WK_TRACK_CPU_SCHED);
  if (lane == NULL)
    return WK_NONE;

  for (WkRow row = wk_lane_first_from (trace, lane, wk_row_start (trace, state));
       row < lane->end && wk_row_start (trace, row) == wk_row_start (trace, state); row++)
    if (trace->data[row].event == data->event)
      return row;
  return WK_NONE;
}

static const WkSqlSeek by_thread = { find_states, follow_state };

static WkCell
get_utid (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_data (row)->sched.utid);
}

static WkCell
get_end_state (WkSqlRow *row)
{
  const WkRowData *data = wk_sql_data (row);

  return data->flags & WK_ROW_UNFINISHED ? WK_NULL_CELL : wk_sql_state_cell (data->state);
}

static WkCell
get_priority (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_data (row)->sched.priority);
}

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  WK_SQL_TIME_COLUMNS,
  { "cpu", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_CPU, WK_SQL_PER_RUN },
  { "utid", WK_SQL_INTEGER, get_utid, WK_SQL_UTID, .seek = &by_thread },
  { "end_state", WK_SQL_TEXT, get_end_state },
  { "priority", WK_SQL_INTEGER, get_priority },
  { NULL },
};

const WkSqlTable wk_sql_sched_table = {
  .name = "sched",
  .alias = "sched_slice",
  .summary = N_ ("Which thread ran on which CPU"),
  .list_runs = list_runs,
  .columns = columns,
};
