/* Perfetto's three tables of stacks, from the store's one. A frame's id is that of its first
 * callsite, and a mapping's is that of its path as a string. */

#include <glib/gi18n.h>

#include "wk-id-map.h"
#include "wk-sql-catalog.h"

typedef struct
{
  guint32 depth;
  WkCallsiteId frame;
} Derived;

static gpointer
derive (const WkTrace *trace)
{
  Derived *derived = g_new0 (Derived, trace->n_callsites);
  g_auto (WkIdMap) frames = { 0 };

  for (WkCallsiteId id = 0; id < trace->n_callsites; id++)
    {
      const WkCallsite *callsite = &trace->callsites[id];
      const guint64 key = (guint64) callsite->name << 32 | callsite->module;

      if (wk_id_map_get (&frames, key) == WK_ID_MAP_ABSENT)
        wk_id_map_set (&frames, key, id);
      derived[id].frame = wk_id_map_get (&frames, key);
      derived[id].depth = callsite->parent < id ? derived[callsite->parent].depth + 1 : 0;
    }
  return derived;
}

static void
list_callsites (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_run (runs, 0, trace->n_callsites);
}

static void
list_frames (const WkTrace *trace, GArray *runs)
{
  g_autofree Derived *derived = derive (trace);

  for (WkCallsiteId id = 0; id < trace->n_callsites; id++)
    if (derived[id].frame == id)
      wk_sql_add_id (runs, id);
}

static void
list_mappings (const WkTrace *trace, GArray *runs)
{
  g_autofree guint8 *is_module = g_new0 (guint8, trace->n_strings);

  for (WkCallsiteId id = 0; id < trace->n_callsites; id++)
    if (trace->callsites[id].module < trace->n_strings)
      is_module[trace->callsites[id].module] = TRUE;
  for (WkStringId id = 0; id < trace->n_strings; id++)
    if (is_module[id])
      wk_sql_add_id (runs, id);
}

#define COLUMN(name, value)                                                                        \
  static WkCell name (WkSqlRow *row) { return value; }

COLUMN (get_depth, WK_INTEGER_CELL (((const Derived *) row->derived)[row->id].depth))
COLUMN (get_frame, WK_INTEGER_CELL (((const Derived *) row->derived)[row->id].frame))
COLUMN (get_parent, wk_id_cell (row->trace->callsites[row->id].parent))
COLUMN (get_name, wk_string_cell (row->trace, row->trace->callsites[row->id].name))
COLUMN (get_mapping, WK_INTEGER_CELL (row->trace->callsites[row->id].module))
COLUMN (get_path, WK_TEXT_CELL (wk_trace_string (row->trace, row->id)))
COLUMN (get_nothing, WK_NULL_CELL)

static const WkSqlColumn callsite_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "depth", WK_SQL_INTEGER, get_depth, WK_SQL_MANY },
  { "parent_id", WK_SQL_INTEGER, get_parent, WK_SQL_UNIQUE },
  { "frame_id", WK_SQL_INTEGER, get_frame, WK_SQL_MANY },
  { NULL },
};

const WkSqlTable wk_sql_callsite_table = {
  .name = "stack_profile_callsite",
  .summary = N_ ("The tree of all call stacks"),
  .list_runs = list_callsites,
  .derive = derive,
  .columns = callsite_columns,
};

static const WkSqlColumn frame_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "name", WK_SQL_TEXT, get_name, WK_SQL_UNIQUE },
  { "mapping", WK_SQL_INTEGER, get_mapping, WK_SQL_MANY },
  /* For coalesce (deobfuscated_name, name). */
  { "deobfuscated_name", WK_SQL_TEXT, get_nothing, WK_SQL_FEW, WK_SQL_HIDDEN },
  { NULL },
};

const WkSqlTable wk_sql_stack_frame_table = {
  .name = "stack_profile_frame",
  .summary = N_ ("The functions in call stacks"),
  .list_runs = list_frames,
  .columns = frame_columns,
};

static const WkSqlColumn mapping_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_UNIQUE, WK_SQL_ID },
  { "name", WK_SQL_TEXT, get_path, WK_SQL_UNIQUE },
  { NULL },
};

const WkSqlTable wk_sql_mapping_table = {
  .name = "stack_profile_mapping",
  .summary = N_ ("The binaries in call stacks"),
  .list_runs = list_mappings,
  .columns = mapping_columns,
};
