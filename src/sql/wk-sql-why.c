/* The table-valued functions why (tid, from, to) and why_frame (id). */

#include <glib/gi18n.h>

#include "wk-sql-database.h"
#include "wk-sql-list-cursor.h"
#include "wk-sql-table.h"
#include "wk-why.h"

#define MOST_STEPS 2000000
#define MOST_ARGUMENTS 3

typedef struct
{
  sqlite3_vtab base;
  WkSqlDatabase *database;
  int n_arguments;
} Table;

typedef struct
{
  WkStep step; /* without its chain */
  WkUtid utid;
  const char *tids;
  const char *utids;
  const char *vias;
} Row;

typedef struct
{
  WkSqlListCursor list; /* it owns the rows */
  const WkSqlDatabase *database;
  GStringChunk *texts;
  GString *scratch;
  gint64 arguments[MOST_ARGUMENTS];
} Cursor;

/* ---- Columns ---- */

#define COLUMN(name, value)                                                                        \
  static WkCell name (const WkTrace *trace, const Row *row) { return value; }

static WkCell
slice_cell (const WkTrace *trace, WkRow slice)
{
  return wk_string_cell (trace, slice != WK_NONE ? trace->data[slice].slice.name : 0);
}

static WkCell
function_cell (const WkTrace *trace, WkRow state)
{
  const gboolean is_known = state != WK_NONE && (trace->data[state].flags & WK_ROW_IO_KNOWN);

  return wk_string_cell (trace, is_known ? trace->data[state].thread.blocked_function : 0);
}

/* NULL for a step of another kind. */
static WkCell
flag_cell (const Row *row, WkStepKind kind, WkStepFlags flag)
{
  return row->step.kind == kind ? WK_INTEGER_CELL ((row->step.flags & flag) != 0) : WK_NULL_CELL;
}

static WkCell
positive_cell (gint64 value)
{
  return value > 0 ? WK_INTEGER_CELL (value) : WK_NULL_CELL;
}

COLUMN (get_start, WK_INTEGER_CELL (row->step.range.start))
COLUMN (get_duration, WK_INTEGER_CELL (row->step.range.end - row->step.range.start))
COLUMN (get_kind, WK_TEXT_CELL (wk_step_kind_id (row->step.kind)))
COLUMN (get_cause, WK_TEXT_CELL (wk_cause_id (row->step.cause)))
COLUMN (get_tid, wk_tid_cell (trace, row->utid))
COLUMN (get_utid, wk_id_cell (row->utid))
COLUMN (get_slice, slice_cell (trace, row->step.slice))
COLUMN (get_slice_id, wk_id_cell (row->step.slice))
COLUMN (get_tids, WK_TEXT_CELL (row->tids))
COLUMN (get_utids, WK_TEXT_CELL (row->utids))
COLUMN (get_vias, WK_TEXT_CELL (row->vias))
COLUMN (get_on_cpu_tid, wk_tid_cell (trace, row->step.on_cpu))
COLUMN (get_on_cpu_utid, wk_id_cell (row->step.on_cpu))
COLUMN (get_cpu, wk_natural_cell (row->step.cpu))
COLUMN (get_cluster, wk_natural_cell (row->step.cpu >= 0 ? trace->cpus[row->step.cpu].cluster : -1))
COLUMN (get_frequency, positive_cell (row->step.frequency))
COLUMN (get_limit, positive_cell (row->step.limit))
COLUMN (get_bigger_idle, flag_cell (row, WK_STEP_RUNNING, WK_STEP_BIGGER_IDLE))
COLUMN (get_other_idle, flag_cell (row, WK_STEP_RUNNABLE, WK_STEP_OTHER_IDLE))
COLUMN (get_offline, flag_cell (row, WK_STEP_RUNNABLE, WK_STEP_OFFLINE))
COLUMN (get_function, function_cell (trace, row->step.state))
COLUMN (get_uncertain, flag_cell (row, row->step.kind, WK_STEP_UNCERTAIN))

static const struct
{
  const char *declaration;
  WkCell (*get) (const WkTrace *trace, const Row *row);
} columns[] = {
  { "ts INTEGER", get_start },
  { "dur INTEGER", get_duration },
  { "kind TEXT", get_kind },
  { "cause TEXT", get_cause },
  { "tid INTEGER", get_tid },
  { "utid INTEGER", get_utid },
  { "slice TEXT", get_slice },
  { "slice_id INTEGER", get_slice_id },
  { "chain TEXT", get_tids },
  { "utid_chain TEXT", get_utids },
  { "via TEXT", get_vias },
  { "on_cpu_tid INTEGER", get_on_cpu_tid },
  { "on_cpu_utid INTEGER", get_on_cpu_utid },
  { "cpu INTEGER", get_cpu },
  { "cluster INTEGER", get_cluster },
  { "freq INTEGER", get_frequency },
  { "freq_limit INTEGER", get_limit },
  { "idle_bigger_cpu INTEGER", get_bigger_idle },
  { "idle_other_cpu INTEGER", get_other_idle },
  { "offline_cpu INTEGER", get_offline },
  { "blocked_function TEXT", get_function },
  { "uncertain INTEGER", get_uncertain },
};

#define N_COLUMNS ((int) G_N_ELEMENTS (columns))

/* ---- Rows ---- */

typedef enum
{
  TIDS,
  UTIDS,
  VIAS,
} Listing;

static const char *
list_chain (Cursor *cursor, const WkStep *step, Listing listing)
{
  const WkHop *first = step->chain + (listing == VIAS);
  GString *text = g_string_truncate (cursor->scratch, 0);

  for (const WkHop *hop = first; hop < step->chain + step->length; hop++)
    {
      const WkCell id = listing == TIDS ? wk_tid_cell (cursor->database->trace, hop->utid)
                                        : wk_id_cell (hop->utid);

      if (hop > first)
        g_string_append_c (text, ',');
      if (listing == VIAS)
        g_string_append (text, wk_via_id (hop->via));
      else
        wk_cell_append_plain (&id, text);
    }
  return g_string_chunk_insert_const (cursor->texts, text->str);
}

static gboolean
add_row (const WkStep *step, gpointer user_data)
{
  Cursor *cursor = user_data;
  Row row = { *step, wk_step_thread (step) };

  row.step.chain = NULL;
  row.tids = list_chain (cursor, step, TIDS);
  row.utids = list_chain (cursor, step, UTIDS);
  row.vias = list_chain (cursor, step, VIAS);
  g_array_append_val (cursor->list.rows, row);
  return cursor->list.rows->len <= MOST_STEPS &&
         !g_cancellable_is_cancelled (cursor->database->cancellable);
}

/* Returns NULL, or a new string that says why there is no question. */
static char *
ask (const WkTrace *trace, const gint64 *arguments, int count, WkQuestion *question)
{
  const long long id = arguments[0];
  WkUtid utid;

  if (count == 1)
    {
      if (id < 0 || id >= trace->n_rows || wk_row_kind (trace, (WkRow) id) != WK_ROW_FRAME)
        return g_strdup_printf (_("No row of the table “frame” has the id %lld"), id);
      *question = wk_question_of_frame (trace, (WkRow) id);
      return NULL;
    }
  utid = wk_trace_find_thread (trace, id, arguments[1]);
  if (utid == WK_NONE)
    return g_strdup_printf (_("No thread had the id %lld at that time"), id);
  *question =
      wk_question_of_span (utid, (WkRange){ CLAMP (arguments[1], -WK_TIME_MAX, WK_TIME_MAX),
                                            CLAMP (arguments[2], -WK_TIME_MAX, WK_TIME_MAX) });
  return NULL;
}

static int
start (sqlite3_vtab_cursor *base, int number, const char *plan, int argc, sqlite3_value **argv)
{
  Cursor *cursor = (Cursor *) base;
  const WkTrace *trace = cursor->database->trace;
  g_autofree char *refusal = NULL;
  WkQuestion question;

  cursor->list.at = 0;
  g_array_set_size (cursor->list.rows, 0);
  for (int i = 0; i < argc; i++)
    {
      if (sqlite3_value_type (argv[i]) == SQLITE_NULL)
        return SQLITE_OK;
      if (sqlite3_value_numeric_type (argv[i]) > SQLITE_FLOAT)
        return wk_sql_fail (base->pVtab, _("The arguments of why() and why_frame() are numbers"));
      cursor->arguments[i] = sqlite3_value_int64 (argv[i]);
    }
  refusal = ask (trace, cursor->arguments, argc, &question);
  if (refusal != NULL)
    return wk_sql_fail (base->pVtab, refusal);
  if (wk_why_walk (trace, &question, add_row, cursor))
    return SQLITE_OK;
  if (cursor->list.rows->len <= MOST_STEPS)
    return SQLITE_INTERRUPT;
  return wk_sql_fail (base->pVtab,
                      _("The answer has more than two million rows. Ask about less time."));
}

/* ---- The module ---- */

static int
connect_table (sqlite3 *db,
               void *database,
               int argc,
               const char *const *argv,
               sqlite3_vtab **out,
               char **message)
{
  const gboolean of_frame = g_str_equal (argv[0], "why_frame");
  g_autoptr (GString) sql = g_string_new ("CREATE TABLE x (");
  const Table table = { .database = database, .n_arguments = of_frame ? 1 : MOST_ARGUMENTS };

  for (int i = 0; i < N_COLUMNS; i++)
    g_string_append_printf (sql, "%s, ", columns[i].declaration);
  g_string_append (sql, of_frame ? "frame_id HIDDEN)"
                                 : "asked_tid HIDDEN, asked_from HIDDEN, asked_to HIDDEN)");
  return wk_sql_connect (db, sql->str, &table, sizeof table, out);
}

static int
disconnect_table (sqlite3_vtab *table)
{
  g_free (table);
  return SQLITE_OK;
}

static int
choose_plan (sqlite3_vtab *base, sqlite3_index_info *info)
{
  const int all = (1 << ((Table *) base)->n_arguments) - 1;
  int given = 0;
  int usable = 0;

  for (int i = 0; i < info->nConstraint; i++)
    {
      const int place = info->aConstraint[i].iColumn - N_COLUMNS;

      if (place < 0 || info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ)
        continue;
      given |= 1 << place;
      if (!info->aConstraint[i].usable || (usable & 1 << place))
        continue;
      usable |= 1 << place;
      info->aConstraintUsage[i].argvIndex = place + 1;
      info->aConstraintUsage[i].omit = TRUE;
    }
  if (given != all)
    return wk_sql_fail (base, _("Write why(tid, from, to) or why_frame(id)"));
  info->estimatedCost = 1000;
  info->estimatedRows = 100;
  return usable == all ? SQLITE_OK : SQLITE_CONSTRAINT;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
  Cursor *cursor = g_new0 (Cursor, 1);

  cursor->database = ((Table *) table)->database;
  cursor->list.rows = g_array_new (FALSE, FALSE, sizeof (Row));
  cursor->texts = g_string_chunk_new (1024);
  cursor->scratch = g_string_new (NULL);
  *out = &cursor->list.base;
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *base)
{
  Cursor *cursor = (Cursor *) base;

  g_array_unref (cursor->list.rows);
  g_string_chunk_free (cursor->texts);
  g_string_free (cursor->scratch, TRUE);
  g_free (cursor);
  return SQLITE_OK;
}

static int
read_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int place)
{
  const Cursor *cursor = (Cursor *) base;
  const WkCell cell =
      place < N_COLUMNS
          ? columns[place].get (cursor->database->trace,
                                &g_array_index (cursor->list.rows, Row, cursor->list.at))
          : WK_INTEGER_CELL (cursor->arguments[place - N_COLUMNS]);

  if (cell.type == WK_CELL_INTEGER)
    sqlite3_result_int64 (context, cell.integer);
  else if (cell.type == WK_CELL_TEXT)
    sqlite3_result_text (context, cell.text, -1, SQLITE_TRANSIENT);
  return SQLITE_OK;
}

int
wk_sql_add_why (WkSqlDatabase *database)
{
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xFilter = start,
    .xNext = wk_sql_list_next,
    .xColumn = read_column,
    .xRowid = wk_sql_list_rowid,
    .xEof = wk_sql_list_is_at_end,
    .xClose = close_cursor,
  };
  const int code = sqlite3_create_module (database->db, "why", &module, database);

  return code != SQLITE_OK ? code
                           : sqlite3_create_module (database->db, "why_frame", &module, database);
}
