#include "wk-report-table.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-cell.h"
#include "wk-matrix-reports.h"
#include "wk-table-listing.h"
#include "wk-three-way.h"
#include "wk-viewport.h"

enum
{
  COLUMN_COST,
  COLUMN_SCENE,
  COLUMN_METHOD,
  COLUMN_KIND,
  COLUMN_WHEN,
  N_COLUMNS
};

typedef struct
{
  WkTable *table;
  WkSession *session;
  WkTrace *trace;
  GArray *rows; /* (element-type guint32) (nullable): places in the trace's reports */
} Reports;

static const WkMatrixReport *
report_at (const Reports *self, guint row)
{
  return &self->trace->matrix_reports[g_array_index (self->rows, guint32, row)];
}

static const char *
text_of (const WkTrace *trace, const WkMatrixReport *report, guint column)
{
  const WkStringId texts[N_COLUMNS] = { 0, report->scene, report->method, report->kind };

  return wk_trace_string (trace, texts[column]);
}

/* The names of an app all begin alike. */
static const char *
skip_package (const char *name)
{
  const char *dot;

  while (g_ascii_islower (*name) && (dot = strchr (name, '.')) != NULL && dot[1] != '\0')
    name = dot + 1;
  return name;
}

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const Reports *self = user_data;
  const WkMatrixReport *report = report_at (self, row);
  g_autofree char *when =
      column == COLUMN_WHEN ? wk_matrix_report_when (self->trace, report) : NULL;
  const char *cell = when != NULL ? when : text_of (self->trace, report, column);

  if ((column == COLUMN_SCENE || column == COLUMN_METHOD) && purpose == WK_TABLE_SHOW)
    cell = skip_package (cell);
  if (column == COLUMN_COST)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, report->cost / WK_MSEC);
  else
    g_string_append (text, cell);
  return TRUE;
}

/* A log is in the order of time. */
static int
compare_reports (gconstpointer first, gconstpointer second, gpointer user_data)
{
  const WkListing *listing = user_data;
  const WkMatrixReport *a = &listing->trace->matrix_reports[*(const guint32 *) first];
  const WkMatrixReport *b = &listing->trace->matrix_reports[*(const guint32 *) second];
  const guint column = listing->column;
  int order = strcmp (text_of (listing->trace, a, column), text_of (listing->trace, b, column));

  if (column == COLUMN_COST)
    order = WK_THREE_WAY (a->cost, b->cost);
  else if (column == COLUMN_WHEN)
    order = a->time != b->time ? WK_THREE_WAY (a->time, b->time) : WK_THREE_WAY (a, b);
  return listing->descending ? -order : order;
}

static GArray *
list_reports (const WkListing *listing)
{
  GArray *rows = wk_matrix_reports_by_cost (listing->trace);

  g_array_sort_with_data (rows, compare_reports, (gpointer) listing);
  return rows;
}

static gboolean
holds (const WkMatrixReport *report, WkRange range)
{
  return range.start >= report->range.start && range.end <= report->range.end;
}

/* Returns the table's row of a report that holds @range, or WK_TABLE_NONE. */
static guint
find_row (const Reports *self, WkRange range)
{
  const WkMatrixReport *reports = self->trace->matrix_reports;
  const guint cursor = wk_table_get_cursor (self->table);
  guint32 low = 0;

  if (cursor != WK_TABLE_NONE && holds (report_at (self, cursor), range))
    return cursor;
  for (guint32 high = self->trace->n_matrix_reports; high - low > 1;)
    {
      const guint32 middle = low + (high - low) / 2;

      *(reports[middle].range.start <= range.start ? &low : &high) = middle;
    }
  for (guint row = 0; row < self->rows->len; row++)
    if (g_array_index (self->rows, guint32, row) == low)
      return holds (&reports[low], range) ? row : WK_TABLE_NONE;
  return WK_TABLE_NONE;
}

static void
mark_selected (Reports *self)
{
  guint found = WK_TABLE_NONE;
  WkRange range;

  if (self->rows != NULL && wk_session_get_selection (self->session)->kind != WK_SELECTION_NONE &&
      wk_session_get_selected_range (self->session, &range))
    found = find_row (self, range);
  if (found != wk_table_get_cursor (self->table))
    wk_table_select_row (self->table, found);
}

static Reports *
reports_of (WkTable *table)
{
  return g_object_get_data (G_OBJECT (table), "reports");
}

static void
on_listed (WkTable *table, GArray *rows)
{
  Reports *self = reports_of (table);

  g_clear_pointer (&self->rows, g_array_unref);
  self->rows = rows;
  wk_table_reset (table, rows->len);
  mark_selected (self);
}

static void
sort (Reports *self)
{
  if (self->trace != NULL)
    wk_table_start_listing (self->table, self->trace, NULL, NULL, list_reports, on_listed);
}

static void
on_cursor_changed (Reports *self, guint row)
{
  const WkMatrixReport *report = report_at (self, row);
  const WkTrackId track = wk_trace_thread_track (self->trace, report->utid, WK_TRACK_THREAD_SLICES);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

  g_array_append_vals (tracks, &track, track != WK_NONE);
  wk_session_remember (self->session);
  wk_session_select (self->session,
                     &(WkSelection){ WK_SELECTION_REGION, 0, report->range, tracks });
  wk_session_set_view (self->session, wk_view_fit (report->range, wk_view_bounds (self->trace)));
}

static void
on_selection_changed (WkTable *table)
{
  mark_selected (reports_of (table));
}

static void
drop_trace (Reports *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->trace, wk_trace_unref);
}

static void
on_trace_changed (WkTable *table)
{
  Reports *self = reports_of (table);
  WkTrace *trace = wk_session_get_trace (self->session);
  /* One bare stack has nothing to list. */
  const gboolean is_listed =
      trace != NULL && (trace->n_matrix_reports > 1 ||
                        (trace->n_matrix_reports == 1 && trace->matrix_reports[0].scene != 0));

  wk_table_cancel_listing (table);
  wk_table_reset (table, 0);
  drop_trace (self);
  gtk_widget_set_visible (GTK_WIDGET (table), is_listed);
  if (!is_listed)
    return;

  self->trace = wk_trace_ref (trace);
  sort (self);
}

static void
free_reports (gpointer self)
{
  drop_trace (self);
  g_free (self);
}

void
wk_report_table_attach (WkTable *table, WkSession *session)
{
  const WkTableColumn columns[N_COLUMNS] = {
    { _("Cost (ms)"), WK_COLUMN_NUMBER | WK_COLUMN_SORTABLE },
      /* Translators: the screen that an app showed, in a report of Matrix. */
      { _("Scene"), WK_COLUMN_EXPAND | WK_COLUMN_SORTABLE },
        { _("Key Method"), WK_COLUMN_SORTABLE }, { _("Kind"), WK_COLUMN_SORTABLE },
                                                    { _("Time"), WK_COLUMN_SORTABLE },
         };
  Reports *self = g_new0 (Reports, 1);

  self->table = table;
  self->session = session;
  g_object_set_data_full (G_OBJECT (table), "reports", self, free_reports);
  wk_table_set_cell_func (table, get_cell, self);
  wk_table_set_columns (table, columns, N_COLUMNS);
  wk_table_set_sort (table, COLUMN_COST, TRUE);
  g_signal_connect_swapped (table, "sort-changed", G_CALLBACK (sort), self);
  g_signal_connect_swapped (table, "cursor-changed", G_CALLBACK (on_cursor_changed), self);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (on_trace_changed), table,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "selection-changed", G_CALLBACK (on_selection_changed), table,
                           G_CONNECT_SWAPPED);
  on_trace_changed (table);
}
