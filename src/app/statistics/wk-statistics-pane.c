/* The pane keeps its region while something else is selected, so that the user can visit one
 * instance after another. It lets go when the selection is cleared. */

#include "wk-statistics-pane.h"

#include <glib/gi18n.h>

#include "wk-navigate.h"
#include "wk-patience.h"
#include "wk-statistics-view.h"
#include "wk-tab-strip.h"
#include "wk-task.h"
#include "wk-widgets.h"

/* In the order in which a region's tracks suggest them. */
static const struct
{
  WkStatsKind kind;
  const char *title;
  const char *tooltip;
} tabs[WK_N_STATS_KINDS] = {
  { WK_STATS_SLICE, N_ ("Slices"), N_ ("Slices by name") },
  { WK_STATS_STATE, N_ ("States"), N_ ("Time in each state, of all threads together") },
  { WK_STATS_THREAD_STATE, N_ ("Thread States"), N_ ("Time in each state, of each thread") },
  { WK_STATS_THREAD, N_ ("Threads"), N_ ("CPU time by thread") },
  { WK_STATS_PROCESS, N_ ("Processes"), N_ ("CPU time by process") },
  { WK_STATS_CPU, N_ ("CPUs"), N_ ("CPU time by core") },
  { WK_STATS_COUNTER, N_ ("Counters"), N_ ("Minimum, maximum and time-weighted mean") },
  { WK_STATS_FRAME, N_ ("Frames"), N_ ("Frames by process") },
  { WK_STATS_LOCK, N_ ("Locks"), N_ ("Waits for locks by site, main threads first") },
  { WK_STATS_BINDER, N_ ("Binder"), N_ ("Binder calls by server and method") },
};

struct _WkStatisticsPane
{
  AdwBin parent_instance;

  GtkStack *pages;
  GtkWidget *time_button;
  GtkWidget *tab_strip;
  GtkBox *tab_box;
  GtkWidget *back_button;
  GtkLabel *instances_title;
  GtkLabel *instances_count;
  GtkSpinner *spinner;
  GtkLabel *bounds;
  GtkWidget *histogram_button;
  GtkWidget *open_button;
  WkTable *table;
  GtkLabel *placeholder;
  GtkToggleButton *tab_buttons[WK_N_STATS_KINDS];

  WkSession *session;
  WkSelection region;
  WkStatsKind kind;
  WkStatsKind chosen_kind; /* by the user; WK_N_STATS_KINDS if none was */
  WkStatisticsOrder orders[WK_N_STATS_KINDS];

  WkStatisticsView view;
  WkStats *sums;    /* the table to go back to, while instances are shown */
  guint opened_row; /* in it */

  GCancellable *job; /* of the one that runs */
  gboolean job_opens_row;
  WkPatience patience;
  gboolean is_stale; /* the region or the kind changed since the last job began */
};

G_DEFINE_FINAL_TYPE (WkStatisticsPane, wk_statistics_pane, ADW_TYPE_BIN)

/* ---- Showing ---- */

char *
wk_statistics_pane_dup_slice_name (WkStatisticsPane *self)
{
  const guint row = self->sums != NULL ? self->opened_row : wk_table_get_cursor (self->table);

  if (self->kind != WK_STATS_SLICE || self->view.stats == NULL || row == WK_TABLE_NONE)
    return NULL;
  return wk_stats_label (self->sums != NULL ? self->sums : self->view.stats, row);
}

static void
update_actions (WkStatisticsPane *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_set_visible (self->histogram_button,
                          self->kind == WK_STATS_SLICE && self->view.stats != NULL);
  gtk_widget_action_set_enabled (widget, "statistics.back", self->sums != NULL);
  gtk_widget_action_set_enabled (widget, "statistics.copy", wk_table_get_n_rows (self->table) > 0);
  gtk_widget_action_set_enabled (widget, "statistics.open-row",
                                 wk_table_get_cursor (self->table) != WK_TABLE_NONE);
}

static void
show_table (WkStatisticsPane *self, WkStats *stats)
{
  gboolean instances = self->sums != NULL;
  guint n_rows = stats != NULL ? wk_stats_n_rows (stats) : 0;

  wk_statistics_view_show (&self->view, stats);
  gtk_label_set_text (self->placeholder,
                      stats != NULL && n_rows == 0 ? _("Nothing of this kind in the region") : "");
  gtk_widget_set_visible (self->tab_strip, !instances);
  gtk_widget_set_visible (self->back_button, instances);
  gtk_widget_set_visible (GTK_WIDGET (self->instances_title), instances);
  gtk_widget_set_visible (GTK_WIDGET (self->instances_count), instances);
  wk_widget_update_tooltip (self->open_button, instances ? _("Show the Row in the Timeline")
                                                         : _("List the Row’s Instances"));
  if (instances)
    {
      g_autofree char *title = wk_stats_label (self->sums, self->opened_row);
      g_autofree char *count =
          g_strdup_printf (ngettext ("%'u instance", "%'u instances", n_rows), n_rows);

      wk_label_set_names (self->instances_title, title);
      gtk_label_set_text (self->instances_count, count);
    }
  update_actions (self);
}

static void
show_bounds (WkStatisticsPane *self)
{
  WkRange bounds = wk_session_get_trace (self->session)->summary->bounds;
  WkTime start = CLAMP (self->region.range.start, bounds.start, bounds.end) - bounds.start;
  WkTime end = CLAMP (self->region.range.end, bounds.start, bounds.end) - bounds.start;
  g_autofree char *text =
      g_strdup_printf (self->region.tracks == NULL
                       /* Translators: a length of time, then where it starts and ends. */
                       ? _("%s on all tracks, from %s to %s")
                       /* Translators: a length of time, then where it starts and ends. */
                       : _("%s, from %s to %s"), wk_time_exact (end - start).text,
                            wk_time_exact (start).text, wk_time_exact (end).text);

  gtk_label_set_text (self->bounds, text);
}

static void
show_busy (WkStatisticsPane *self, gboolean busy)
{
  gtk_spinner_set_spinning (self->spinner, busy);
  wk_widget_set_faded (self->table, busy);
}

/* ---- Jobs: one at a time ---- */

static void sum_up_if_stale (WkStatisticsPane *self);

static void
give_up_job (WkStatisticsPane *self)
{
  wk_cancellable_drop (&self->job);
  wk_patience_stop (&self->patience);
}

static void
on_job_done (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkStatisticsPane *self = WK_STATISTICS_PANE (object);
  g_autoptr (GError) error = NULL;
  g_autoptr (WkStats) stats = wk_statistics_job_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  give_up_job (self);
  show_busy (self, FALSE);

  if (self->job_opens_row)
    self->sums = wk_stats_ref (self->view.stats);
  show_table (self, stats);
  if (error != NULL)
    gtk_label_set_text (self->placeholder, error->message);
  sum_up_if_stale (self);
}

static void
on_out_of_patience (gpointer self)
{
  show_busy (self, TRUE);
  sum_up_if_stale (self);
}

static void
start_job (WkStatisticsPane *self, WkStats *base, guint row, WkStatisticsOrder order)
{
  WkStatisticsJob job = {
    base, row, wk_session_get_trace (self->session), self->kind, self->region, order,
  };

  give_up_job (self);
  self->job = g_cancellable_new ();
  self->job_opens_row = row != WK_NONE;
  wk_patience_start (&self->patience, on_out_of_patience, self);
  wk_statistics_job_run (&job, self, self->job, on_job_done);
}

/* A young job may finish first, so that the table follows a drag. */
static void
sum_up_if_stale (WkStatisticsPane *self)
{
  if (!self->is_stale || wk_patience_is_waiting (&self->patience) ||
      !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  self->is_stale = FALSE;
  start_job (self, NULL, WK_NONE, self->orders[self->kind]);
}

static void
invalidate (WkStatisticsPane *self, WkStatsKind kind)
{
  if (kind != self->kind || self->sums != NULL || (self->job != NULL && self->job_opens_row))
    {
      give_up_job (self);
      g_clear_pointer (&self->sums, wk_stats_unref);
      show_table (self, NULL);
    }
  self->kind = kind;
  self->is_stale = TRUE;
  gtk_toggle_button_set_active (self->tab_buttons[kind], TRUE);
  sum_up_if_stale (self);
}

/* ---- The session ---- */

/* The frame timeline's slices are named by tokens, so a table of them alone says little. */
static gboolean
has_only_tokens (const WkTrace *trace, const GArray *tracks)
{
  for (guint i = 0; tracks != NULL && i < tracks->len; i++)
    {
      const WkTrackType type = trace->tracks[g_array_index (tracks, WkTrackId, i)].type;

      if (wk_track_info (type)->rows == WK_ROW_SLICE && !wk_track_is_timeline (type))
        return FALSE;
    }
  return tracks != NULL;
}

/* Offers the tables that the tracks can fill, and returns the user's choice or else the first. */
static WkStatsKind
offer_tables (WkStatisticsPane *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const guint kinds = wk_stats_kinds_of (trace, self->region.tracks);
  WkStatsKind best = WK_N_STATS_KINDS;

  for (guint i = 0; i < G_N_ELEMENTS (tabs); i++)
    {
      const gboolean applies = (kinds & 1U << tabs[i].kind) != 0;

      gtk_widget_set_sensitive (GTK_WIDGET (self->tab_buttons[tabs[i].kind]), applies);
      if (applies && (best == WK_N_STATS_KINDS || tabs[i].kind == self->chosen_kind))
        best = tabs[i].kind;
    }
  if (best == WK_STATS_SLICE && (kinds & 1U << WK_STATS_FRAME) &&
      has_only_tokens (trace, self->region.tracks))
    return WK_STATS_FRAME;
  return best != WK_N_STATS_KINDS ? best : self->kind;
}

static void
drop_region (WkStatisticsPane *self)
{
  give_up_job (self);
  self->is_stale = FALSE;
  wk_selection_clear (&self->region);
  g_clear_pointer (&self->sums, wk_stats_unref);
  show_busy (self, FALSE);
  show_table (self, NULL);
  gtk_stack_set_visible_child_name (self->pages, "no-region");
}

static void
on_selection_changed (WkStatisticsPane *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  WkSelection moved = self->region;
  gboolean same_tracks;

  gtk_widget_set_visible (self->time_button, selection->kind == WK_SELECTION_ROW);
  if (selection->kind == WK_SELECTION_NONE || wk_session_get_trace (self->session) == NULL)
    {
      drop_region (self);
      return;
    }
  if (selection->kind != WK_SELECTION_REGION || wk_selection_equal (selection, &self->region))
    return;

  moved.range = selection->range;
  same_tracks = wk_selection_equal (selection, &moved);
  wk_selection_copy (&self->region, selection);
  show_bounds (self);
  gtk_stack_set_visible_child_name (self->pages, "region");
  invalidate (self, same_tracks ? self->kind : offer_tables (self));
}

static void
on_trace_changed (WkStatisticsPane *self)
{
  gboolean has_trace = wk_session_get_trace (self->session) != NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "statistics.select-visible", has_trace);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "statistics.select-whole", has_trace);
  drop_region (self);
  on_selection_changed (self);
}

/* ---- The user ---- */

static void
on_tab_clicked (WkStatisticsPane *self, GtkToggleButton *button)
{
  for (WkStatsKind kind = 0; kind < WK_N_STATS_KINDS; kind++)
    if (self->tab_buttons[kind] == button)
      self->chosen_kind = kind;
  if (self->chosen_kind != self->kind)
    invalidate (self, self->chosen_kind);
}

static void
on_sort_changed (WkStatisticsPane *self)
{
  WkStatisticsOrder order = wk_statistics_view_get_order (&self->view);

  if (self->sums == NULL)
    self->orders[self->kind] = order;
  if (self->sums == NULL && self->job != NULL)
    invalidate (self, self->kind);
  else
    start_job (self, self->view.stats, WK_NONE, order);
}

static void
on_row_activated (WkStatisticsPane *self, guint row)
{
  if (self->sums != NULL)
    wk_session_go_to (self->session,
                      &(WkSelection){ .kind = WK_SELECTION_ROW,
                                      .id = wk_stats_instance (self->view.stats, row) });
  else if (self->job == NULL || self->job_opens_row) /* else the table is about to be replaced */
    {
      self->opened_row = row;
      start_job (self, self->view.stats, row, (WkStatisticsOrder){ WK_NONE });
    }
}

static void
open_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkStatisticsPane *self = WK_STATISTICS_PANE (widget);

  if (wk_table_get_cursor (self->table) != WK_TABLE_NONE)
    on_row_activated (self, wk_table_get_cursor (self->table));
}

static void
go_back (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkStatisticsPane *self = WK_STATISTICS_PANE (widget);
  g_autoptr (WkStats) sums = g_steal_pointer (&self->sums);

  give_up_job (self);
  show_busy (self, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->table));
  show_table (self, sums);
  wk_table_select_row (self->table, self->opened_row);
  update_actions (self);
}

static void
copy_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (WK_STATISTICS_PANE (widget)->table), "table.copy-all",
                              NULL);
}

static void
show_region (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkStatisticsPane *self = WK_STATISTICS_PANE (widget);

  wk_session_go_to (self->session, &self->region);
}

static void
select_visible (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkSession *session = WK_STATISTICS_PANE (widget)->session;

  wk_session_select (session, &(WkSelection){ .kind = WK_SELECTION_REGION,
                                              .range = wk_session_get_view (session) });
}

static void
select_whole (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkSession *session = WK_STATISTICS_PANE (widget)->session;
  WkRange whole = wk_trace_range (wk_session_get_trace (session));

  wk_session_select (session, &(WkSelection){ .kind = WK_SELECTION_REGION, .range = whole });
}

/* ---- The object ---- */

static void
wk_statistics_pane_dispose (GObject *object)
{
  WkStatisticsPane *self = WK_STATISTICS_PANE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      drop_region (self);
      g_clear_object (&self->session);
    }
  G_OBJECT_CLASS (wk_statistics_pane_parent_class)->dispose (object);
}

#define BIND(name) gtk_widget_class_bind_template_child (widget_class, WkStatisticsPane, name)

static void
wk_statistics_pane_class_init (WkStatisticsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_statistics_pane_dispose;

  g_type_ensure (WK_TYPE_TABLE);
  g_type_ensure (WK_TYPE_TAB_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/statistics-pane.ui");
  BIND (pages);
  BIND (time_button);
  BIND (tab_strip);
  BIND (tab_box);
  BIND (back_button);
  BIND (instances_title);
  BIND (instances_count);
  BIND (spinner);
  BIND (bounds);
  BIND (histogram_button);
  BIND (open_button);
  BIND (table);
  BIND (placeholder);

  gtk_widget_class_install_action (widget_class, "statistics.open-row", NULL, open_row);
  gtk_widget_class_install_action (widget_class, "statistics.back", NULL, go_back);
  gtk_widget_class_install_action (widget_class, "statistics.copy", NULL, copy_table);
  gtk_widget_class_install_action (widget_class, "statistics.show-region", NULL, show_region);
  gtk_widget_class_install_action (widget_class, "statistics.select-visible", NULL, select_visible);
  gtk_widget_class_install_action (widget_class, "statistics.select-whole", NULL, select_whole);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_BackSpace, 0, "statistics.back", NULL);
}

static void
wk_statistics_pane_init (WkStatisticsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view.table = self->table;
  self->kind = tabs[0].kind;
  self->chosen_kind = WK_N_STATS_KINDS;

  for (guint i = 0; i < G_N_ELEMENTS (tabs); i++)
    {
      GtkToggleButton *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label",
                                              _(tabs[i].title), "tooltip-text",
                                                 _(tabs[i].tooltip), "has-frame", FALSE, "group",
                                                    self->tab_buttons[tabs[0].kind], NULL);

      self->tab_buttons[tabs[i].kind] = button;
      self->orders[tabs[i].kind].column = WK_NONE;
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_tab_clicked), self);
      gtk_box_append (self->tab_box, GTK_WIDGET (button));
    }

  g_signal_connect_swapped (self->table, "sort-changed", G_CALLBACK (on_sort_changed), self);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->table, "cursor-changed", G_CALLBACK (update_actions), self);
  g_signal_connect_after (self, "map", G_CALLBACK (sum_up_if_stale), NULL);
}

GtkWidget *
wk_statistics_pane_new (WkSession *session)
{
  WkStatisticsPane *self = g_object_new (WK_TYPE_STATISTICS_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (on_trace_changed), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (on_selection_changed), self);
  g_signal_connect_object (self->table, "message", G_CALLBACK (wk_session_message), session,
                           G_CONNECT_SWAPPED);
  on_trace_changed (self);
  return GTK_WIDGET (self);
}
