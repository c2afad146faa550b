#include "wk-application.h"

#include "wk-button-names.h"
#include "wk-commands.h"
#include "wk-config.h"
#include "wk-disk-queue.h"
#include "wk-place-file.h"
#include "wk-settings.h"
#include "wk-theme.h"
#include "wk-window-private.h"

struct _WkApplication
{
  AdwApplication parent_instance;

  GStrv files;
  char *from;
  char *to;
  char *mapping;
  guint bus_name;
};

G_DEFINE_FINAL_TYPE (WkApplication, wk_application, ADW_TYPE_APPLICATION)

static void
wk_application_startup (GApplication *application)
{
  WkApplication *self = WK_APPLICATION (application);
  GDBusConnection *bus = g_application_get_dbus_connection (application);
  static const char *const settings[] = { "style", "color-by", "color-blind" };

  G_APPLICATION_CLASS (wk_application_parent_class)->startup (application);

  gtk_window_set_default_icon_name (WK_APP_ID);
  wk_name_icon_buttons ();
  wk_theme_follow_style ();
  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (wk_settings_get (), settings[i]);

      g_action_map_add_action (G_ACTION_MAP (self), action);
    }
  wk_commands_set_accelerators (GTK_APPLICATION (self));
  if (bus != NULL)
    self->bus_name = g_bus_own_name_on_connection (bus, WK_APP_ID, G_BUS_NAME_OWNER_FLAGS_NONE,
                                                   NULL, NULL, NULL, NULL);
}

static void
wk_application_shutdown (GApplication *application)
{
  for (const GList *link = gtk_application_get_windows (GTK_APPLICATION (application));
       link != NULL; link = link->next)
    if (WK_IS_WINDOW (link->data))
      wk_window_close_pages (link->data);
  wk_disk_queue_drain ();

  G_APPLICATION_CLASS (wk_application_parent_class)->shutdown (application);
}

static WkWindow *
present_new_window (WkApplication *self)
{
  WkWindow *window = wk_window_new (GTK_APPLICATION (self));

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
open_argument (WkApplication *self, WkWindow *window, const char *argument)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argument);
  WkPage *page = wk_window_open (window, g_str_equal (argument, "-") ? NULL : file, self->mapping);

  if (page != NULL)
    wk_page_set_opening_span (page, self->from, self->to);
}

/* Returns NULL unless @argument names a trace on this computer. */
static char *
dup_trace_path (const char *argument)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argument);
  const char *path = g_str_equal (argument, "-") ? argument : g_file_peek_path (file);

  return path != NULL && !wk_place_file_has_suffix (path) ? g_strdup (path) : NULL;
}

/* The first trace loads while the window is built, which takes about as long as its preview. */
static void
wk_application_activate (GApplication *application)
{
  WkApplication *self = WK_APPLICATION (application);
  g_auto (GStrv) files = g_steal_pointer (&self->files);
  g_autofree char *path = files != NULL && files[0] != NULL ? dup_trace_path (files[0]) : NULL;
  WkOpenJob *job = path != NULL ? wk_open_job_start (path, self->mapping) : NULL;
  WkWindow *window = wk_window_new (GTK_APPLICATION (self));
  WkPage *first = wk_window_get_page (window);

  if (job != NULL)
    {
      wk_page_open_started (first, path, self->mapping, job);
      wk_page_set_opening_span (first, self->from, self->to);
    }
  for (guint i = job != NULL ? 1 : 0; files != NULL && files[i] != NULL; i++)
    open_argument (self, window, files[i]);
  wk_window_present_page (first);
}

static void
wk_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (application));
  WkWindow *window = WK_IS_WINDOW (active) ? WK_WINDOW (active)
                                           : present_new_window (WK_APPLICATION (application));

  for (int i = 0; i < n_files; i++)
    wk_window_open_or_present (window, files[i], NULL);
}

static void
wk_application_finalize (GObject *object)
{
  WkApplication *self = WK_APPLICATION (object);

  g_clear_handle_id (&self->bus_name, g_bus_unown_name);
  g_strfreev (self->files);
  g_free (self->from);
  g_free (self->to);
  g_free (self->mapping);

  G_OBJECT_CLASS (wk_application_parent_class)->finalize (object);
}

static void
wk_application_class_init (WkApplicationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wk_application_finalize;
  G_APPLICATION_CLASS (klass)->startup = wk_application_startup;
  G_APPLICATION_CLASS (klass)->shutdown = wk_application_shutdown;
  G_APPLICATION_CLASS (klass)->activate = wk_application_activate;
  G_APPLICATION_CLASS (klass)->open = wk_application_open;
}

static void
wk_application_init (WkApplication *self)
{
}

WkApplication *
wk_application_new (const char *const *files, const char *from, const char *to, const char *mapping)
{
  WkApplication *self = g_object_new (WK_TYPE_APPLICATION, "application-id", WK_APP_ID, "flags",
                                      G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);

  self->files = g_strdupv ((char **) files);
  self->from = g_strdup (from);
  self->to = g_strdup (to);
  self->mapping = g_strdup (mapping);
  return self;
}
