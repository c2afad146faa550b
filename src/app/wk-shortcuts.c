#include "wk-shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "wk-commands.h"

#define SHORTCUTS_HEIGHT 720

static const struct
{
  const char *title;
  const char *how;
} pointer_shortcuts[] = {
  { N_ ("Zoom"), N_ ("Ctrl+wheel, or pinch") },
  { N_ ("Pan"), N_ ("Shift+wheel, sideways scroll, Shift+drag or middle drag") },
  { N_ ("Scroll Tracks"), N_ ("Wheel") },
  { N_ ("Select"), N_ ("Click") },
  { N_ ("Select and Zoom"), N_ ("Double-click") },
  { N_ ("Select a Region"), N_ ("Drag; on the ruler, for all tracks") },
  { N_ ("Adjust a Region"), N_ ("Drag one of its edges") },
};

static AdwPreferencesGroup *
add_group (AdwPreferencesPage *page, const char *title)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (page, group);
  return group;
}

static AdwActionRow *
add_row (AdwPreferencesGroup *group, const char *title)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, NULL);

  adw_preferences_group_add (group, row);
  return ADW_ACTION_ROW (row);
}

static void
add_commands (AdwPreferencesPage *page, WkCommandGroup which)
{
  AdwPreferencesGroup *group = add_group (page, wk_command_group_title (which));

  for (guint i = 0; i < wk_n_commands; i++)
    {
      const char *title = _(wk_commands[i].title);
      g_autofree char *keys = wk_command_dup_keys (&wk_commands[i]);

      if (wk_commands[i].group == which && *keys != '\0')
        adw_action_row_add_suffix (add_row (group, title),
                                   g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys,
                                                 "valign", GTK_ALIGN_CENTER, NULL));
    }
}

static void
add_pointer_shortcuts (AdwPreferencesPage *page)
{
  AdwPreferencesGroup *group = add_group (page, _("Mouse and Touchpad"));

  for (guint i = 0; i < G_N_ELEMENTS (pointer_shortcuts); i++)
    {
      AdwActionRow *row = add_row (group, _(pointer_shortcuts[i].title));

      adw_action_row_set_subtitle (row, _(pointer_shortcuts[i].how));
    }
}

/* GTK 4.8's own window for this shuffles its groups, and warns about its page buttons. */
void
wk_show_shortcuts (GtkWindow *parent)
{
  const char *title = _("Keyboard Shortcuts");
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesWindow *window = g_object_new (
      ADW_TYPE_PREFERENCES_WINDOW, "title", title, "transient-for", parent, "destroy-with-parent",
      TRUE, "search-enabled", FALSE, "default-height", SHORTCUTS_HEIGHT, NULL);

  for (WkCommandGroup group = WK_GROUP_VIEW; group < WK_N_GROUPS; group++)
    add_commands (page, group);
  add_pointer_shortcuts (page);
  add_commands (page, WK_GROUP_GENERAL);

  gtk_widget_add_css_class (GTK_WIDGET (page), "shortcut-list");
  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}
