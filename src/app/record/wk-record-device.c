/* Follows which devices are plugged in, and what the chosen one offers. */

#include <glib/gi18n.h>

#include "wk-record-dialog-private.h"
#include "wk-settings.h"
#include "wk-task.h"

#define SURVEY_PERIOD_MS 1500

typedef struct
{
  char *wanted; /* the serial that the user chose last */
  char *known;  /* (nullable): that of a device which need not be probed again */
  WkSurvey survey;
} Question;

static void
clear_survey (WkSurvey *survey)
{
  g_clear_pointer (&survey->devices, g_ptr_array_unref);
  g_clear_pointer (&survey->device, wk_adb_device_free);
  g_clear_pointer (&survey->probe, wk_android_probe_free);
  g_clear_pointer (&survey->apps, g_strfreev);
  g_clear_error (&survey->error);
  survey->has_leftover = FALSE;
}

static void
free_question (gpointer data)
{
  Question *question = data;

  g_free (question->wanted);
  g_free (question->known);
  clear_survey (&question->survey);
  g_free (question);
}

/* The wanted one, else the first that is ready, else the first. */
static const WkAdbDevice *
pick_device (const GPtrArray *devices, const char *wanted)
{
  const WkAdbDevice *picked = devices->pdata[0];

  for (guint i = 0; i < devices->len; i++)
    if (g_str_equal (((const WkAdbDevice *) devices->pdata[i])->serial, wanted))
      return devices->pdata[i];
    else if (!wk_adb_check_device (picked, NULL) && wk_adb_check_device (devices->pdata[i], NULL))
      picked = devices->pdata[i];
  return picked;
}

static void
ask_adb (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Question *question = data;
  WkSurvey *survey = &question->survey;

  survey->devices = wk_adb_list_devices (cancellable, &survey->error);
  if (survey->devices != NULL)
    survey->device = wk_adb_device_copy (pick_device (survey->devices, question->wanted));
  if (survey->device != NULL && wk_adb_check_device (survey->device, &survey->error) &&
      g_strcmp0 (survey->device->serial, question->known) != 0)
    {
      survey->has_leftover = wk_android_has_leftover (survey->device, cancellable);
      survey->apps = wk_android_list_apps (survey->device, cancellable, &survey->error);
      if (survey->apps != NULL)
        survey->probe = wk_android_probe_new (survey->device, cancellable, &survey->error);
    }
  g_task_return_boolean (task, TRUE);
}

/* Leaves alone the names that stay, so that an open list does not jump. */
static void
show_devices (WkRecordDialog *self)
{
  const WkSurvey *survey = &self->survey;
  const guint count = survey->devices != NULL ? survey->devices->len : 0;
  GListModel *shown = G_LIST_MODEL (self->device_names);

  self->is_filling = TRUE;
  for (guint i = 0; i < MAX (count, 1); i++)
    {
      const WkAdbDevice *device = count > 0 ? survey->devices->pdata[i] : NULL;
      const char *name = device != NULL ? device->name : C_ ("device", "None");

      if (g_strcmp0 (gtk_string_list_get_string (self->device_names, i), name) != 0)
        gtk_string_list_splice (self->device_names, i, g_list_model_get_n_items (shown) - i,
                                (const char *[]){ name, NULL });
      if (device != NULL && g_str_equal (device->serial, survey->device->serial))
        adw_combo_row_set_selected (self->device_row, i);
    }
  gtk_string_list_splice (self->device_names, MAX (count, 1),
                          g_list_model_get_n_items (shown) - MAX (count, 1), NULL);
  self->is_filling = FALSE;
}

static void
on_answer (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkRecordDialog *self = WK_RECORD_DIALOG (object);
  Question *question = g_task_get_task_data (G_TASK (result));
  WkSurvey *answer = &question->survey;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  g_clear_object (&self->surveying);

  if (answer->probe == NULL && answer->error == NULL)
    {
      g_ptr_array_unref (self->survey.devices);
      self->survey.devices = g_steal_pointer (&answer->devices);
    }
  else
    {
      clear_survey (&self->survey);
      self->survey = *answer;
      *answer = (WkSurvey){ 0 };
      gtk_string_list_splice (self->apps, 0, g_list_model_get_n_items (G_LIST_MODEL (self->apps)),
                              (const char *const *) self->survey.apps);
      wk_record_form_update (self);
    }
  show_devices (self);
}

void
wk_record_device_survey (WkRecordDialog *self, gboolean afresh)
{
  Question *question;

  if (afresh)
    {
      wk_cancellable_drop (&self->surveying);
      g_clear_pointer (&self->survey.probe, wk_android_probe_free);
      g_clear_error (&self->survey.error);
      wk_record_form_update (self);
    }
  if (self->surveying != NULL || gtk_toggle_button_get_active (self->local_button) ||
      !wk_record_dialog_shows (self, "form"))
    return;

  question = g_new0 (Question, 1);
  question->wanted = g_settings_get_string (wk_settings_get (), "record-serial");
  question->known = self->survey.probe != NULL ? g_strdup (self->survey.device->serial) : NULL;
  wk_task_run_apart (g_task_new (self, wk_cancellable_renew (&self->surveying), on_answer, NULL),
                     ask_adb, question, free_question);
}

static gboolean
survey_again (gpointer self)
{
  wk_record_device_survey (self, FALSE);
  return G_SOURCE_CONTINUE;
}

static void
on_device_chosen (WkRecordDialog *self)
{
  const guint index = adw_combo_row_get_selected (self->device_row);

  if (self->is_filling || self->survey.devices == NULL || index >= self->survey.devices->len)
    return;
  g_settings_set_string (wk_settings_get (), "record-serial",
                         ((const WkAdbDevice *) self->survey.devices->pdata[index])->serial);
  wk_record_device_survey (self, TRUE);
}

/* ---- The list of apps ---- */

static void
choose_app (WkRecordDialog *self, guint position)
{
  g_autoptr (GtkStringObject) app =
      g_list_model_get_item (G_LIST_MODEL (gtk_list_view_get_model (self->app_list)), position);

  if (app == NULL)
    return;
  gtk_editable_set_text (self->app_row, gtk_string_object_get_string (app));
  gtk_menu_button_popdown (self->apps_button);
}

static void
choose_first_app (WkRecordDialog *self)
{
  choose_app (self, 0);
}

static void
set_up_app_item (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkExpression *app = gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item");

  gtk_list_item_set_child (item, label);
  gtk_expression_bind (gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, app, "string"), label,
                       "label", item);
}

void
wk_record_device_init (WkRecordDialog *self)
{
  GtkStringFilter *filter =
      gtk_string_filter_new (gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string"));
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkNoSelection) matches = NULL;

  self->apps = gtk_string_list_new (NULL);
  matches = gtk_no_selection_new (G_LIST_MODEL (
      gtk_filter_list_model_new (G_LIST_MODEL (g_object_ref (self->apps)), GTK_FILTER (filter))));
  g_object_bind_property (self->app_search, "text", filter, "search", G_BINDING_DEFAULT);
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_app_item), NULL);
  gtk_list_view_set_factory (self->app_list, factory);
  gtk_list_view_set_model (self->app_list, GTK_SELECTION_MODEL (matches));
  g_signal_connect_swapped (self->app_list, "activate", G_CALLBACK (choose_app), self);
  g_signal_connect_swapped (self->app_search, "activate", G_CALLBACK (choose_first_app), self);
  g_signal_connect_swapped (self->app_search, "stop-search", G_CALLBACK (gtk_menu_button_popdown),
                            self->apps_button);

  show_devices (self);
  g_signal_connect_swapped (self->device_row, "notify::selected", G_CALLBACK (on_device_chosen),
                            self);
  self->survey_timer = g_timeout_add (SURVEY_PERIOD_MS, survey_again, self);
}

void
wk_record_device_clear (WkRecordDialog *self)
{
  g_clear_handle_id (&self->survey_timer, g_source_remove);
  wk_cancellable_drop (&self->surveying);
  g_clear_object (&self->apps);
  clear_survey (&self->survey);
}
