#include "wk-sql-timeline.h"

#include <math.h>

#include "wk-lookup.h"
#include "wk-result-track.h"
#include "wk-sql-tokens.h"

#define MAX_TRACK_NAME 80

/* Returns WK_NONE if there is none. */
static guint
find_column (const WkSqlShape *shape, const char *name)
{
  for (guint i = 0; i < shape->n_columns; i++)
    if (g_ascii_strcasecmp (shape->columns[i].name, name) == 0)
      return i;
  return WK_NONE;
}

/* An average or a median of times is a float. */
static gboolean
read_time (const WkCell *row, guint column, WkTime *time)
{
  const WkCell *cell = column != WK_NONE ? &row[column] : &WK_NULL_CELL;

  if (cell->type == WK_CELL_REAL && fabs (cell->real) < (double) WK_TIME_MAX)
    *time = llround (cell->real);
  else if (cell->type == WK_CELL_INTEGER && cell->integer > -WK_TIME_MAX &&
           cell->integer < WK_TIME_MAX)
    *time = cell->integer;
  else
    return FALSE;
  return TRUE;
}

/* ---- Where a row leads ---- */

gboolean
wk_sql_shape_has_targets (const WkSqlShape *shape)
{
  for (guint i = 0; i < shape->n_columns; i++)
    if (shape->columns[i].link.kind != WK_SELECTION_NONE)
      return TRUE;
  return find_column (shape, "ts") != WK_NONE;
}

static gboolean
find_id (const WkTrace *trace,
         const WkSqlShape *shape,
         const WkCell *row,
         WkSqlLink wanted,
         WkSelection *target)
{
  const guint32 counts[] = {
    [WK_SELECTION_ROW] = trace->n_rows,
    [WK_SELECTION_EVENT] = trace->n_events,
    [WK_SELECTION_THREAD] = trace->n_threads,
    [WK_SELECTION_PROCESS] = trace->n_processes,
  };

  for (guint i = 0; i < shape->n_columns; i++)
    {
      WkSqlLink link = shape->columns[i].link;

      if (link.kind == wanted.kind && (link.is_own || !wanted.is_own) &&
          row[i].type == WK_CELL_INTEGER && row[i].integer >= 0 &&
          row[i].integer < counts[link.kind])
        {
          *target = (WkSelection){ link.kind, (guint32) row[i].integer };
          return TRUE;
        }
    }
  return FALSE;
}

/* Returns NULL if it has none. */
static GArray *
list_thread_tracks (const WkTrace *trace, WkUtid utid)
{
  g_autoptr (GArray) tracks = wk_thread_shown_tracks (trace, utid);

  return tracks->len > 0 ? g_steal_pointer (&tracks) : NULL;
}

static gboolean
find_region (const WkTrace *trace, const WkSqlShape *shape, const WkCell *row, WkSelection *target)
{
  WkRange whole = wk_trace_range (trace);
  WkTime duration = 0;
  WkSelection thread;
  WkTime start;

  read_time (row, find_column (shape, "dur"), &duration);
  if (!read_time (row, find_column (shape, "ts"), &start) || start >= whole.end ||
      start + MAX (duration, 1) <= whole.start)
    return FALSE;

  *target = (WkSelection){
    .kind = WK_SELECTION_REGION,
    .range = { MAX (start, whole.start), MIN (start + MAX (duration, 0), whole.end) },
  };
  if (find_id (trace, shape, row, (WkSqlLink){ WK_SELECTION_THREAD }, &thread))
    target->tracks = list_thread_tracks (trace, thread.id);
  return TRUE;
}

WkSelection
wk_sql_find_target (const WkTrace *trace, const WkSqlShape *shape, const WkCell *row)
{
  static const WkSqlLink preferences[] = {
    { WK_SELECTION_ROW, .is_own = TRUE },
    { WK_SELECTION_EVENT, .is_own = TRUE },
    { WK_SELECTION_REGION },
    { WK_SELECTION_ROW },
    { WK_SELECTION_EVENT },
    { WK_SELECTION_THREAD },
    { WK_SELECTION_PROCESS },
  };
  WkSelection target = { WK_SELECTION_NONE };

  for (guint i = 0; i < G_N_ELEMENTS (preferences); i++)
    if (preferences[i].kind == WK_SELECTION_REGION
            ? find_region (trace, shape, row, &target)
            : find_id (trace, shape, row, preferences[i], &target))
      break;
  return target;
}

/* ---- Rows as a track ---- */

/* Each may be WK_NONE. With a value it is a counter. */
typedef struct
{
  guint start;
  guint duration;
  guint value;
  guint name;
} TrackColumns;

static TrackColumns
find_track_columns (const WkSqlShape *shape)
{
  TrackColumns columns = {
    find_column (shape, "ts"),
    find_column (shape, "dur"),
    find_column (shape, "value"),
    find_column (shape, "name"),
  };

  if (columns.duration != WK_NONE && columns.name != WK_NONE)
    columns.value = WK_NONE;
  for (guint i = 0; i < shape->n_columns && columns.name == WK_NONE; i++)
    if (shape->columns[i].is_text)
      columns.name = i;
  return columns;
}

gboolean
wk_sql_shape_makes_track (const WkSqlShape *shape)
{
  TrackColumns columns = find_track_columns (shape);

  return columns.start != WK_NONE && (columns.duration != WK_NONE || columns.value != WK_NONE);
}

/* A comment that the text begins with, else its first words. */
static char *
name_track (const char *sql)
{
  WkSqlToken first = wk_sql_token_first (sql);
  gboolean has_title = first.kind == WK_SQL_TOKEN_COMMENT && *first.start == '-';
  const char *end = has_title ? first.end : sql + strlen (sql);
  GString *name = g_string_new (NULL);
  guint length = 0;

  for (const char *at = first.start + (has_title ? strlen ("--") : 0); at < end;
       at = g_utf8_next_char (at))
    {
      if (g_ascii_isspace (*at) && (name->len == 0 || name->str[name->len - 1] == ' '))
        continue;
      if (length++ == MAX_TRACK_NAME)
        break;
      g_string_append_unichar (name, g_ascii_isspace (*at) ? ' ' : g_utf8_get_char (at));
    }
  return g_strchomp (g_string_free (name, FALSE));
}

static gboolean
add_row (WkResultTrack *track, const TrackColumns *columns, const WkCell *row, GString *scratch)
{
  g_autofree char *name = NULL;
  WkTime duration;
  WkTime start;

  if (!read_time (row, columns->start, &start) || start < 0)
    return FALSE;

  if (columns->value != WK_NONE)
    {
      const WkCell *value = &row[columns->value];

      if (value->type == WK_CELL_INTEGER)
        wk_result_track_add_value (track, start, (double) value->integer);
      else if (value->type == WK_CELL_REAL && isfinite (value->real))
        wk_result_track_add_value (track, start, value->real);
      else
        return FALSE;
      return TRUE;
    }

  if (!read_time (row, columns->duration, &duration))
    return FALSE;
  g_string_truncate (scratch, 0);
  if (columns->name != WK_NONE)
    wk_cell_append_plain (&row[columns->name], scratch);
  name = g_utf8_make_valid (scratch->str, -1);
  wk_result_track_add_slice (track, start, MIN (duration, WK_TIME_MAX - start), name);
  return TRUE;
}

WkTrace *
wk_sql_make_track (const WkSqlResult *result,
                   guint *n_skipped,
                   GCancellable *cancellable,
                   GError **error)
{
  const WkSqlShape *shape = wk_sql_result_shape (result);
  TrackColumns columns = find_track_columns (shape);
  guint n_rows = wk_sql_rows_count (shape->rows);
  g_autofree char *name = name_track (wk_sql_result_sql (result));
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (WkResultTrack) track = wk_result_track_new (wk_sql_result_trace (result), name, error);

  *n_skipped = 0;
  if (track == NULL)
    return NULL;

  for (guint row = 0; row < n_rows;)
    {
      g_autoptr (WkSqlPage) page = wk_sql_rows_read (shape->rows, row, error);
      const WkCell *cells;

      if (page == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      for (; (cells = wk_sql_page_row (page, row)) != NULL; row++)
        *n_skipped += !add_row (track, &columns, cells, scratch);
    }
  return wk_result_track_finish (track, cancellable, error);
}
