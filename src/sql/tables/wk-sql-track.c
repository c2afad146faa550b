#include <glib/gi18n.h>

#include "wk-sql-catalog.h"

#define SLICES (1U << WK_ROW_SLICE)
#define COUNTERS (1U << WK_ROW_COUNTER)
#define ANY_SCOPE G_MAXUINT

/* @kinds and @scopes have a bit for each WkRowKind and WkScope. */
static void
add_tracks (const WkTrace *trace, GArray *runs, guint kinds, guint scopes)
{
  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    {
      const WkTrackInfo *info = wk_track_info (trace->tracks[track].type);

      if ((kinds & 1U << info->rows) && (scopes & 1U << info->scope) &&
          !wk_track_mimics_slices (trace->tracks[track].type))
        wk_sql_add_id (runs, track);
    }
}

static void
list_tracks (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, SLICES | COUNTERS, ANY_SCOPE);
}

static void
list_thread_tracks (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, SLICES, 1U << WK_SCOPE_THREAD);
}

static void
list_process_tracks (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, SLICES, 1U << WK_SCOPE_PROCESS);
}

static void
list_cpu_tracks (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, SLICES, 1U << WK_SCOPE_CPU);
}

static void
list_counters (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, COUNTERS, ANY_SCOPE);
}

static void
list_cpu_counters (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, COUNTERS, 1U << WK_SCOPE_CPU);
}

static void
list_process_counters (const WkTrace *trace, GArray *runs)
{
  add_tracks (trace, runs, COUNTERS, 1U << WK_SCOPE_PROCESS);
}

static WkCell
get_name (WkSqlRow *row)
{
  return wk_sql_track_name_cell (row->trace, &row->trace->tracks[row->id]);
}

static WkCell
get_type (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_track_info (row->trace->tracks[row->id].type)->id);
}

static WkCell
get_unit (WkSqlRow *row)
{
  return wk_optional_text_cell (wk_track_unit (row->trace, row->id));
}

static WkCell
get_group (WkSqlRow *row)
{
  const WkTrace *trace = row->trace;
  const WkGroupId group = trace->tracks[row->id].group;

  return wk_string_cell (trace, group != 0 ? trace->groups[group].name : 0);
}

static WkCell
get_owner (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->trace->tracks[row->id].owner);
}

/* clang-format off */
#define TRACK \
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_TRACK, WK_SQL_ID }, \
  { "name", WK_SQL_TEXT, get_name, WK_SQL_MANY }, \
  { "type", WK_SQL_TEXT, get_type }, \
  { "group_name", WK_SQL_TEXT, get_group, WK_SQL_MANY }
#define UNIT { "unit", WK_SQL_TEXT, get_unit }
#define UTID { "utid", WK_SQL_INTEGER, get_owner, WK_SQL_UTID }
#define UPID { "upid", WK_SQL_INTEGER, get_owner, WK_SQL_UPID }
#define CPU { "cpu", WK_SQL_INTEGER, get_owner, WK_SQL_CPU }
/* clang-format on */

const WkSqlTable wk_sql_track_table = {
  .name = "track",
  .summary = N_ ("Tracks of slices and counters"),
  .list_runs = list_tracks,
  .columns = WK_SQL_COLUMNS (TRACK),
};

const WkSqlTable wk_sql_thread_track_table = {
  .name = "thread_track",
  .summary = N_ ("Tracks of threads’ slices"),
  .list_runs = list_thread_tracks,
  .columns = WK_SQL_COLUMNS (TRACK, UTID),
};

const WkSqlTable wk_sql_process_track_table = {
  .name = "process_track",
  .summary = N_ ("Tracks of processes’ async slices"),
  .list_runs = list_process_tracks,
  .columns = WK_SQL_COLUMNS (TRACK, UPID),
};

const WkSqlTable wk_sql_cpu_track_table = {
  .name = "cpu_track",
  .summary = N_ ("Tracks of CPUs’ interrupts and functions"),
  .list_runs = list_cpu_tracks,
  .columns = WK_SQL_COLUMNS (TRACK, CPU),
};

const WkSqlTable wk_sql_counter_track_table = {
  .name = "counter_track",
  .summary = N_ ("Tracks of counters"),
  .list_runs = list_counters,
  .columns = WK_SQL_COLUMNS (TRACK, UNIT),
};

const WkSqlTable wk_sql_cpu_counter_track_table = {
  .name = "cpu_counter_track",
  .summary = N_ ("Tracks of CPUs’ frequencies, limits and idle states"),
  .list_runs = list_cpu_counters,
  .columns = WK_SQL_COLUMNS (TRACK, UNIT, CPU),
};

const WkSqlTable wk_sql_process_counter_track_table = {
  .name = "process_counter_track",
  .summary = N_ ("Tracks of processes’ counters"),
  .list_runs = list_process_counters,
  .columns = WK_SQL_COLUMNS (TRACK, UNIT, UPID),
};
