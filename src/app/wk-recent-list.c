#include "wk-recent-list.h"

#include <glib/gi18n.h>

#include "wk-pattern.h"
#include "wk-recent.h"
#include "wk-settings.h"
#include "wk-task.h"
#include "wk-widgets.h"
#include "wk-window.h"

enum
{
  PROP_LIMIT = 1,
  PROP_FILTER,
  PROP_EMPTY,
};

struct _WkRecentList
{
  AdwBin parent_instance;

  GtkListBox *rows;
  GArray *present; /* (element-type WkRecent) (nullable) */
  GCancellable *looking;
  int limit;
  char *filter;
};

G_DEFINE_FINAL_TYPE (WkRecentList, wk_recent_list, ADW_TYPE_BIN)

/* ---- Rows ---- */

static char *
describe_folder (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (folder);
  const char *home = g_get_home_dir ();
  const gsize length = strlen (home);

  if (length > 1 && g_str_has_prefix (shown, home) && strchr ("/", shown[length]) != NULL)
    return g_strconcat ("~", shown + length, NULL);
  return g_steal_pointer (&shown);
}

static char *
describe_day (gint64 seconds)
{
  g_autoptr (GDateTime) then = g_date_time_new_from_unix_local (seconds);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  if (then == NULL)
    return NULL;
  return g_date_time_format (then, g_date_time_get_year (then) == g_date_time_get_year (now) &&
                                           g_date_time_get_day_of_year (then) ==
                                               g_date_time_get_day_of_year (now)
                                       ? "%R"
                                       : "%x");
}

static const WkRecent *
recent_of (gpointer row)
{
  return g_object_get_data (row, "recent");
}

static void
on_forget (GtkWidget *row)
{
  wk_recent_remove (recent_of (row)->path);
}

/* Takes @text. What tells paths apart is at their ends. */
static GtkWidget *
make_label (char *text, gboolean is_minor)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 30, NULL);

  if (is_minor)
    gtk_widget_set_css_classes (label, (const char *[]){ "dim-label", "caption", NULL });
  g_free (text);
  return label;
}

static GtkWidget *
make_row (const WkRecent *recent)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, NULL);
  GtkWidget *name = make_label (g_filename_display_basename (recent->path), FALSE);
  GtkWidget *when = make_label (describe_day (recent->opened), TRUE);
  GtkWidget *forget = gtk_button_new_from_icon_name ("window-close-symbolic");

  gtk_widget_set_hexpand (name, TRUE);
  gtk_label_set_ellipsize (GTK_LABEL (when), PANGO_ELLIPSIZE_NONE);
  gtk_widget_add_css_class (forget, "flat");
  gtk_widget_add_css_class (forget, "circular");
  gtk_widget_set_valign (forget, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (forget, _("Remove from List"));
  g_signal_connect_swapped (forget, "clicked", G_CALLBACK (on_forget), row);

  gtk_grid_attach (grid, name, 0, 0, 1, 1);
  gtk_grid_attach (grid, make_label (describe_folder (recent->path), TRUE), 0, 1, 1, 1);
  gtk_grid_attach (grid, when, 1, 0, 1, 2);
  gtk_grid_attach (grid, forget, 2, 0, 1, 2);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_RELATION_LABELLED_BY, name,
                                  NULL, -1);
  g_object_set_data (G_OBJECT (row), "recent", (gpointer) recent);
  return row;
}

static gboolean
matches (const WkRecent *recent, const char *filter)
{
  g_autofree char *shown = g_filename_display_name (recent->path);

  return filter == NULL || wk_has_words (shown, filter);
}

static void
refill (WkRecentList *self)
{
  int count = 0;

  wk_list_box_clear (self->rows);
  for (guint i = 0; self->present != NULL && i < self->present->len && count < self->limit; i++)
    if (matches (&g_array_index (self->present, WkRecent, i), self->filter))
      gtk_list_box_insert (self->rows, make_row (&g_array_index (self->present, WkRecent, i)),
                           count++);
  gtk_widget_set_visible (GTK_WIDGET (self->rows), count > 0);
  g_object_notify (G_OBJECT (self), "empty");
}

static void
on_row_activated (WkRecentList *self, GtkListBoxRow *row)
{
  g_autoptr (GFile) file = g_file_new_for_path (recent_of (row)->path);
  g_autofree char *mapping = g_strdup (recent_of (row)->mapping);
  GtkWidget *popover = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER);

  if (popover != NULL)
    gtk_popover_popdown (GTK_POPOVER (popover));
  wk_window_open_or_present (WK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), file, mapping);
}

void
wk_recent_list_open_first (WkRecentList *self)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->rows, 0);

  if (row != NULL)
    on_row_activated (self, row);
}

/* ---- Which are still there. One that is not stays in the setting, since its disk may come back.
 */

static void
keep_present (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GArray *list = data;

  for (guint i = list->len; i-- > 0;)
    {
      WkRecent *recent = &g_array_index (list, WkRecent, i);

      if (!g_file_test (recent->path, G_FILE_TEST_IS_REGULAR))
        g_array_remove_index (list, i);
      else if (recent->mapping != NULL && !g_file_test (recent->mapping, G_FILE_TEST_IS_REGULAR))
        g_clear_pointer (&recent->mapping, g_free);
    }
  g_task_return_pointer (task, g_array_ref (list), (GDestroyNotify) g_array_unref);
}

static void
on_looked (GObject *source, GAsyncResult *result, gpointer unused)
{
  WkRecentList *self = WK_RECENT_LIST (source);
  GArray *present = g_task_propagate_pointer (G_TASK (result), NULL);

  if (present == NULL)
    return;
  g_clear_pointer (&self->present, g_array_unref);
  self->present = present;
  refill (self);
}

static void
look (WkRecentList *self)
{
  wk_cancellable_drop (&self->looking);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->looking), on_looked, NULL),
               keep_present, wk_recent_list (), (GDestroyNotify) g_array_unref);
}

/* ---- The widget ---- */

static void
wk_recent_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const WkRecentList *self = WK_RECENT_LIST (object);

  g_value_set_boolean (value, gtk_list_box_get_row_at_index (self->rows, 0) == NULL);
}

static void
wk_recent_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WkRecentList *self = WK_RECENT_LIST (object);

  if (id == PROP_LIMIT)
    self->limit = g_value_get_int (value);
  else
    {
      g_free (self->filter);
      self->filter = g_value_dup_string (value);
    }
  refill (self);
}

static void
wk_recent_list_finalize (GObject *object)
{
  WkRecentList *self = WK_RECENT_LIST (object);

  g_clear_object (&self->looking);
  g_clear_pointer (&self->present, g_array_unref);
  g_free (self->filter);

  G_OBJECT_CLASS (wk_recent_list_parent_class)->finalize (object);
}

static void
wk_recent_list_class_init (WkRecentListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = wk_recent_list_get_property;
  object_class->set_property = wk_recent_list_set_property;
  object_class->finalize = wk_recent_list_finalize;

  g_object_class_install_property (
      object_class, PROP_LIMIT,
      g_param_spec_int ("limit", NULL, NULL, 0, G_MAXINT, G_MAXINT, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_FILTER,
      g_param_spec_string ("filter", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_EMPTY, g_param_spec_boolean ("empty", NULL, NULL, TRUE, G_PARAM_READABLE));
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "recent");
}

static void
wk_recent_list_init (WkRecentList *self)
{
  self->limit = G_MAXINT;
  self->rows = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign",
                             GTK_ALIGN_START, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->rows), "boxed-list");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->rows), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _("Recent Traces"), -1);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->rows));

  g_signal_connect_swapped (self->rows, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_after (self, "map", G_CALLBACK (look), NULL);
  g_signal_connect_after (self, "unmap", G_CALLBACK (look), NULL);
  g_signal_connect_object (wk_settings_get (), "changed::" WK_RECENT_KEY, G_CALLBACK (look), self,
                           G_CONNECT_SWAPPED);
}
