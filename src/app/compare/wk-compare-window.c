#include <glib/gi18n.h>

#include "wk-compare-window-private.h"
#include "wk-magnifier.h"
#include "wk-tab-strip.h"
#include "wk-task.h"
#include "wk-text.h"
#include "wk-windows.h"

G_DEFINE_FINAL_TYPE (WkCompareWindow, wk_compare_window, ADW_TYPE_APPLICATION_WINDOW)

void
wk_compare_window_show_message (WkCompareWindow *self, const char *text)
{
  wk_show_toast (self->toasts, &self->toast, text);
}

gboolean
wk_compare_window_shows (WkCompareWindow *self, const char *view)
{
  return g_strcmp0 (adw_view_stack_get_visible_child_name (self->views), view) == 0;
}

void
wk_compare_window_show_view (WkCompareWindow *self, const char *name)
{
  GtkWidget *focus = GTK_WIDGET (self->table);

  if (!gtk_widget_get_visible (adw_view_stack_get_child_by_name (self->views, name)))
    return;
  adw_view_stack_set_visible_child_name (self->views, name);
  if (g_str_equal (name, "flame"))
    focus = GTK_WIDGET (self->flame);
  else if (g_str_equal (name, "timelines"))
    focus = GTK_WIDGET (self->lanes[self->active_side].timeline);
  gtk_widget_grab_focus (focus);
}

/* ---- Comparing ---- */

typedef struct
{
  WkCompareRequest request;
  WkComparison *comparison;
  GPtrArray *sources;
  GPtrArray *processes; /* (element-type utf8): texts of the comparison, up to a NULL */
} Job;

static void
copy_request (WkCompareRequest *to, const WkCompareRequest *from)
{
  *to = *from;
  to->process = g_strdup (from->process);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_trace_ref (to->traces[side]);
}

static void
clear_request (WkCompareRequest *request)
{
  g_free ((char *) request->process);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    g_clear_pointer (&request->traces[side], wk_trace_unref);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  clear_request (&job->request);
  g_clear_pointer (&job->comparison, wk_comparison_unref);
  g_clear_pointer (&job->sources, g_ptr_array_unref);
  g_clear_pointer (&job->processes, g_ptr_array_unref);
  g_free (job);
}

/* Those that draw or start come first. */
static GPtrArray *
list_processes (const WkComparison *comparison)
{
  static const WkCompareTable tables[] = { WK_COMPARE_STARTUP, WK_COMPARE_FRAME, WK_COMPARE_PROCESS,
                                           WK_COMPARE_SLICE, WK_COMPARE_OTHER_SLICE };
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      guint count;
      const WkChange *rows = wk_comparison_rows (comparison, tables[i], &count);

      for (guint row = 0; row < count; row++)
        if (*rows[row].process != '\0' && g_hash_table_add (seen, (gpointer) rows[row].process))
          g_ptr_array_add (names, (gpointer) rows[row].process);
    }
  g_ptr_array_add (names, NULL);
  return names;
}

static void
compare_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;

  job->comparison = wk_comparison_new (&job->request, cancellable, &error);
  if (job->comparison == NULL)
    {
      g_task_return_error (task, error);
      return;
    }
  job->sources = wk_compare_sources_new (&job->request);
  job->processes = list_processes (job->comparison);
  g_task_return_boolean (task, TRUE);
}

static void
update_labels (WkCompareWindow *self)
{
  g_autofree char *title = wk_compare_title (&self->request);
  g_autofree char *headline = self->comparison != NULL
                                  ? wk_comparison_headline (self->comparison, WK_ALL_COMPARE_TABLES)
                                  : g_strdup (_("Comparing…"));
  g_autoptr (GPtrArray) notes =
      self->comparison != NULL ? wk_comparison_notes (self->comparison) : NULL;
  g_autoptr (GString) sides = g_string_new (NULL);

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      g_autofree char *label = wk_compare_side_label (&self->request, side);

      g_string_append_printf (sides, "%s%s", side == WK_AFTER ? "\u2003" : "", label);
    }
  for (guint i = 0; notes != NULL && i < notes->len; i++)
    g_string_append_printf (sides, "%s%s", i > 0 ? " " : "\u2003", (const char *) notes->pdata[i]);
  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_label_set_text (self->headline, wk_text_unsteer (headline));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->headline), headline);
  gtk_label_set_text (self->sides, wk_text_unsteer (sides->str));
}

static void
set_comparison (WkCompareWindow *self, WkComparison *comparison, GPtrArray *sources)
{
  G_GNUC_UNUSED g_autoptr (WkComparison) old = self->comparison;

  self->comparison = comparison != NULL ? wk_comparison_ref (comparison) : NULL;
  gtk_spinner_set_spinning (self->spinner, comparison == NULL);
  update_labels (self);
  wk_compare_window_update_tables (self);
  wk_compare_window_set_sources (self, sources);
  wk_compare_window_update_actions (self);
}

/* Opens on the worst regression or, for a profile, on the flame graph. */
static void
take_first_result (WkCompareWindow *self, const Job *job)
{
  guint count;
  const WkChange *slices = wk_comparison_rows (self->comparison, WK_COMPARE_SLICE, &count);

  self->was_compared = TRUE;
  gtk_string_list_splice (GTK_STRING_LIST (gtk_drop_down_get_model (self->processes)), 1, 0,
                          (const char *const *) job->processes->pdata);
  gtk_widget_set_sensitive (GTK_WIDGET (self->processes), job->processes->len > 1);
  if (!wk_compare_window_shows (self, "tables"))
    return;
  if (count > 0 && wk_change_is_confirmed (slices))
    wk_compare_window_go_to_change (self, slices);
  wk_compare_window_show_view (self, count == 0 && job->sources->len > 0 ? "flame" : "tables");
}

static void
on_compared (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCompareWindow *self = WK_COMPARE_WINDOW (object);
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      set_comparison (self, job->comparison, job->sources);
      if (!self->was_compared)
        take_first_result (self, job);
    }
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      gtk_spinner_stop (self->spinner);
      gtk_label_set_text (self->headline, error->message);
    }
}

void
wk_compare_window_run (WkCompareWindow *self)
{
  Job *job = g_new0 (Job, 1);

  set_comparison (self, NULL, NULL);
  copy_request (&job->request, &self->request);
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->comparing), on_compared, NULL),
               compare_in_thread, job, free_job);
}

void
wk_compare_window_swap (WkCompareWindow *self)
{
  const WkCompareRequest old = self->request;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      self->request.traces[side] = old.traces[!side];
      self->request.ranges[side] = old.ranges[!side];
    }
  wk_compare_window_swap_timelines (self);
  wk_compare_window_run (self);
}

static void
on_process_chosen (WkCompareWindow *self)
{
  const guint place = gtk_drop_down_get_selected (self->processes);
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (self->processes));
  const char *name = place > 0 ? gtk_string_list_get_string (names, place) : NULL;

  if (g_strcmp0 (name, self->request.process) == 0)
    return;
  g_free ((char *) self->request.process);
  self->request.process = g_strdup (name);
  wk_compare_window_run (self);
}

/* ---- The widget ---- */

/* A task keeps the window from being disposed of, so this is where they are given up. */
static void
wk_compare_window_unrealize (GtkWidget *widget)
{
  WkCompareWindow *self = WK_COMPARE_WINDOW (widget);

  g_signal_emit_by_name (self, "closing");
  g_cancellable_cancel (self->comparing);
  g_cancellable_cancel (self->sorting);
  g_cancellable_cancel (self->merging);
  g_cancellable_cancel (self->matching);
  wk_held_keys_release (&self->held_keys);
  GTK_WIDGET_CLASS (wk_compare_window_parent_class)->unrealize (widget);
}

static void
wk_compare_window_unmap (GtkWidget *widget)
{
  wk_close_popovers (widget);
  GTK_WIDGET_CLASS (wk_compare_window_parent_class)->unmap (widget);
}

static void
wk_compare_window_finalize (GObject *object)
{
  WkCompareWindow *self = WK_COMPARE_WINDOW (object);

  clear_request (&self->request);
  g_clear_weak_pointer (&self->toast);
  g_clear_pointer (&self->comparison, wk_comparison_unref);
  g_clear_pointer (&self->rows, g_ptr_array_unref);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_object (&self->comparing);
  g_clear_object (&self->sorting);
  g_clear_object (&self->merging);
  g_clear_object (&self->matching);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    g_clear_object (&self->lanes[side].session);
  G_OBJECT_CLASS (wk_compare_window_parent_class)->finalize (object);
}

#define BIND(name) gtk_widget_class_bind_template_child (widget_class, WkCompareWindow, name)

static void
wk_compare_window_class_init (WkCompareWindowClass *klass)
{
  static const struct
  {
    guint keyval;
    GdkModifierType modifiers;
    const char *action;
  } keys[] = {
    { GDK_KEY_1, GDK_CONTROL_MASK, "win.show-tables" },
    { GDK_KEY_2, GDK_CONTROL_MASK, "win.show-flame" },
    { GDK_KEY_3, GDK_CONTROL_MASK, "win.show-timelines" },
    { GDK_KEY_x, 0, "win.swap" },
    { GDK_KEY_l, 0, "win.align-match" },
    { GDK_KEY_l, GDK_SHIFT_MASK, "win.align-selections" },
    { GDK_KEY_F6, 0, "win.other-side" },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wk_compare_window_finalize;
  widget_class->unmap = wk_compare_window_unmap;
  widget_class->unrealize = wk_compare_window_unrealize;
  g_signal_new ("closing", WK_TYPE_COMPARE_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_widget_class_add_binding_action (widget_class, keys[i].keyval, keys[i].modifiers,
                                         keys[i].action, NULL);

  g_type_ensure (WK_TYPE_FLAME_CHART);
  g_type_ensure (WK_TYPE_MAGNIFIER);
  g_type_ensure (WK_TYPE_TABLE);
  g_type_ensure (WK_TYPE_TAB_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/compare-window.ui");
  BIND (toasts);
  BIND (views);
  BIND (processes);
  BIND (headline);
  BIND (sides);
  BIND (spinner);
  BIND (tab_box);
  BIND (filter);
  BIND (table);
  BIND (placeholder);
  BIND (caption);
  BIND (source_chooser);
  BIND (legend);
  BIND (flame);
  BIND (flame_scrollbar);
  BIND (flame_menu);
  BIND (timelines_page);
  BIND (alignment);
  BIND (lane_box);
}

static void
wk_compare_window_init (WkCompareWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wk_restore_window_size (GTK_WINDOW (self));
}

WkCompareWindow *
wk_compare_window_new (GtkApplication *application, const WkCompareRequest *request)
{
  WkCompareWindow *self = g_object_new (WK_TYPE_COMPARE_WINDOW, "application", application, NULL);

  copy_request (&self->request, request);
  wk_compare_window_init_actions (self);
  wk_compare_window_init_tables (self);
  wk_compare_window_init_flame (self);
  wk_compare_window_init_timelines (self);
  g_signal_connect_swapped (self->processes, "notify::selected", G_CALLBACK (on_process_chosen),
                            self);
  wk_compare_window_run (self);
  return self;
}

WkComparison *
wk_compare_window_get_comparison (WkCompareWindow *self)
{
  return self->comparison;
}

const WkTrace *
wk_compare_window_get_trace (WkCompareWindow *self, WkSide side)
{
  return self->request.traces[side];
}

WkSession *
wk_compare_window_get_session (WkCompareWindow *self, WkSide side)
{
  return self->lanes[side].session;
}

WkTimeline *
wk_compare_window_get_timeline (WkCompareWindow *self, WkSide side)
{
  return self->lanes[side].timeline;
}
