/* Samples of threads and of heaps. Their ids are places in WkTrace.samples. */

#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
add_samples (const WkTrace *trace, GArray *runs, WkProfileKind kind)
{
  guint32 count = 0;

  for (guint32 i = 0; i < trace->n_profiles; i++)
    count += trace->profiles[i].kind == kind ? trace->profiles[i].n_samples : 0;
  if (count == 0 || count == trace->n_samples)
    wk_sql_add_run (runs, 0, count);
  else
    for (guint32 i = 0; i < trace->n_samples; i++)
      if (trace->profiles[trace->samples[i].profile].kind == kind)
        wk_sql_add_id (runs, i);
}

static void
list_timed (const WkTrace *trace, GArray *runs)
{
  add_samples (trace, runs, WK_PROFILE_SAMPLES);
}

static void
list_allocations (const WkTrace *trace, GArray *runs)
{
  add_samples (trace, runs, WK_PROFILE_NATIVE_HEAP);
}

static void
list_paths (const WkTrace *trace, GArray *runs)
{
  add_samples (trace, runs, WK_PROFILE_JAVA_HEAP);
}

#define COLUMN(name, value)                                                                        \
  static WkCell name (WkSqlRow *row)                                                               \
  {                                                                                                \
    const WkSample *sample = &row->trace->samples[row->id];                                        \
    return value;                                                                                  \
  }

COLUMN (get_time, WK_INTEGER_CELL (sample->time))
COLUMN (get_owner, wk_id_cell (sample->owner))
COLUMN (get_cpu, sample->cpu != WK_NO_CPU ? WK_INTEGER_CELL (sample->cpu) : WK_NULL_CELL)
COLUMN (get_callsite, wk_id_cell (sample->callsite))
COLUMN (get_profile, wk_string_cell (row->trace, row->trace->profiles[sample->profile].name))
COLUMN (get_count, WK_INTEGER_CELL (sample->count))
COLUMN (get_weight, WK_INTEGER_CELL (sample->weight))
COLUMN (get_event, wk_id_cell (sample->event))

static const WkSqlColumn timed_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_time, WK_SQL_UNIQUE, WK_SQL_START },
  { "utid", WK_SQL_INTEGER, get_owner, WK_SQL_UTID },
  { "cpu", WK_SQL_INTEGER, get_cpu, WK_SQL_CPU },
  { "callsite_id", WK_SQL_INTEGER, get_callsite, WK_SQL_MANY },
  { "event", WK_SQL_TEXT, get_profile },
  { "period", WK_SQL_INTEGER, get_weight, WK_SQL_MANY },
  { "arg_set_id", WK_SQL_INTEGER, get_event, WK_SQL_EVENT },
  { NULL },
};

const WkSqlTable wk_sql_perf_sample_table = {
  .name = "perf_sample",
  .alias = "cpu_profile_stack_sample",
  .summary = N_ ("Samples of threads’ call stacks"),
  .list_runs = list_timed,
  .columns = timed_columns,
};

static const WkSqlColumn allocation_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_time, WK_SQL_MANY, WK_SQL_START },
  { "upid", WK_SQL_INTEGER, get_owner, WK_SQL_UPID },
  { "heap_name", WK_SQL_TEXT, get_profile },
  { "callsite_id", WK_SQL_INTEGER, get_callsite, WK_SQL_MANY },
  { "count", WK_SQL_INTEGER, get_count, WK_SQL_MANY },
  { "size", WK_SQL_INTEGER, get_weight, WK_SQL_MANY },
  { NULL },
};

const WkSqlTable wk_sql_allocation_table = {
  .name = "heap_profile_allocation",
  .summary = N_ ("What each call stack allocated and freed between heap dumps"),
  .list_runs = list_allocations,
  .columns = allocation_columns,
};

static const WkSqlColumn path_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_time, WK_SQL_MANY, WK_SQL_START },
  { "upid", WK_SQL_INTEGER, get_owner, WK_SQL_UPID },
  { "callsite_id", WK_SQL_INTEGER, get_callsite, WK_SQL_MANY },
  { "count", WK_SQL_INTEGER, get_count, WK_SQL_MANY },
  { "size", WK_SQL_INTEGER, get_weight, WK_SQL_MANY },
  { NULL },
};

const WkSqlTable wk_sql_heap_path_table = {
  .name = "java_heap_path",
  .summary = N_ ("A Java heap’s objects by their path from the roots"),
  .list_runs = list_paths,
  .columns = path_columns,
};
