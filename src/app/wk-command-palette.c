#include "wk-command-palette.h"

#include <glib/gi18n.h>

#include "wk-commands.h"
#include "wk-pattern.h"
#include "wk-widgets.h"

struct _WkCommandPalette
{
  GtkPopover parent_instance;

  GtkEditable *entry;
  GtkScrolledWindow *scroller;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (WkCommandPalette, wk_command_palette, GTK_TYPE_POPOVER)

static GActionGroup *
actions_of (WkCommandPalette *self)
{
  return G_ACTION_GROUP (gtk_widget_get_root (GTK_WIDGET (self)));
}

typedef enum
{
  FIT_START, /* the title begins with what was typed */
  FIT_WORDS, /* each typed word begins a word of the title */
  FIT_PARTS,
  FIT_NONE,
} Fit;

/* Every word must be somewhere in the title, in the user's language or in English. */
static Fit
fit_of (const WkCommand *command, const char *typed)
{
  g_autofree char *titles = g_strjoin (" ", _(command->title), command->title, NULL);
  g_autofree char *text = g_strjoin (" ", titles, command->action, NULL);

  if (!wk_has_words (text, typed))
    return FIT_NONE;
  if (g_ascii_strncasecmp (titles, typed, strlen (typed)) == 0)
    return FIT_START;
  return g_str_match_string (typed, titles, FALSE) ? FIT_WORDS : FIT_PARTS;
}

static char *
dup_keys_label (const WkCommand *command)
{
  g_autofree char *list = wk_command_dup_keys (command);
  GdkModifierType modifiers;
  guint keyval;

  list[strcspn (list, " ")] = '\0';
  if (*list == '\0' || !gtk_accelerator_parse (list, &keyval, &modifiers))
    return NULL;
  return gtk_accelerator_get_label (keyval, modifiers);
}

static GtkWidget *
make_row (const WkCommand *command)
{
  g_autofree char *keys = dup_keys_label (command);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label",
                                   _(command->title), "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                      PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *shortcut = gtk_label_new (keys);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);

  gtk_widget_add_css_class (shortcut, "dim-label");
  gtk_box_append (GTK_BOX (box), title);
  gtk_box_append (GTK_BOX (box), shortcut);
  g_object_set_data (G_OBJECT (row), "command", (gpointer) command);
  return row;
}

static void
refill (WkCommandPalette *self)
{
  const char *typed = gtk_editable_get_text (self->entry);

  wk_list_box_clear (self->list);

  for (Fit fit = FIT_START; fit < FIT_NONE; fit++)
    for (guint i = 0; i < wk_n_commands; i++)
      {
        const WkCommand *command = &wk_commands[i];

        if (g_action_group_get_action_enabled (actions_of (self), command->action) &&
            !g_str_equal (command->action, "command-palette") && fit_of (command, typed) == fit)
          gtk_list_box_append (self->list, make_row (command));
      }
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
on_row_activated (WkCommandPalette *self, GtkListBoxRow *row)
{
  const WkCommand *command = g_object_get_data (G_OBJECT (row), "command");

  gtk_popover_popdown (GTK_POPOVER (self));
  g_action_group_activate_action (actions_of (self), command->action, NULL);
}

static void
on_activate (WkCommandPalette *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  if (row != NULL)
    on_row_activated (self, row);
}

/* Up and Down move through the list while the focus stays in the entry. */
static gboolean
on_key_pressed (WkCommandPalette *self, guint keyval)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t bounds;
  int index;

  if (keyval != GDK_KEY_Up && keyval != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  index = row != NULL ? gtk_list_box_row_get_index (row) + (keyval == GDK_KEY_Up ? -1 : 1) : 0;
  row = gtk_list_box_get_row_at_index (self->list, MAX (index, 0));
  if (row == NULL)
    return GDK_EVENT_STOP;

  gtk_list_box_select_row (self->list, row);
  if (gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller),
                               bounds.origin.y, bounds.origin.y + bounds.size.height);
  return GDK_EVENT_STOP;
}

static void
wk_command_palette_show (GtkWidget *widget)
{
  WkCommandPalette *self = WK_COMMAND_PALETTE (widget);

  gtk_editable_set_text (self->entry, "");
  refill (self);
  GTK_WIDGET_CLASS (wk_command_palette_parent_class)->show (widget);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
wk_command_palette_class_init (WkCommandPaletteClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->show = wk_command_palette_show;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/command-palette.ui");
  gtk_widget_class_bind_template_child (widget_class, WkCommandPalette, entry);
  gtk_widget_class_bind_template_child (widget_class, WkCommandPalette, scroller);
  gtk_widget_class_bind_template_child (widget_class, WkCommandPalette, list);
  gtk_widget_class_bind_template_callback (widget_class, refill);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
wk_command_palette_init (WkCommandPalette *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
