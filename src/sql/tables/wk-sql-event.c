#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_events);
}

static void
list_kernel_events (const WkTrace *trace, GArray *runs)
{
  guint n_kernels = 0;

  for (guint type = 0; type < trace->n_event_types; type++)
    n_kernels += trace->event_types[type].is_kernel;
  if (n_kernels == trace->n_event_types)
    list_runs (trace, runs);
  else
    for (WkEventId event = 0; n_kernels > 0 && event < trace->n_events; event++)
      if (wk_event_type (trace, event)->is_kernel)
        wk_sql_add_id (runs, event);
}

static WkCell
get_time (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_event_time (row->trace, row->id));
}

static WkCell
get_name (WkSqlRow *row)
{
  const WkTrace *trace = row->trace;

  return WK_TEXT_CELL (wk_event_name (trace, row->id));
}

static WkCell
get_cpu (WkSqlRow *row)
{
  guint16 cpu = wk_trace_event (row->trace, row->id).cpu;

  return cpu == WK_NO_CPU ? WK_NULL_CELL : WK_INTEGER_CELL (cpu);
}

static WkCell
get_utid (WkSqlRow *row)
{
  return wk_id_cell (wk_trace_event (row->trace, row->id).utid);
}

static WkCell
get_key (WkSqlRow *row)
{
  return WK_TEXT_CELL (row->field->key);
}

static WkCell
get_display_value (WkSqlRow *row)
{
  return WK_TEXT_CELL (row->field->text);
}

static WkCell
get_int_value (WkSqlRow *row)
{
  return row->field->is_integer ? WK_INTEGER_CELL (row->field->integer) : WK_NULL_CELL;
}

static WkCell
get_string_value (WkSqlRow *row)
{
  return row->field->is_integer || row->field->is_real ? WK_NULL_CELL
                                                       : WK_TEXT_CELL (row->field->text);
}

static WkCell
get_real_value (WkSqlRow *row)
{
  return row->field->is_real ? WK_REAL_CELL (row->field->real) : WK_NULL_CELL;
}

static WkCell
get_value_type (WkSqlRow *row)
{
  if (row->field->is_real)
    return WK_TEXT_CELL ("real");
  return WK_TEXT_CELL (row->field->is_integer ? "int" : "string");
}

static const WkSqlColumn event_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_EVENT, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_time, WK_SQL_UNIQUE, WK_SQL_START },
  { "name", WK_SQL_TEXT, get_name },
  { "cpu", WK_SQL_INTEGER, get_cpu, WK_SQL_CPU },
  { "utid", WK_SQL_INTEGER, get_utid, WK_SQL_UTID },
  { "arg_set_id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_EVENT, WK_SQL_ID },
  { NULL },
};

static const WkSqlColumn args_columns[] = {
  { "arg_set_id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_EVENT, WK_SQL_ID },
  { "key", WK_SQL_TEXT, get_key, WK_SQL_FEW, WK_SQL_OF_FIELD },
  { "display_value", WK_SQL_TEXT, get_display_value, WK_SQL_MANY, WK_SQL_OF_FIELD },
  { "int_value", WK_SQL_INTEGER, get_int_value, WK_SQL_MANY, WK_SQL_OF_FIELD },
  { "string_value", WK_SQL_TEXT, get_string_value, WK_SQL_MANY, WK_SQL_OF_FIELD },
  { "real_value", WK_SQL_NUMBER, get_real_value, WK_SQL_MANY, WK_SQL_OF_FIELD },
  { "value_type", WK_SQL_TEXT, get_value_type, WK_SQL_FEW, WK_SQL_OF_FIELD },
  { "flat_key", WK_SQL_TEXT, get_key, WK_SQL_FEW, WK_SQL_OF_FIELD | WK_SQL_HIDDEN },
  { NULL },
};

const WkSqlTable wk_sql_ftrace_event_table = {
  .name = "ftrace_event",
  .alias = "raw",
  .summary = N_ ("Every event of the kernel, known or not"),
  .list_runs = list_kernel_events,
  .columns = event_columns,
};

const WkSqlTable wk_sql_event_table = {
  .name = "event",
  .summary = N_ ("Every event of the file, known or not"),
  .list_runs = list_runs,
  .columns = event_columns,
};

const WkSqlTable wk_sql_args_table = {
  .name = "args",
  .summary = N_ ("The fields of events, and of the slices that they began"),
  .list_runs = list_runs,
  .columns = args_columns,
  .row_per_field = TRUE,
};
