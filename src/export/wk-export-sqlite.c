/* The tables of SQL, with the range's rows, as a database. SQLite needs a file that it can seek in,
 * so the database is made in a temporary one and then copied out. */

#include <errno.h>
#include <glib/gi18n.h>
#include <sqlite3.h>
#include <unistd.h>

#include "wk-binder-calls.h"
#include "wk-error.h"
#include "wk-export-job.h"
#include "wk-files.h"
#include "wk-locks.h"
#include "wk-sql-catalog.h"

#define COPY_SIZE ((gsize) 256 * 1024)
#define SHARE_OF_TABLES 0.9 /* of the work; the rest is the copy */
#define STEPS_BETWEEN_CANCEL_CHECKS 65536

static const char prologue[] = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;";
static const char epilogue[] =
    "CREATE INDEX args_by_set ON args (arg_set_id);"
    "CREATE VIEW thread_slice AS SELECT slice.*, utid, tid, thread.name AS thread_name,"
    " is_main_thread, upid, pid, process.name AS process_name FROM slice"
    " JOIN thread_track ON thread_track.id = track_id JOIN thread USING (utid)"
    " LEFT JOIN process USING (upid);"
    "COMMIT;";

typedef struct
{
  WkExportJob *job;
  sqlite3 *db;
  guint64 n_done;
  guint64 n_rows; /* of all tables */

  /* The table that is being written. */
  const WkSqlTable *table;
  const WkSqlColumn *ts; /* any of these four may be NULL */
  const WkSqlColumn *dur;
  const WkSqlColumn *utid;
  const WkSqlColumn *upid;
  sqlite3_stmt *insert;
} Database;

static gboolean
check (Database *database, int code)
{
  WkExportJob *job = database->job;

  if (code == SQLITE_OK || code == SQLITE_DONE)
    return TRUE;
  if (!g_cancellable_set_error_if_cancelled (job->cancellable, wk_export_job_error (job)))
    g_set_error (wk_export_job_error (job), G_IO_ERROR, G_IO_ERROR_FAILED,
                 _("Cannot make the database in a temporary file: %s"), sqlite3_errstr (code));
  return FALSE;
}

static const WkSqlColumn *
column_of (const WkSqlTable *table, const char *name)
{
  return wk_sql_find_column (table, name, strlen (name));
}

/* Whether the table's numbers are WkRows. */
static gboolean
is_of_rows (const WkSqlTable *table)
{
  return table->columns[0].domain == WK_SQL_ROW && (table->columns[0].flags & WK_SQL_ID);
}

/* ---- Which rows ---- */

static gboolean
has_slice (const WkExportJob *job, WkRow row)
{
  const WkLane *lane = wk_row_lane (job->trace, row);
  const WkRows rows = wk_lane_rows_in (job->trace, lane, job->range);

  return row >= rows.first && row < rows.end &&
         wk_export_job_has_track (job, &job->trace->tracks[lane->track]);
}

/* The tables that are worked out from slices list those of the whole trace. This asks only the
 * range's. */
static void
add_from_slice (const WkExportJob *job, const WkSqlTable *table, WkRow row, GArray *runs)
{
  const WkTrace *trace = job->trace;
  WkBinderCall call;
  guint count = 0;
  const WkFlow *flows = table == &wk_sql_flow_table ? wk_row_flows_out (trace, row, &count) : NULL;

  for (guint i = 0; i < count; i++)
    if (has_slice (job, flows[i].to))
      wk_sql_add_id (runs, &flows[i] - trace->flows);
  if ((table == &wk_sql_lock_contention_table && wk_slice_is_lock_wait (trace, row)) ||
      (table == &wk_sql_binder_call_table && wk_binder_call_of (trace, row, &call) &&
       call.call == row))
    wk_sql_add_id (runs, row);
}

static void
list_from_slices (const WkExportJob *job, const WkSqlTable *table, GArray *runs)
{
  const WkTrace *trace = job->trace;

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrack *track = &trace->tracks[lane->track];
      const gboolean is_wanted =
          wk_track_info (track->type)->rows == WK_ROW_SLICE &&
          wk_export_job_has_track (job, track) &&
          (table != &wk_sql_lock_contention_table || track->type == WK_TRACK_THREAD_SLICES) &&
          (table != &wk_sql_binder_call_table || track->type == WK_TRACK_THREAD_BINDER);
      const WkRows rows = wk_lane_rows_in (trace, is_wanted ? lane : NULL, job->range);

      for (WkRow row = rows.first; row < rows.end; row++)
        if (table != &wk_sql_args_table)
          add_from_slice (job, table, row, runs);
        else if (wk_row_start (trace, row) >= job->range.start)
          break;
        else if (trace->data[row].event < job->first_event)
          wk_sql_add_run (runs, trace->data[row].event, trace->data[row].event + 1);
    }
}

static guint32
first_from (WkTrace *trace, const WkSqlColumn *ts, WkRows run, WkTime time)
{
  while (run.first < run.end)
    {
      const guint32 middle = run.first + (run.end - run.first) / 2;

      if (ts->get (&(WkSqlRow){ trace, middle }).integer < time)
        run.first = middle + 1;
      else
        run.end = middle;
    }
  return run.first;
}

/* Returns: (element-type WkRows): the table's rows in the range, and perhaps a few more. */
static GArray *
list_runs (const WkExportJob *job, const WkSqlTable *table)
{
  const WkSqlColumn *ts = column_of (table, "ts");
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (WkRows));

  if (table == &wk_sql_flow_table || table == &wk_sql_lock_contention_table ||
      table == &wk_sql_binder_call_table || table == &wk_sql_args_table)
    {
      list_from_slices (job, table, runs);
      if (table == &wk_sql_args_table)
        wk_sql_add_run (runs, job->first_event, job->end_event);
      return runs;
    }
  table->list_runs (job->trace, runs);
  for (guint i = 0; ts != NULL && (ts->flags & WK_SQL_START) && i < runs->len; i++)
    {
      WkRows *run = &g_array_index (runs, WkRows, i);
      const guint32 first = first_from (job->trace, ts, *run, job->range.start);

      run->end = first_from (job->trace, ts, *run, job->range.end);
      run->first = first - (is_of_rows (table) && first > run->first &&
                            wk_row_end (job->trace, first - 1) > job->range.start);
    }
  return runs;
}

static gboolean
is_asked_for (const Database *database, WkSqlRow *row)
{
  const WkExportJob *job = database->job;
  const WkSqlTable *table = database->table;
  WkCell owner;

  if (job->processes == NULL || (database->ts == NULL && !table->row_per_field))
    return TRUE;
  if (is_of_rows (table) && table != &wk_sql_log_table)
    return wk_export_job_has_track (job, wk_sql_track (row));
  if (table->row_per_field)
    {
      const WkUtid utid = wk_trace_event (job->trace, row->id).utid;

      return utid == WK_NONE || wk_export_job_has_process (job, job->trace->threads[utid].upid);
    }
  if (database->utid == NULL && database->upid == NULL)
    return TRUE;
  owner = (database->utid != NULL ? database->utid : database->upid)->get (row);
  return owner.type == WK_CELL_NULL ||
         wk_export_job_has_process (job, database->utid != NULL
                                             ? job->trace->threads[owner.integer].upid
                                             : (WkUpid) owner.integer);
}

/* ---- Writing ---- */

static gboolean
create_table (Database *database)
{
  static const char *const types[] = {
    [WK_SQL_INTEGER] = "INTEGER", [WK_SQL_TEXT] = "TEXT", [WK_SQL_NUMBER] = ""
  };
  const WkSqlTable *table = database->table;
  g_autoptr (GString) create = g_string_new (NULL);
  g_autoptr (GString) insert = g_string_new (NULL);
  const char *comma = "";

  g_string_printf (create, "CREATE TABLE %s (", table->name);
  g_string_printf (insert, "INSERT INTO %s VALUES (", table->name);
  for (const WkSqlColumn *column = table->columns; column->name != NULL; column++)
    if (!(column->flags & WK_SQL_HIDDEN))
      {
        const gboolean is_key =
            column == table->columns && (column->flags & WK_SQL_ID) && !table->row_per_field;

        g_string_append_printf (create, "%s\"%s\" %s%s", comma, column->name, types[column->type],
                                is_key ? " PRIMARY KEY" : "");
        g_string_append_printf (insert, "%s?", comma);
        comma = ", ";
      }
  return check (database, sqlite3_exec (database->db, g_string_append_c (create, ')')->str, NULL,
                                        NULL, NULL)) &&
         check (database, sqlite3_prepare_v2 (database->db, g_string_append_c (insert, ')')->str,
                                              -1, &database->insert, NULL));
}

/* @span is NULL where times stay as they are. */
static WkCell
cell_of (const Database *database, const WkSqlColumn *column, WkSqlRow *row, const WkRange *span)
{
  WkCell cell = column->get (row);
  const WkRange range = database->job->range;

  if (span != NULL && column == database->ts)
    cell.integer = span->start;
  else if (span != NULL && column == database->dur && cell.integer >= 0)
    cell.integer = span->end - span->start;
  else if (database->table == &wk_sql_trace_bounds_table)
    cell.integer = CLAMP (cell.integer, range.start, range.end);
  return cell;
}

static void
insert_row (Database *database, WkSqlRow *row, const WkRange *span)
{
  sqlite3_stmt *insert = database->insert;
  int place = 0;

  for (const WkSqlColumn *column = database->table->columns; column->name != NULL; column++)
    if (!(column->flags & WK_SQL_HIDDEN))
      {
        const WkCell cell = cell_of (database, column, row, span);

        place++;
        if (cell.type == WK_CELL_NULL)
          sqlite3_bind_null (insert, place);
        else if (cell.type == WK_CELL_TEXT)
          sqlite3_bind_text (insert, place, cell.text, -1, SQLITE_STATIC);
        else if (cell.type == WK_CELL_REAL)
          sqlite3_bind_double (insert, place, cell.real);
        else
          sqlite3_bind_int64 (insert, place, cell.integer);
      }
  check (database, sqlite3_step (insert));
  sqlite3_reset (insert);
}

static void
put_row (Database *database, WkSqlRow *row)
{
  WkExportJob *job = database->job;
  WkRange span;

  if (!is_asked_for (database, row))
    return;
  if (database->table->row_per_field)
    {
      guint count;
      const WkField *fields =
          wk_event_reader_arguments (job->reader, row->id, &count, wk_export_job_error (job));

      for (guint i = 0; i < count; i++)
        {
          row->field = &fields[i];
          insert_row (database, row, NULL);
        }
    }
  else if (!is_of_rows (database->table))
    insert_row (database, row, NULL);
  else if (wk_export_job_clip (job, row->id, wk_track_info (wk_sql_track (row)->type)->rows, &span))
    insert_row (database, row, &span);
}

static void
put_table (Database *database, const WkSqlTable *table, const GArray *runs)
{
  WkExportJob *job = database->job;
  g_autofree gpointer derived = table->derive != NULL ? table->derive (job->trace) : NULL;
  WkSqlRow row = { job->trace, .derived = derived, .reader = job->reader };

  database->table = table;
  database->ts = column_of (table, "ts");
  database->dur = column_of (table, "dur");
  database->utid = column_of (table, "utid");
  database->upid = column_of (table, "upid");
  if (!create_table (database))
    return;
  for (guint i = 0; i < runs->len; i++)
    for (row.id = g_array_index (runs, WkRows, i).first;
         row.id < g_array_index (runs, WkRows, i).end &&
         wk_export_job_step (job, database->n_done++, database->n_rows);
         row.id++)
      put_row (database, &row);
  sqlite3_finalize (database->insert);
}

static void
put_tables (Database *database)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (const WkSqlTable *const *table = wk_sql_tables; *table != NULL; table++)
    if ((*table)->list_runs != NULL && *table != &wk_sql_thread_slice_table)
      {
        GArray *runs = list_runs (database->job, *table);

        for (guint i = 0; i < runs->len; i++)
          database->n_rows +=
              g_array_index (runs, WkRows, i).end - g_array_index (runs, WkRows, i).first;
        g_ptr_array_add (tables, (gpointer) *table);
        g_ptr_array_add (lists, runs);
      }
  for (guint i = 0; i < tables->len && database->job->error == NULL; i++)
    put_table (database, tables->pdata[i], lists->pdata[i]);
}

static void
copy_out (WkExportJob *job, int fd)
{
  const guint64 total = lseek (fd, 0, SEEK_END);

  wk_export_job_begin_phase (job, 1);
  for (guint64 done = 0; done < total && wk_export_job_step (job, done, total); done += COPY_SIZE)
    {
      const gsize size = MIN (COPY_SIZE, total - done);

      if (wk_file_read_at (fd, g_string_set_size (job->text, size)->str, size, done) !=
          (gssize) size)
        wk_error_set_errno (&job->error, errno, _("Cannot read the temporary database"));
    }
}

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

void
wk_export_sqlite (WkExportJob *job)
{
  g_autofree char *path = NULL;
  const int fd = wk_file_open_temporary (NULL, &path, &job->error);
  Database database = { job };
  int code;

  if (fd < 0)
    return;
  code = sqlite3_open_v2 (path, &database.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  unlink (path);
  wk_export_job_begin_phase (job, SHARE_OF_TABLES);
  if (check (&database, code) &&
      check (&database, sqlite3_exec (database.db, prologue, NULL, NULL, NULL)))
    {
      sqlite3_progress_handler (database.db, STEPS_BETWEEN_CANCEL_CHECKS, is_cancelled,
                                job->cancellable);
      put_tables (&database);
    }
  if (job->error == NULL)
    check (&database, sqlite3_exec (database.db, epilogue, NULL, NULL, NULL));
  sqlite3_close (database.db);
  copy_out (job, fd);
  close (fd);
}
