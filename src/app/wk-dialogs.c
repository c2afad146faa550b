#include "wk-dialogs.h"

#include <glib/gi18n.h>

#include "wk-config.h"
#include "wk-host.h"
#include "wk-page-compare.h"
#include "wk-task.h"

GtkFileChooser *
wk_chooser_new (gpointer owner,
                const char *title,
                GtkFileChooserAction action,
                const char *near,
                GCallback on_response)
{
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (owner)), action, NULL, NULL));

  /* The example's folder is not the user's. */
  if (near != NULL && g_path_is_absolute (near) && !g_str_has_prefix (near, WK_PKGDATADIR "/"))
    {
      g_autofree char *path = g_path_get_dirname (near);
      g_autoptr (GFile) folder = g_file_new_for_path (path);

      gtk_file_chooser_set_current_folder (chooser, folder, NULL);
    }
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect_object (chooser, "response", on_response, owner, G_CONNECT_SWAPPED);
  g_object_set_data_full (owner, "chooser", chooser, g_object_unref);
  return chooser;
}

void
wk_chooser_drop (gpointer owner)
{
  g_object_set_data (owner, "chooser", NULL);
}

void
wk_chooser_add_filter (GtkFileChooser *chooser, const char *title, const char *patterns)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();
  g_auto (GStrv) list = g_strsplit (patterns, " ", -1);

  gtk_file_filter_set_name (filter, title);
  for (guint i = 0; list[i] != NULL; i++)
    gtk_file_filter_add_pattern (filter, list[i]);
  gtk_file_chooser_add_filter (chooser, filter);
}

/* ---- Open ---- */

static void
on_open_response (WkWindow *window, int response, GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files (chooser) : NULL;

  if (files != NULL)
    {
      GPtrArray *chosen = g_ptr_array_new_with_free_func (g_object_unref);

      for (guint i = 0; i < g_list_model_get_n_items (files); i++)
        g_ptr_array_add (chosen, g_list_model_get_item (files, i));
      wk_window_take_files (window, chosen, !gtk_file_chooser_get_select_multiple (chooser));
    }
  wk_chooser_drop (window);
}

/* The first is the default, since a trace is told by its content and may have any name. */
static const struct
{
  const char *title;
  const char *patterns;
} filters[] = {
  { N_ ("All Files"), "*" },
  { N_ ("Perfetto Traces"),
    "*.pftrace *.pftrace.* *.perfetto-trace *.perfetto-trace.* *.perfetto *.pb *.pb.*" },
  { N_ ("Trace Event JSON"), "*.json *.json.*" },
  { N_ ("Systrace Pages"), "*.html *.html.* *.systrace *.systrace.*" },
  { N_ ("Kernel Traces"), "*.txt *.txt.* *.dat *.dat.* *.[acf]trace *.[acf]trace.* trace" },
  { N_ ("Android Method Traces"), "*.trace *.trace.*" },
  { N_ ("Stack Samples"),
    "*.folded *.folded.* *.collapsed *.collapsed.* *.stacks *.stacks.* *.perf "
    "*.perf.* *.script *.dtrace *.dtrace.* *.trace *.trace.* *.txt *.txt.*" },
  { N_ ("Heap Profiles"), "*.heapprofd *.heapprofd.* raw-trace *.pftrace *.pftrace.* "
                          "*.perfetto-trace *.perfetto-trace.*" },
  { N_ ("Matrix Logs"), "*.log *.log.* *.json *.json.* *.txt *.txt.*" },
};

static void
add_filters (GtkFileChooser *chooser)
{
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    wk_chooser_add_filter (chooser, _(filters[i].title), filters[i].patterns);
}

void
wk_show_open_dialog (WkWindow *window, const char *near, gboolean wants_mapping)
{
  const char *title =
      wants_mapping ? _("Choose the Build’s methodMapping.txt") : _("Open a Trace");
  GtkFileChooser *chooser = wk_chooser_new (window, title, GTK_FILE_CHOOSER_ACTION_OPEN, near,
                                            G_CALLBACK (on_open_response));

  if (!wants_mapping)
    add_filters (chooser);
  gtk_file_chooser_set_select_multiple (chooser, !wants_mapping);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
on_compare_response (WkPage *page, int response, GtkFileChooser *chooser)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file != NULL)
    wk_page_compare_with (page, file);
  wk_chooser_drop (page);
}

void
wk_show_compare_dialog (WkPage *page)
{
  const char *title = _("Choose the Trace from Before");
  GtkFileChooser *chooser =
      wk_chooser_new (page, title, GTK_FILE_CHOOSER_ACTION_OPEN, wk_page_get_path (page),
                      G_CALLBACK (on_compare_response));

  add_filters (chooser);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

/* ---- Save ---- */

/* Reference-counted. */
typedef struct
{
  char *title;
  WkSaveCallbacks callbacks;
  gpointer user_data;
  char *typed;
  char *completed;
} Saver;

static void show_saver (GtkWidget *host, Saver *saver, const char *near, const char *name);

static void
saver_clear (gpointer data)
{
  Saver *saver = data;

  saver->callbacks.destroy (saver->user_data);
  g_free (saver->title);
  g_free (saver->typed);
  g_free (saver->completed);
}

static void
saver_unref (gpointer saver)
{
  g_rc_box_release_full (saver, saver_clear);
}

/* The chooser has asked before replacing the file that was typed, but not the completed one. */
static void
settle_path (GTask *task, gpointer host, gpointer data, GCancellable *cancellable)
{
  const Saver *saver = data;
  char *path = saver->typed;

  if (saver->completed != NULL && !g_file_test (path, G_FILE_TEST_EXISTS))
    path = g_file_test (saver->completed, G_FILE_TEST_EXISTS) ? NULL : saver->completed;
  g_task_return_pointer (task, path, NULL);
}

static void
on_path_settled (GObject *host, GAsyncResult *result, gpointer user_data)
{
  Saver *saver = user_data;
  const char *path = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autofree char *name = path == NULL ? g_filename_display_basename (saver->completed) : NULL;
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (host));
  const gboolean is_open = root != NULL && gtk_widget_get_visible (GTK_WIDGET (root));

  if (is_open && path == NULL)
    show_saver (GTK_WIDGET (host), saver, saver->completed, name);
  else if (is_open)
    saver->callbacks.chosen (WK_IS_PAGE (host) ? WK_PAGE (host) : NULL, path, saver->user_data);
  saver_unref (saver);
}

static void
on_save_response (GtkWidget *host, int response, GtkFileChooser *chooser)
{
  Saver *saver = g_object_get_data (G_OBJECT (chooser), "saver");
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file != NULL && g_file_peek_path (file) != NULL)
    {
      g_free (saver->typed);
      g_free (saver->completed);
      saver->typed = g_file_get_path (file);
      saver->completed = saver->callbacks.complete (saver->typed, saver->user_data);
      wk_task_run (g_task_new (host, NULL, on_path_settled, g_rc_box_acquire (saver)), settle_path,
                   saver, NULL);
    }
  else if (file != NULL)
    wk_host_message (host, _("Choose a folder on this computer"));
  wk_chooser_drop (host);
}

static void
show_saver (GtkWidget *host, Saver *saver, const char *near, const char *name)
{
  GtkFileChooser *chooser = wk_chooser_new (host, saver->title, GTK_FILE_CHOOSER_ACTION_SAVE, near,
                                            G_CALLBACK (on_save_response));

  gtk_file_chooser_set_current_name (chooser, name);
  g_object_set_data_full (G_OBJECT (chooser), "saver", g_rc_box_acquire (saver), saver_unref);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
wk_show_save_dialog (gpointer host,
                     const char *title,
                     const char *name,
                     WkSaveCallbacks callbacks,
                     gpointer user_data)
{
  Saver *saver = g_rc_box_new (Saver);

  *saver = (Saver){ g_strdup (title), callbacks, user_data };
  show_saver (host, saver, wk_host_get_path (host), name);
  saver_unref (saver);
}

/* ---- About ---- */

void
wk_show_about (GtkWindow *parent)
{
  adw_show_about_window (parent, "application-name", "Wakeline", "application-icon", WK_APP_ID,
                         "version", WK_VERSION, "comments",
                         _("Shows system traces from Android and Linux on a timeline, and follows "
                           "a stall to its cause."),
                            "license-type", GTK_LICENSE_MIT_X11, NULL);
}
