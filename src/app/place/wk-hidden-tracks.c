#include "wk-hidden-tracks.h"

#include <glib/gi18n.h>

#include "wk-text.h"
#include "wk-timeline-tracks.h"

#define MOST_LISTED 100
#define LONGEST_LABEL 60

static void
show_item (GSimpleAction *action, GVariant *item, gpointer timeline)
{
  gtk_widget_grab_focus (timeline);
  wk_timeline_show_hidden (timeline, g_variant_get_uint32 (item));
}

static void
add_entry (GMenu *menu, const char *label, WkItemId item)
{
  g_autoptr (GMenuItem) entry = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (entry, "hidden.show", "u", item);
  g_menu_append_item (menu, entry);
}

static void
fill_menu (GtkMenuButton *button, gpointer timeline)
{
  const WkLayout *layout = wk_timeline_get_layout (timeline);
  g_autoptr (GArray) hidden = layout != NULL ? wk_layout_list_hidden (layout) : NULL;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) tracks = g_menu_new ();

  for (guint i = 0; hidden != NULL && i < MIN (hidden->len, MOST_LISTED); i++)
    {
      g_autofree char *name = wk_layout_item_label (layout, g_array_index (hidden, WkItemId, i));
      g_autofree char *start = wk_one_line (name, LONGEST_LABEL);
      g_autoptr (GString) label = g_string_new (start);

      g_string_replace (label, "_", "__", 0);
      add_entry (tracks, label->str, g_array_index (hidden, WkItemId, i));
    }
  add_entry (menu, _("Show _All"), WK_NONE);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (tracks));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
on_rearranged (GtkMenuButton *button, WkTimeline *timeline)
{
  g_autoptr (GArray) hidden = wk_layout_list_hidden (wk_timeline_get_layout (timeline));
  g_autofree char *label =
      g_strdup_printf (ngettext ("%u hidden track", "%u hidden tracks", hidden->len), hidden->len);

  gtk_menu_button_set_label (button, label);
  gtk_widget_set_visible (GTK_WIDGET (button), hidden->len > 0);
}

GtkWidget *
wk_hidden_tracks_button_new (WkTimeline *timeline)
{
  static const GActionEntry entries[] = { { "show", show_item, "u" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "visible", FALSE, "halign", GTK_ALIGN_START, "has-frame",
                    FALSE, "direction", GTK_ARROW_UP, "focus-on-click", FALSE, "tooltip-text",
                    _("Show Hidden Tracks"), NULL);

  gtk_widget_add_css_class (button, "hidden-tracks");
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries),
                                   timeline);
  gtk_widget_insert_action_group (button, "hidden", G_ACTION_GROUP (actions));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), fill_menu, timeline, NULL);
  g_signal_connect_object (timeline, "rearranged", G_CALLBACK (on_rearranged), button,
                           G_CONNECT_SWAPPED);
  return button;
}
