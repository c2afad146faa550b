/* How a table of SQL is described. It holds no data: its rows are numbers into the trace, and each
 * column is a function of that number.
 *
 * A table's rows come in runs of consecutive numbers, such as the lanes of the slice tracks. A
 * column's flags say what is known of its values within a run, and the planner and the scan work
 * from those flags alone. So a new table is one file in tables/ and a row in wk-sql-catalog.c. */

#pragma once

#include "wk-event-reader.h"
#include "wk-lookup.h"
#include "wk-selection.h"
#include "wk-trace-cells.h"

/* The row that a column is asked about. */
typedef struct
{
  WkTrace *trace;
  guint32 id;
  const WkLane *lane;    /* a guess; see wk_sql_lane () */
  gconstpointer derived; /* from WkSqlTable.derive */

  /* In a table with a row for each field of an event. */
  WkEventReader *reader;
  const WkField *field;
} WkSqlRow;

typedef enum
{
  WK_SQL_INTEGER,
  WK_SQL_TEXT, /* lives as long as the trace, unless the column is WK_SQL_OF_FIELD */
  WK_SQL_NUMBER,
} WkSqlType;

typedef enum
{
  WK_SQL_ID = 1 << 0,       /* it is WkSqlRow.id */
  WK_SQL_SORTED = 1 << 1,   /* never NULL, and ascending within a run */
  WK_SQL_START = 1 << 2,    /* the same, and a time */
  WK_SQL_END = 1 << 3,      /* ts + dur, where the rows of a run do not overlap */
  WK_SQL_PER_RUN = 1 << 4,  /* the same for all rows of a run */
  WK_SQL_OF_FIELD = 1 << 5, /* read from WkSqlRow.field */
  WK_SQL_HIDDEN = 1 << 6,
} WkSqlFlags;

/* What a column's values are: for the planner's estimates, and for links to the timeline. */
typedef enum
{
  WK_SQL_FEW,    /* one of a handful */
  WK_SQL_MANY,   /* one of hundreds, such as a name */
  WK_SQL_UNIQUE, /* hardly any two are equal */
  WK_SQL_CPU,
  WK_SQL_TRACK,
  WK_SQL_TID,
  WK_SQL_PID,
  WK_SQL_UTID,
  WK_SQL_UPID,
  WK_SQL_ROW,
  WK_SQL_EVENT,
} WkSqlDomain;

/* A way to the rows in which a column has some value, through what the store already has. */
typedef struct
{
  /* Appends to @spans (WkRows, each in time order) at least those rows, each once. Returns FALSE
   * if it has no way to @value. */
  gboolean (*find) (const WkTrace *trace, gint64 value, GArray *spans);
  /* If set, the spans hold rows of another table, and this returns the row that starts with one of
   * them, or WK_NONE. */
  guint32 (*follow) (const WkTrace *trace, guint32 other);
} WkSqlSeek;

typedef struct
{
  const char *name;
  WkSqlType type;
  WkCell (*get) (WkSqlRow *row);
  WkSqlDomain domain;
  WkSqlFlags flags;
  const WkSqlSeek *seek;
} WkSqlColumn;

typedef struct
{
  const char *name;
  const char *alias;   /* Perfetto's other name for it, or NULL */
  const char *summary; /* untranslated */
  /* Appends to @runs (WkRows), in ascending order, with wk_sql_add_run (). NULL for a table that
   * has a module of its own, and is only described here. */
  void (*list_runs) (const WkTrace *trace, GArray *runs);
  const WkSqlColumn *columns; /* up to one without a name */
  gboolean row_per_field;     /* its numbers are events, and each field of one is a row */
  /* Works out what the store lacks, once, for its columns. The result is for g_free (). */
  gpointer (*derive) (const WkTrace *trace);
} WkSqlTable;

/* A hidden column that stands for `ts + dur` in a comparison; see wk-sql-overlap.h. */
#define WK_SQL_END_COLUMN "wakeline:ts+dur"

/* ---- For the files in tables/ ---- */

#define WK_SQL_COLUMNS(...) ((const WkSqlColumn[]){ __VA_ARGS__, { NULL } })

#define WK_SQL_TIME_COLUMNS                                                                        \
  { "ts", WK_SQL_INTEGER, wk_sql_get_start, WK_SQL_UNIQUE, WK_SQL_START },                         \
      { "dur", WK_SQL_INTEGER, wk_sql_get_duration, WK_SQL_MANY },                                 \
  {                                                                                                \
    WK_SQL_END_COLUMN, WK_SQL_INTEGER, wk_sql_get_end, WK_SQL_UNIQUE, WK_SQL_END | WK_SQL_HIDDEN   \
  }

/* Leaves out an empty run. */
void wk_sql_add_run (GArray *runs, guint32 first, guint32 end);

/* Adds @id to the last run if it follows it, else starts another. */
void wk_sql_add_id (GArray *runs, guint32 id);

/* Adds the lanes of every track whose rows are of @kind; with @on_threads, only threads' tracks. */
void wk_sql_add_lanes (GArray *runs, const WkTrace *trace, WkRowKind kind, gboolean on_threads);
void wk_sql_add_lanes_of_type (GArray *runs, const WkTrace *trace, WkTrackType type);

WkCell wk_sql_get_id (WkSqlRow *row);

/* Where ids are WkRows. */
WkCell wk_sql_get_start (WkSqlRow *row);
WkCell wk_sql_get_duration (WkSqlRow *row);
WkCell wk_sql_get_end (WkSqlRow *row);
WkCell wk_sql_get_track_id (WkSqlRow *row);
WkCell wk_sql_get_track_owner (WkSqlRow *row);

static inline const WkLane *
wk_sql_lane (WkSqlRow *row)
{
  if (row->lane == NULL || row->id < row->lane->first || row->id >= row->lane->end)
    row->lane = wk_row_lane (row->trace, row->id);
  return row->lane;
}

static inline const WkTrack *
wk_sql_track (WkSqlRow *row)
{
  return &row->trace->tracks[wk_sql_lane (row)->track];
}

static inline const WkRowData *
wk_sql_data (const WkSqlRow *row)
{
  return &row->trace->data[row->id];
}

/* "Running", "R+", "S". */
WkCell wk_sql_state_cell (WkState state);

/* A float, unless that would lose digits. */
WkCell wk_sql_number_cell (gint64 value);

/* A track's name, as Perfetto has it where it has one. */
WkCell wk_sql_track_name_cell (const WkTrace *trace, const WkTrack *track);
