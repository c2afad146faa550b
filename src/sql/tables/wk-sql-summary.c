#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_bounds (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, 1);
}

static void
list_faults (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, WK_N_FAULTS);
}

static WkCell
get_start (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->trace->summary->bounds.start);
}

static WkCell
get_end (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->trace->summary->bounds.end);
}

static WkCell
get_name (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_fault_info (row->id)->id);
}

static WkCell
get_count (WkSqlRow *row)
{
  return WK_INTEGER_CELL ((gint64) MIN (row->trace->summary->faults[row->id].count, G_MAXINT64));
}

static void
add_properties (const WkTrace *trace, GArray *runs, WkPropertyKind kind)
{
  for (guint32 i = 0; i < trace->n_properties; i++)
    if (trace->properties[i].kind == kind)
      wk_sql_add_id (runs, i);
}

static void
list_facts (const WkTrace *trace, GArray *runs)
{
  add_properties (trace, runs, WK_PROPERTY_FACT);
}

static void
list_sources (const WkTrace *trace, GArray *runs)
{
  add_properties (trace, runs, WK_PROPERTY_SOURCE);
}

static WkCell
get_property_name (WkSqlRow *row)
{
  return wk_string_cell (row->trace, row->trace->properties[row->id].name);
}

static WkCell
get_fact (WkSqlRow *row)
{
  return wk_string_cell (row->trace, row->trace->properties[row->id].value);
}

static WkCell
get_packets (WkSqlRow *row)
{
  return WK_INTEGER_CELL ((gint64) row->trace->properties[row->id].packets);
}

static const WkSqlColumn metadata_columns[] = {
  { "name", WK_SQL_TEXT, get_property_name, WK_SQL_UNIQUE },
  { "str_value", WK_SQL_TEXT, get_fact, WK_SQL_UNIQUE },
  { NULL },
};

static const WkSqlColumn source_columns[] = {
  { "name", WK_SQL_TEXT, get_property_name, WK_SQL_UNIQUE },
  { "packets", WK_SQL_INTEGER, get_packets },
  { NULL },
};

static const WkSqlColumn bounds_columns[] = {
  { "start_ts", WK_SQL_INTEGER, get_start },
  { "end_ts", WK_SQL_INTEGER, get_end },
  { NULL },
};

static const WkSqlColumn stats_columns[] = {
  { "name", WK_SQL_TEXT, get_name, WK_SQL_UNIQUE },
  { "value", WK_SQL_INTEGER, get_count },
  { NULL },
};

const WkSqlTable wk_sql_trace_bounds_table = {
  .name = "trace_bounds",
  .summary = N_ ("The times of the first and the last event"),
  .list_runs = list_bounds,
  .columns = bounds_columns,
};

const WkSqlTable wk_sql_stats_table = {
  .name = "stats",
  .summary = N_ ("What was skipped or lost, and how often"),
  .list_runs = list_faults,
  .columns = stats_columns,
};

const WkSqlTable wk_sql_metadata_table = {
  .name = "metadata",
  .summary = N_ ("What the trace says of its device and its recording"),
  .list_runs = list_facts,
  .columns = metadata_columns,
};

const WkSqlTable wk_sql_data_source_table = {
  .name = "data_source",
  .summary = N_ ("The data sources of a Perfetto trace"),
  .list_runs = list_sources,
  .columns = source_columns,
};
