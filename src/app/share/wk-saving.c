#include "wk-saving.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "wk-save.h"
#include "wk-task.h"
#include "wk-windows.h"

#define TICK_MS 100
#define TICKS_BEFORE_DIALOG 4
#define PROGRESS_STEPS 1000

struct WkSaving
{
  GtkWidget *host; /* weak */
  GApplication *application;
  char *path;
  char *name;
  GStrv inputs;
  GCancellable *cancellable;
  WkSavingFunc func;
  gpointer user_data;
  GDestroyNotify destroy;

  int progress; /* atomic; of PROGRESS_STEPS, or -1 while not known */
  char *note;
  guint64 size;

  guint tick;
  guint n_ticks;
  GtkWindow *dialog; /* weak */
};

GCancellable *
wk_saving_get_cancellable (WkSaving *saving)
{
  return saving->cancellable;
}

void
wk_saving_set_progress (double fraction, gpointer saving)
{
  g_atomic_int_set (&((WkSaving *) saving)->progress, (int) (fraction * PROGRESS_STEPS));
}

void
wk_saving_take_note (WkSaving *saving, char *note)
{
  saving->note = note;
}

static gboolean
write_file (GOutputStream *stream, gpointer user_data, GError **error)
{
  WkSaving *saving = user_data;

  return saving->func (saving, stream, saving->user_data, error) &&
         !g_cancellable_set_error_if_cancelled (saving->cancellable, error);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  WkSaving *saving = data;
  GError *error = NULL;
  GStatBuf status;

  for (char **input = saving->inputs; *input != NULL && error == NULL; input++)
    wk_save_check_target (saving->path, *input, &error);
  if (error != NULL || !wk_save (saving->path, write_file, saving, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  saving->size = g_stat (saving->path, &status) == 0 ? status.st_size : 0;
  g_task_return_boolean (task, TRUE);
}

/* ---- Telling the user ---- */

static GtkWindow *
new_dialog (WkSaving *saving, const char *heading, const char *body, const char *button)
{
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (saving->host)), heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", button);
  return GTK_WINDOW (dialog);
}

static gboolean
on_tick (gpointer user_data)
{
  WkSaving *saving = user_data;
  const int progress = g_atomic_int_get (&saving->progress);
  GtkWidget *bar;

  if (++saving->n_ticks == TICKS_BEFORE_DIALOG && !g_cancellable_is_cancelled (saving->cancellable))
    {
      g_set_weak_pointer (&saving->dialog,
                          new_dialog (saving, _("Saving…"), saving->name, _("_Cancel")));
      bar = gtk_progress_bar_new ();
      gtk_accessible_update_property (GTK_ACCESSIBLE (bar), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      _("Saving…"), -1);
      adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (saving->dialog), bar);
      g_signal_connect_object (saving->dialog, "response", G_CALLBACK (g_cancellable_cancel),
                               saving->cancellable, G_CONNECT_SWAPPED);
      gtk_window_present (saving->dialog);
    }
  if (saving->dialog == NULL || g_cancellable_is_cancelled (saving->cancellable))
    return G_SOURCE_CONTINUE;
  bar = adw_message_dialog_get_extra_child (ADW_MESSAGE_DIALOG (saving->dialog));
  if (progress < 0)
    gtk_progress_bar_pulse (GTK_PROGRESS_BAR (bar));
  else
    gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (bar), (double) progress / PROGRESS_STEPS);
  return G_SOURCE_CONTINUE;
}

static void
tell (WkSaving *saving, const GError *error)
{
  g_autofree char *size = g_format_size (saving->size);
  g_autoptr (GString) text = g_string_new (NULL);

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      gtk_window_present (new_dialog (saving, _("Could Not Save"), error->message, _("_Close")));
      return;
    }
  if (error != NULL)
    g_string_printf (text, _("Stopped, so %s was not saved"), saving->name);
  else
    g_string_printf (text, _("Saved %s (%s)"), saving->name, size);
  if (error == NULL && saving->note != NULL)
    g_string_append_printf (text, " · %s", saving->note);
  wk_host_message (saving->host, text->str);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkSaving *saving = user_data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  g_source_remove (saving->tick);
  if (saving->dialog != NULL)
    gtk_window_destroy (saving->dialog);
  if (saving->host != NULL && gtk_widget_get_root (saving->host) != NULL)
    tell (saving, error);
  else if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    wk_show_lone_error (_("Could Not Save"), error->message);

  saving->destroy (saving->user_data);
  g_clear_weak_pointer (&saving->dialog);
  g_clear_weak_pointer (&saving->host);
  g_application_release (saving->application);
  g_object_unref (saving->application);
  g_object_unref (saving->cancellable);
  g_free (saving->path);
  g_free (saving->name);
  g_strfreev (saving->inputs);
  g_free (saving->note);
  g_free (saving);
}

void
wk_saving_start (gpointer host,
                 const char *path,
                 GCancellable *cancellable,
                 WkSavingFunc func,
                 gpointer user_data,
                 GDestroyNotify destroy)
{
  WkSaving *saving = g_new (WkSaving, 1);
  GTask *task = g_task_new (NULL, NULL, on_saved, saving);

  *saving = (WkSaving){
    .application = g_object_ref (g_application_get_default ()),
    .path = g_strdup (path),
    .name = g_filename_display_basename (path),
    .inputs = wk_host_dup_inputs (host),
    .cancellable = cancellable != NULL ? g_object_ref (cancellable) : g_cancellable_new (),
    .func = func,
    .user_data = user_data,
    .destroy = destroy,
    .progress = -1,
    .tick = g_timeout_add (TICK_MS, on_tick, saving),
  };
  g_set_weak_pointer (&saving->host, host);
  g_signal_connect_object (host, "closing", G_CALLBACK (g_cancellable_cancel), saving->cancellable,
                           G_CONNECT_SWAPPED);
  /* So that the last window's closing leaves no half-written file. */
  g_application_hold (saving->application);
  wk_task_run (task, save_in_thread, saving, NULL);
}

char *
wk_saving_suggest_name (gpointer host, const char *suffix)
{
  static const char pattern[] = "(?<=.)(\\.[[:alpha:]][[:alnum:]-]*)?(\\.(gz|zst|xz|zip|tar))*$";
  g_autoptr (GRegex) extensions = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  const char *path = wk_host_get_path (host);
  g_autofree char *name = path != NULL && !g_str_equal (path, "-")
                              ? g_filename_display_basename (path)
                              : g_strdup ("trace");
  g_autofree char *stem = g_regex_replace_literal (extensions, name, -1, 0, "", 0, NULL);

  return g_strconcat (stem, suffix, NULL);
}
