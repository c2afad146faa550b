#include <glib/gi18n.h>

#include "wk-config-text.h"
#include "wk-record-dialog-private.h"
#include "wk-settings.h"
#include "wk-task.h"

#define WINDOWS_DIALOG "record-dialog"

G_DEFINE_FINAL_TYPE (WkRecordDialog, wk_record_dialog, ADW_TYPE_WINDOW)

void
wk_record_dialog_show_page (WkRecordDialog *self, const char *name, GtkWidget *focus)
{
  gtk_stack_set_visible_child_name (self->pages, name);
  gtk_widget_grab_focus (focus);
}

gboolean
wk_record_dialog_shows (WkRecordDialog *self, const char *name)
{
  return g_str_equal (gtk_stack_get_visible_child_name (self->pages), name);
}

/* ---- Files ---- */

static void
load_config (GTask *task, gpointer source_object, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  char *config = wk_config_text_load (path, cancellable, &error);

  wk_task_return (task, config, g_free, error);
}

static void
on_config_loaded (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkRecordDialog *self = WK_RECORD_DIALOG (object);
  g_autoptr (GError) error = NULL;
  g_autofree char *config = g_task_propagate_pointer (G_TASK (result), &error);

  if (config != NULL)
    gtk_text_buffer_set_text (self->config, config, -1);
  else if (!g_cancellable_is_cancelled (self->closing) && self->progress_timer == 0)
    wk_record_show_outcome (self, _("Could Not Open the Config"), error->message, NULL);
}

static void
on_file_chosen (WkRecordDialog *self, int response, GtkFileChooser *chooser)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;
  g_autofree char *path = file != NULL ? g_file_get_path (file) : NULL;

  if (path != NULL && gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_OPEN)
    wk_task_run (g_task_new (self, self->closing, on_config_loaded, NULL), load_config,
                 g_steal_pointer (&path), g_free);
  else if (path != NULL)
    {
      g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

      g_settings_set_string (wk_settings_get (), "record-folder", uri);
    }
  g_clear_object (&self->chooser);
}

static void
choose (WkRecordDialog *self, const char *title, GtkFileChooserAction action)
{
  g_clear_object (&self->chooser);
  self->chooser = GTK_NATIVE_DIALOG (
      gtk_file_chooser_native_new (title, GTK_WINDOW (self), action, NULL, NULL));
  g_signal_connect_swapped (self->chooser, "response", G_CALLBACK (on_file_chosen), self);
  gtk_native_dialog_set_modal (self->chooser, TRUE);
  gtk_native_dialog_show (self->chooser);
}

/* ---- Actions ---- */

static void
start (WkRecordDialog *self)
{
  wk_record_run_start (self, FALSE);
}

static void
recover (WkRecordDialog *self)
{
  wk_record_run_start (self, TRUE);
}

static void
go_back (WkRecordDialog *self)
{
  const gboolean has_recorded = !wk_record_dialog_shows (self, "config");

  wk_record_dialog_show_page (self, "form",
                              has_recorded ? self->record_button : GTK_WIDGET (self->config_row));
  wk_record_device_survey (self, has_recorded);
}

static void
edit_config (WkRecordDialog *self)
{
  wk_record_form_fill_config (self);
  wk_record_dialog_show_page (self, "config", self->config_view);
}

static void
reset_config (WkRecordDialog *self)
{
  g_settings_reset (wk_settings_get (), "record-config");
  wk_record_form_fill_config (self);
}

static void
open_config (WkRecordDialog *self)
{
  choose (self, _("Open a Perfetto Config"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
choose_folder (WkRecordDialog *self)
{
  choose (self, _("Choose a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void
escape (WkRecordDialog *self)
{
  if (wk_record_dialog_shows (self, "config") || wk_record_dialog_shows (self, "outcome"))
    go_back (self);
  else
    gtk_window_close (GTK_WINDOW (self));
}

static const struct
{
  const char *name;
  void (*run) (WkRecordDialog *self);
} actions[] = {
  { "record.start", start },
  { "record.recover", recover },
  { "record.stop", wk_record_run_stop },
  { "record.discard", wk_record_run_discard },
  { "record.open-trace", wk_record_run_open },
  { "record.back", go_back },
  { "record.edit-config", edit_config },
  { "record.reset-config", reset_config },
  { "record.open-config", open_config },
  { "record.choose-folder", choose_folder },
  { "record.escape", escape },
};

static void
run_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, name))
      actions[i].run (WK_RECORD_DIALOG (widget));
}

/* ---- The window ---- */

/* To close it is to stop, so that no recording is lost by a slip. */
static gboolean
wk_record_dialog_close_request (GtkWindow *window)
{
  WkRecordDialog *self = WK_RECORD_DIALOG (window);

  wk_record_run_stop (self);
  return self->progress_timer != 0;
}

/* A worker may keep the dialog from being disposed of, so all ends here. A recording is saved. */
static void
wk_record_dialog_unrealize (GtkWidget *widget)
{
  WkRecordDialog *self = WK_RECORD_DIALOG (widget);

  g_cancellable_cancel (self->closing);
  wk_record_run_stop (self);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  g_clear_object (&self->task);
  g_clear_object (&self->chooser);
  wk_record_device_clear (self);
  gtk_window_set_transient_for (GTK_WINDOW (self), NULL);
  GTK_WIDGET_CLASS (wk_record_dialog_parent_class)->unrealize (widget);
}

static void
wk_record_dialog_finalize (GObject *object)
{
  g_object_unref (WK_RECORD_DIALOG (object)->closing);
  G_OBJECT_CLASS (wk_record_dialog_parent_class)->finalize (object);
}

static void
wk_record_dialog_class_init (WkRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wk_record_dialog_finalize;
  widget_class->unrealize = wk_record_dialog_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = wk_record_dialog_close_request;
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, NULL, run_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "record.escape", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, android_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, local_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, leftover_group);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, android_group);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, device_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, device_names);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, app_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, apps_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, app_search);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, app_list);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, symptom_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, config_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, reset_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, local_group);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, command_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, groups);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, seconds_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, seconds);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, buffer_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, buffer);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, policy_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, folder_row);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, advice_bar);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, advice_icon);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, config_view);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, config);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, progress_page);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, bar);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, progress_notes);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, outcome_page);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, outcome_text);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, back_button);
  gtk_widget_class_bind_template_child (widget_class, WkRecordDialog, open_button);
}

static void
wk_record_dialog_init (WkRecordDialog *self)
{
  self->closing = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  wk_record_form_init (self);
  wk_record_device_init (self);
  wk_record_device_survey (self, TRUE);
}

void
wk_show_record_dialog (WkWindow *window)
{
  WkRecordDialog *self = g_object_get_data (G_OBJECT (window), WINDOWS_DIALOG);

  if (self == NULL || g_cancellable_is_cancelled (self->closing))
    {
      self = g_object_new (WK_TYPE_RECORD_DIALOG, "transient-for", window, NULL);
      g_signal_connect_object (window, "unrealize", G_CALLBACK (gtk_window_destroy), self,
                               G_CONNECT_SWAPPED);
      g_object_set_data_full (G_OBJECT (window), WINDOWS_DIALOG, g_object_ref (self),
                              g_object_unref);
    }
  gtk_window_present (GTK_WINDOW (self));
}
