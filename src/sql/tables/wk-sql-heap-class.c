#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

static void
list_runs (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_heap_classes);
}

#define COLUMN(name, value)                                                                        \
  static WkCell name (WkSqlRow *row)                                                               \
  {                                                                                                \
    const WkHeapClass *class = &row->trace->heap_classes[row->id];                                 \
    return value;                                                                                  \
  }

COLUMN (get_time, WK_INTEGER_CELL (class->time))
COLUMN (get_upid, wk_id_cell (class->upid))
COLUMN (get_name, wk_string_cell (row->trace, class->name))
COLUMN (get_count, WK_INTEGER_CELL (class->count))
COLUMN (get_size, WK_INTEGER_CELL (class->size))
COLUMN (get_retained, WK_INTEGER_CELL (class->retained))

static const WkSqlColumn columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "ts", WK_SQL_INTEGER, get_time, WK_SQL_MANY, WK_SQL_START },
  { "upid", WK_SQL_INTEGER, get_upid, WK_SQL_UPID },
  { "name", WK_SQL_TEXT, get_name, WK_SQL_MANY },
  { "count", WK_SQL_INTEGER, get_count, WK_SQL_MANY },
  { "size", WK_SQL_INTEGER, get_size, WK_SQL_MANY },
  { "retained_size", WK_SQL_INTEGER, get_retained, WK_SQL_MANY },
  { NULL },
};

const WkSqlTable wk_sql_heap_class_table = {
  .name = "java_heap_class",
  .summary = N_ ("A Java heap’s objects by their class"),
  .list_runs = list_runs,
  .columns = columns,
};
