#include "wk-preferences.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "wk-cache.h"
#include "wk-recent.h"
#include "wk-settings.h"
#include "wk-task.h"
#include "wk-theme.h"

#define WK_TYPE_PREFERENCES (wk_preferences_get_type ())
G_DECLARE_FINAL_TYPE (WkPreferences, wk_preferences, WK, PREFERENCES, AdwPreferencesWindow)

struct _WkPreferences
{
  AdwPreferencesWindow parent_instance;

  /* From the template. */
  AdwComboRow *style;
  AdwComboRow *color_by;
  GtkSwitch *color_blind;
  GtkAdjustment *timeline_size;
  AdwActionRow *cache;
  AdwActionRow *cache_folder;
  GtkWidget *clear_cache;
  AdwActionRow *recent;
  GtkWidget *clear_recent;
};

G_DEFINE_FINAL_TYPE (WkPreferences, wk_preferences, ADW_TYPE_PREFERENCES_WINDOW)

/* ---- A row that picks one of a setting's words ---- */

static gboolean
word_to_position (GValue *position, GVariant *word, gpointer data)
{
  const char *const *words = data;

  for (guint i = 0; words[i] != NULL; i++)
    if (g_str_equal (words[i], g_variant_get_string (word, NULL)))
      g_value_set_uint (position, i);
  return TRUE;
}

static GVariant *
position_to_word (const GValue *position, const GVariantType *type, gpointer data)
{
  const char *const *words = data;

  return g_variant_new_string (words[g_value_get_uint (position)]);
}

/* @words are in the order of the row's list. */
static void
bind_choice (AdwComboRow *row, const char *key, const char *const *words)
{
  g_settings_bind_with_mapping (wk_settings_get (), key, row, "selected", G_SETTINGS_BIND_DEFAULT,
                                word_to_position, position_to_word, (gpointer) words, NULL);
}

/* ---- The cache ---- */

static void
survey_cache (GTask *task, gpointer source, gpointer clears, GCancellable *cancellable)
{
  WkCacheUsage usage;

  if (GPOINTER_TO_INT (clears))
    wk_cache_clear ();
  usage = wk_cache_measure ();
  g_task_return_pointer (task, g_memdup2 (&usage, sizeof usage), g_free);
}

static char *
describe_usage (const WkCacheUsage *usage)
{
  g_autofree char *size = g_format_size (usage->size);
  g_autofree char *cap = g_format_size (usage->cap);

  if (usage->n_indexes == 0)
    return g_strdup (_("Empty"));
  return g_strdup_printf (
      /* Translators: such as “3 traces take 1.2 GB of at most 20.0 GB”. */
      ngettext ("%u trace takes %s of at most %s", "%u traces take %s of at most %s",
                usage->n_indexes),
      usage->n_indexes, size, cap);
}

static void
on_cache_surveyed (GObject *source, GAsyncResult *result, gpointer unused)
{
  WkPreferences *self = WK_PREFERENCES (source);
  g_autofree WkCacheUsage *usage = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autofree char *text = describe_usage (usage);

  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;

  adw_action_row_set_subtitle (self->cache, text);
  gtk_widget_set_sensitive (self->clear_cache, usage->n_indexes > 0);
  if (GPOINTER_TO_INT (g_task_get_task_data (G_TASK (result))) && usage->n_indexes > 0)
    adw_preferences_window_add_toast (
        ADW_PREFERENCES_WINDOW (self),
        adw_toast_new (_("Some indexes could not be removed. Check the folder’s permissions.")));
}

static void
update_cache (WkPreferences *self, gboolean clears)
{
  gtk_widget_set_sensitive (self->clear_cache, FALSE);
  wk_task_run (g_task_new (self, NULL, on_cache_surveyed, NULL), survey_cache,
               GINT_TO_POINTER (clears), NULL);
}

static void
on_clear_cache (WkPreferences *self)
{
  update_cache (self, TRUE);
}

/* ---- Recent files ---- */

static void
update_recent (WkPreferences *self)
{
  g_autoptr (GArray) list = wk_recent_list ();
  g_autofree char *text =
      g_strdup_printf (ngettext ("%u trace", "%u traces", list->len), list->len);

  adw_action_row_set_subtitle (self->recent, list->len > 0 ? text : _("Empty"));
  gtk_widget_set_sensitive (self->clear_recent, list->len > 0);
}

static void
on_clear_recent (WkPreferences *self)
{
  g_settings_reset (wk_settings_get (), WK_RECENT_KEY);
}

/* ---- The window ---- */

static void
wk_preferences_class_init (WkPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, style);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, color_by);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, color_blind);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, timeline_size);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, cache);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, cache_folder);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, clear_cache);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, recent);
  gtk_widget_class_bind_template_child (widget_class, WkPreferences, clear_recent);
  gtk_widget_class_bind_template_callback (widget_class, on_clear_cache);
  gtk_widget_class_bind_template_callback (widget_class, on_clear_recent);
}

static void
wk_preferences_init (WkPreferences *self)
{
  static const char *const colorings[] = { "name", "process", "priority", "duration", NULL };
  g_autofree char *folder = wk_cache_dup_folder ();
  g_autofree char *shown = g_filename_display_name (folder);
  g_autofree char *markup = g_markup_escape_text (shown, -1);

  gtk_widget_init_template (GTK_WIDGET (self));
  bind_choice (self->style, "style", wk_style_names);
  bind_choice (self->color_by, "color-by", colorings);
  g_settings_bind (wk_settings_get (), "color-blind", self->color_blind, "active",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (wk_settings_get (), "timeline-size", self->timeline_size, "value",
                   G_SETTINGS_BIND_DEFAULT);
  adw_action_row_set_subtitle (self->cache_folder, markup);
  g_signal_connect_object (wk_settings_get (), "changed::" WK_RECENT_KEY,
                           G_CALLBACK (update_recent), self, G_CONNECT_SWAPPED);
  update_recent (self);
  update_cache (self, FALSE);
}

void
wk_show_preferences (GtkWindow *parent)
{
  gtk_window_present (g_object_new (WK_TYPE_PREFERENCES, "transient-for", parent, NULL));
}
