/* The differential flame graph. Its stacks are merged when it is first looked at. */

#include <glib/gi18n.h>

#include "wk-compare-window-private.h"
#include "wk-task.h"

typedef struct
{
  WkComparison *comparison;
  GPtrArray *sources;
  guint source;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  wk_comparison_unref (job->comparison);
  g_ptr_array_unref (job->sources);
  g_free (job);
}

static void
merge_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  WkFlameDiff *diff =
      wk_flame_diff_new (job->comparison, job->sources->pdata[job->source], cancellable, &error);

  wk_task_return (task, diff, (GDestroyNotify) wk_flame_diff_unref, error);
}

static void
on_merged (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCompareWindow *self = WK_COMPARE_WINDOW (object);
  g_autoptr (GError) error = NULL;
  g_autoptr (WkFlameDiff) diff = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  gtk_label_set_text (self->legend, diff != NULL ? wk_flame_diff_legend (diff) : error->message);
  self->diff = diff;
  wk_flame_chart_show_diff (self->flame, diff);
}

static void
merge_if_stale (WkCompareWindow *self)
{
  Job *job;

  if (self->merging != NULL || self->sources == NULL || self->sources->len == 0 ||
      !gtk_widget_get_mapped (GTK_WIDGET (self->flame)))
    return;
  job = g_new (Job, 1);
  *job = (Job){ wk_comparison_ref (self->comparison), g_ptr_array_ref (self->sources),
                gtk_drop_down_get_selected (self->source_chooser) };
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->merging), on_merged, NULL),
               merge_in_thread, job, free_job);
}

static void
start_over (WkCompareWindow *self)
{
  if (self->is_updating)
    return;
  wk_cancellable_drop (&self->merging);
  self->diff = NULL;
  wk_flame_chart_show_diff (self->flame, NULL);
  gtk_label_set_text (self->legend, self->sources != NULL && self->sources->len == 0
                      ? _("The two sides have no kind of call stack in common.")
                      : _("Comparing…"));
  merge_if_stale (self);
}

/* The chosen source stays, wherever it is in the new list. */
static void
list_sources (WkCompareWindow *self)
{
  GtkStringObject *chosen = gtk_drop_down_get_selected_item (self->source_chooser);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  guint place = 0;

  for (guint i = 0; i < self->sources->len; i++)
    {
      const WkCallSource *source = self->sources->pdata[i];

      gtk_string_list_append (titles, source->title);
      if (chosen != NULL && g_str_equal (gtk_string_object_get_string (chosen), source->title))
        place = i;
    }
  self->is_updating = TRUE;
  gtk_drop_down_set_model (self->source_chooser, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->source_chooser, place);
  self->is_updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->source_chooser), self->sources->len > 0);
}

void
wk_compare_window_set_sources (WkCompareWindow *self, GPtrArray *sources)
{
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  if (sources != NULL)
    {
      self->sources = g_ptr_array_ref (sources);
      list_sources (self);
    }
  start_over (self);
}

static const char *
selected_name (WkCompareWindow *self)
{
  WkCallTree *tree;
  const WkCallNode *node = wk_flame_chart_get_cursor (self->flame, &tree);

  return node != NULL ? wk_flame_diff_name (self->diff, node) : NULL;
}

void
wk_compare_window_copy_function (WkCompareWindow *self)
{
  const char *name = selected_name (self);

  if (name != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), name);
}

void
wk_compare_window_go_to_function (WkCompareWindow *self)
{
  static const WkCompareTable tables[] = { WK_COMPARE_SLICE, WK_COMPARE_OTHER_SLICE };
  const char *name = selected_name (self);

  for (guint i = 0; i < G_N_ELEMENTS (tables) && name != NULL; i++)
    {
      guint count;
      const WkChange *rows = wk_comparison_rows (self->comparison, tables[i], &count);

      for (guint row = 0; row < count; row++)
        if (g_str_equal (rows[row].name, name))
          {
            wk_compare_window_go_to_change (self, &rows[row]);
            wk_compare_window_show_view (self, "timelines");
            return;
          }
    }
  wk_compare_window_show_message (self, _("Only slices can be shown on the timelines"));
}

void
wk_compare_window_init_flame (WkCompareWindow *self)
{
  wk_flame_chart_set_up (self->flame, self->flame_scrollbar, self->flame_menu);
  g_signal_connect_data (self->flame, "map", G_CALLBACK (merge_if_stale), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (self->source_chooser, "notify::selected", G_CALLBACK (start_over),
                            self);
}
