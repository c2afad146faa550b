#include "wk-histogram-pane.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-carry.h"
#include "wk-histogram-chart.h"
#include "wk-labels.h"
#include "wk-navigate.h"
#include "wk-row-cells.h"
#include "wk-table.h"
#include "wk-task.h"
#include "wk-widgets.h"

typedef enum
{
  COLUMN_DURATION,
  COLUMN_OFFSET,
  COLUMN_PLACE,
  N_COLUMNS
} Column;

struct _WkHistogramPane
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkSpinner *spinner;
  GtkCheckButton *any_numbers;
  GtkCheckButton *in_region;
  GtkLabel *figures;
  WkHistogramChart *chart;
  GtkLabel *caption;
  GtkWidget *all_button;
  WkTable *table;

  WkSession *session;
  char *name;          /* of the slices or of .frames; NULL while it is closed */
  WkTrackId frames;    /* the track that it shows all of, or WK_NONE */
  WkSelection region;  /* the last that was selected */
  gboolean is_setting; /* the check buttons, which is not the user's doing */
  GCancellable *running;

  WkHistogram *histogram;
  WkEventPages *pages; /* of all its rows */
  guint first;         /* the table's first row, among those */
};

/* What the worker is asked, and what it leaves. */
typedef struct
{
  WkTrace *trace;
  char *name;
  WkNumbers numbers;
  WkSelection region;

  char *figures;
  WkChartMarks marks;
} Job;

G_DEFINE_FINAL_TYPE (WkHistogramPane, wk_histogram_pane, ADW_TYPE_BIN)

/* ---- On a worker ---- */

static void
job_free (gpointer data)
{
  Job *job = data;

  wk_trace_unref (job->trace);
  g_free (job->name);
  wk_selection_clear (&job->region);
  g_free (job->figures);
  g_free (job);
}

static void
append_figure (GString *markup, const char *title, const char *value)
{
  g_autofree char *figure = g_markup_printf_escaped (
      "<span allow_breaks=\"false\"><span alpha=\"65%%\">%s</span> %s</span>    ", title, value);

  g_string_append (markup, figure);
}

static void
append_count (GString *markup, const char *title, guint count)
{
  g_autofree char *value = g_strdup_printf ("%'u", count);

  append_figure (markup, title, value);
}

static char *
describe_figures (const WkHistogram *histogram)
{
  const struct
  {
    const char *title;
    guint percent;
  } ranks[] = {
    { _("Shortest"), 0 }, { _("Median"), 50 }, { "P90", 90 },
    { "P95", 95 },        { "P99", 99 },       { _("Longest"), 100 },
  };
  GString *markup = g_string_new (NULL);

  append_count (markup, _("Slices"), histogram->count);
  if (histogram->n_unfinished > 0)
    append_count (markup, _("Did not finish"), histogram->n_unfinished);
  if (histogram->count > 0)
    append_figure (markup, _("Mean"), wk_time_exact (histogram->mean).text);
  for (guint i = 0; histogram->count > 0 && i < G_N_ELEMENTS (ranks); i++)
    append_figure (markup, ranks[i].title,
                   wk_time_exact (wk_histogram_percentile (histogram, ranks[i].percent)).text);
  return g_string_free (markup, FALSE);
}

static void
count_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const WkHistogramRequest request = { job->name, job->numbers, job->region.range,
                                       job->region.tracks };
  WkHistogram *histogram = wk_histogram_new (job->trace, &request, cancellable, NULL);

  if (histogram != NULL)
    job->figures = describe_figures (histogram);
  if (histogram != NULL && histogram->count > 0)
    job->marks = (WkChartMarks){ wk_histogram_percentile (histogram, 50),
                                 wk_histogram_percentile (histogram, 95) };
  g_task_return_pointer (task, histogram, (GDestroyNotify) wk_histogram_unref);
}

static void
append_cell (WkListedEvent *listed, guint column, GString *out)
{
  const WkRow row = ((const WkHistogram *) listed->list)->rows[listed->index];

  if (column == COLUMN_DURATION)
    wk_row_append_duration (listed, row, out);
  else if (column == COLUMN_OFFSET)
    wk_row_append_offset (listed, row, out);
  else
    wk_row_append_place (listed->trace, row, out);
}

/* ---- Showing ---- */

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const WkHistogramPane *self = user_data;

  return wk_event_pages_append (self->pages, self->first + row, column, text);
}

static void
on_bin_changed (WkHistogramPane *self)
{
  const guint index = wk_histogram_chart_get_bin (self->chart);
  const WkBin all = { .count = self->histogram != NULL ? self->histogram->count : 0 };
  const WkBin *bin = index != WK_NONE && all.count > 0 ? &self->histogram->bins[index] : &all;
  g_autofree char *caption = bin != &all ? wk_bin_describe (bin) : g_strdup (_("Longest first"));

  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_visible (self->all_button, bin != &all);
  wk_table_reset (self->table, 0);
  self->first = bin->first;
  wk_table_reset (self->table, bin->count);
}

/* Takes @histogram, which is NULL if @job is. */
static void
show_histogram (WkHistogramPane *self, WkHistogram *histogram, const Job *job)
{
  wk_cancellable_drop (&self->running);
  wk_table_reset (self->table, 0);
  if (self->pages != NULL)
    g_signal_handlers_disconnect_by_data (self->pages, self->table);
  g_clear_object (&self->pages);
  g_clear_pointer (&self->histogram, wk_histogram_unref);

  self->histogram = histogram;
  if (histogram != NULL)
    {
      self->pages = wk_event_pages_new_for_list (histogram->trace, wk_histogram_ref (histogram),
                                                 (GDestroyNotify) wk_histogram_unref,
                                                 histogram->count, append_cell, N_COLUMNS);
      g_signal_connect_swapped (self->pages, "arrived", G_CALLBACK (wk_table_refresh), self->table);
      self->is_setting = TRUE;
      gtk_check_button_set_active (self->any_numbers, histogram->ignores_numbers);
      self->is_setting = FALSE;
    }
  gtk_spinner_stop (self->spinner);
  wk_label_set_names (self->title, histogram != NULL && histogram->title != NULL ? histogram->title
                                                                                 : self->name);
  gtk_label_set_markup (self->figures, job != NULL ? job->figures : "");
  wk_histogram_chart_show (self->chart, histogram, job != NULL ? job->marks : (WkChartMarks){ 0 });
  on_bin_changed (self);
}

/* The pane cancels its task before it goes. */
static void
on_counted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkHistogram *histogram = g_task_propagate_pointer (G_TASK (result), NULL);

  if (histogram != NULL)
    show_histogram (user_data, histogram, g_task_get_task_data (G_TASK (result)));
}

static void
count (WkHistogramPane *self, WkNumbers numbers)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  Job *job = g_new (Job, 1);

  *job = (Job){ wk_trace_ref (trace),
                self->frames == WK_NONE ? g_strdup (self->name) : NULL,
                numbers,
                { .range = wk_trace_range (trace) } };
  if (gtk_check_button_get_active (self->in_region))
    wk_selection_copy (&job->region, &self->region);
  if (self->frames != WK_NONE)
    {
      g_clear_pointer (&job->region.tracks, g_array_unref);
      job->region.tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
      job->numbers = WK_NUMBERS_KEPT;
      g_array_append_val (job->region.tracks, self->frames);
    }

  show_histogram (self, NULL, NULL);
  gtk_spinner_start (self->spinner);
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->running), on_counted, self),
               count_in_thread, job, job_free);
}

static void
on_option_toggled (WkHistogramPane *self)
{
  if (!self->is_setting && self->name != NULL)
    count (self,
           gtk_check_button_get_active (self->any_numbers) ? WK_NUMBERS_IGNORED : WK_NUMBERS_KEPT);
}

static void
set_in_region (WkHistogramPane *self, gboolean wanted)
{
  const gboolean has_region = self->region.kind == WK_SELECTION_REGION;

  self->is_setting = TRUE;
  gtk_widget_set_visible (GTK_WIDGET (self->in_region), has_region);
  gtk_check_button_set_active (self->in_region, wanted && has_region);
  self->is_setting = FALSE;
}

static void
show (WkHistogramPane *self, const char *name, WkTrackId frames, gboolean in_region)
{
  g_free (self->name);
  self->name = g_strdup (name);
  self->frames = frames;
  set_in_region (self, in_region);
  gtk_widget_set_visible (GTK_WIDGET (self->any_numbers),
                          frames == WK_NONE && strpbrk (name, "0123456789") != NULL);
  count (self, in_region ? WK_NUMBERS_KEPT : WK_NUMBERS_IGNORED_IF_UNIQUE);
}

void
wk_histogram_pane_show (WkHistogramPane *self, const char *name, gboolean in_region)
{
  show (self, name, WK_NONE, in_region);
}

void
wk_histogram_pane_show_row (WkHistogramPane *self, WkRow row)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkTrackId id = wk_row_lane (trace, row)->track;
  const WkTrack *track = &trace->tracks[id];

  if (track->type == WK_TRACK_PROCESS_FRAMES || wk_track_is_timeline (track->type))
    {
      g_autofree char *kind = wk_track_label (trace, id);
      g_autofree char *process = wk_process_label (trace, track->owner);
      g_autofree char *title = g_strjoin (" · ", kind, process, NULL);

      show (self, title, id, FALSE);
    }
  else
    show (self, wk_trace_string (trace, trace->data[row].slice.name), WK_NONE, FALSE);
}

static void
close_pane (WkHistogramPane *self)
{
  show_histogram (self, NULL, NULL);
  g_clear_pointer (&self->name, g_free);
  gtk_widget_hide (GTK_WIDGET (self));
}

/* ---- The session ---- */

/* As in Statistics, the region outlasts a visit to a slice. */
static void
on_selection_changed (WkHistogramPane *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const gboolean follows = gtk_check_button_get_active (self->in_region);

  if ((selection->kind != WK_SELECTION_REGION && selection->kind != WK_SELECTION_NONE) ||
      wk_selection_equal (selection, &self->region))
    return;
  wk_selection_copy (&self->region, selection);
  set_in_region (self, follows);
  if (follows)
    on_option_toggled (self);
}

static void
on_trace_changed (WkHistogramPane *self)
{
  const WkTrace *old = wk_session_get_replaced_trace (self->session);
  const gboolean had_frames = old != NULL && self->name != NULL && self->frames != WK_NONE;

  wk_selection_clear (&self->region);
  set_in_region (self, FALSE);
  if (had_frames)
    self->frames = wk_carry_track (old, wk_session_get_trace (self->session), self->frames);
  if (old == NULL || (had_frames && self->frames == WK_NONE))
    close_pane (self);
  on_option_toggled (self);
}

/* ---- The user ---- */

static void
go_to_row (WkHistogramPane *self, guint row)
{
  wk_session_go_to (self->session,
                    &(WkSelection){ WK_SELECTION_ROW, self->histogram->rows[self->first + row] });
}

static void
on_row_activated (WkHistogramPane *self, guint row)
{
  go_to_row (self, row);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.zoom-to-selection", NULL);
}

static void
on_bin_activated (WkHistogramPane *self)
{
  wk_table_select_row (self->table, 0);
  go_to_row (self, 0);
}

static void
show_all (WkHistogramPane *self)
{
  wk_histogram_chart_set_bin (self->chart, WK_NONE);
  on_bin_changed (self);
}

static void
on_message (WkHistogramPane *self, const char *text)
{
  wk_session_message (self->session, text);
}

/* ---- The widget ---- */

static gboolean
wk_histogram_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (WK_HISTOGRAM_PANE (widget)->chart));
}

static void
wk_histogram_pane_dispose (GObject *object)
{
  WkHistogramPane *self = WK_HISTOGRAM_PANE (object);

  if (self->session != NULL)
    {
      show_histogram (self, NULL, NULL);
      g_clear_pointer (&self->name, g_free);
      wk_selection_clear (&self->region);
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_clear_object (&self->session);
    }
  G_OBJECT_CLASS (wk_histogram_pane_parent_class)->dispose (object);
}

#define BIND(name) gtk_widget_class_bind_template_child (widget_class, WkHistogramPane, name)

static void
wk_histogram_pane_class_init (WkHistogramPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_histogram_pane_dispose;
  widget_class->grab_focus = wk_histogram_pane_grab_focus;

  g_type_ensure (WK_TYPE_HISTOGRAM_CHART);
  g_type_ensure (WK_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/histogram-pane.ui");
  BIND (title);
  BIND (spinner);
  BIND (any_numbers);
  BIND (in_region);
  BIND (figures);
  BIND (chart);
  BIND (caption);
  BIND (all_button);
  BIND (table);
  gtk_widget_class_bind_template_callback (widget_class, close_pane);
  gtk_widget_class_bind_template_callback (widget_class, go_to_row);
  gtk_widget_class_bind_template_callback (widget_class, on_bin_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_bin_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_message);
  gtk_widget_class_bind_template_callback (widget_class, on_option_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, show_all);
}

static void
wk_histogram_pane_init (WkHistogramPane *self)
{
  const WkTableColumn columns[N_COLUMNS] = {
    [COLUMN_DURATION] = { C_ ("column", "Duration (ms)"), WK_COLUMN_NUMBER },
    [COLUMN_OFFSET] = { C_ ("column", "Time (ms)"), WK_COLUMN_NUMBER },
    [COLUMN_PLACE] = { C_ ("column", "Where"), WK_COLUMN_EXPAND, 12 },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_columns (self->table, columns, N_COLUMNS);
}

GtkWidget *
wk_histogram_pane_new (WkSession *session)
{
  WkHistogramPane *self = g_object_new (WK_TYPE_HISTOGRAM_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (on_trace_changed), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (on_selection_changed), self);
  on_selection_changed (self);
  return GTK_WIDGET (self);
}
