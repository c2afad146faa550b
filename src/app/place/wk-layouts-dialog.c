#include "wk-layouts-dialog.h"

#include <glib/gi18n.h>

#include "wk-widgets.h"
#include "wk-windows.h"

struct _WkLayoutsDialog
{
  AdwWindow parent_instance;

  GPtrArray *entries; /* NULL until they are read */
  char *renamed;      /* the layout whose new name is being typed, or NULL */
  char *deleted;
  AdwToast *toast; /* weak */

  /* From the template. */
  AdwToastOverlay *toasts;
  AdwEntryRow *name;
  GtkButton *save;
  GtkLabel *error;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (WkLayoutsDialog, wk_layouts_dialog, ADW_TYPE_WINDOW)

char *
wk_describe_match (guint n_matched, guint n_stored)
{
  if (n_stored == 0)
    return g_strdup (_("default tracks"));
  return g_strdup_printf (ngettext ("%u of %u track matches", "%u of %u tracks match", n_stored),
                          n_matched, n_stored);
}

static char *
dup_name (gpointer editable)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (editable)));
}

static gboolean
has_layout (WkLayoutsDialog *self, const char *name)
{
  for (guint i = 0; self->entries != NULL && i < self->entries->len; i++)
    if (g_str_equal (((WkLayoutEntry *) self->entries->pdata[i])->name, name))
      return TRUE;
  return FALSE;
}

/* ---- Saving ---- */

static void
on_name_changed (WkLayoutsDialog *self)
{
  g_autofree char *name = dup_name (self->name);

  gtk_button_set_label (self->save, has_layout (self, name) ? _("_Replace") : _("_Save"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->save), *name != '\0');
}

static void
on_save (WkLayoutsDialog *self)
{
  g_autofree char *name = dup_name (self->name);

  g_signal_emit_by_name (self, "save", name, has_layout (self, name));
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  gtk_editable_set_text (GTK_EDITABLE (self->name), "");
}

/* ---- The list ---- */

static void fill_list (WkLayoutsDialog *self);

static void
apply (GtkWidget *widget, const char *action, GVariant *name)
{
  g_signal_emit_by_name (widget, "apply", g_variant_get_string (name, NULL));
  gtk_window_close (GTK_WINDOW (widget));
}

static void
delete_layout (GtkWidget *widget, const char *action, GVariant *name)
{
  g_signal_emit_by_name (widget, "rename", g_variant_get_string (name, NULL), NULL);
}

static void
restore (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_signal_emit_by_name (widget, "restore", WK_LAYOUTS_DIALOG (widget)->deleted);
}

static void
start_renaming (GtkWidget *widget, const char *action, GVariant *name)
{
  WkLayoutsDialog *self = WK_LAYOUTS_DIALOG (widget);

  g_free (self->renamed);
  self->renamed = g_variant_dup_string (name, NULL);
  fill_list (self);
}

static void
on_renamed (WkLayoutsDialog *self, AdwEntryRow *row)
{
  g_autofree char *name = dup_name (row);
  g_autofree char *old = NULL;

  if (self->renamed == NULL)
    return;
  if (*name == '\0' || (has_layout (self, name) && !g_str_equal (name, self->renamed)))
    {
      gtk_widget_add_css_class (GTK_WIDGET (row), "error");
      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row),
                                     _("Choose a name that no other layout has"));
      return;
    }
  old = g_steal_pointer (&self->renamed);
  g_signal_emit_by_name (self, "rename", old, name);
}

static void
escape (GtkWidget *widget, const char *action, GVariant *unused)
{
  WkLayoutsDialog *self = WK_LAYOUTS_DIALOG (widget);

  if (self->renamed == NULL)
    {
      gtk_window_close (GTK_WINDOW (self));
      return;
    }
  g_clear_pointer (&self->renamed, g_free);
  fill_list (self);
}

static void
add_button (GtkWidget *row, const char *icon, const char *tip, const char *action, const char *name)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tip,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
}

static GtkWidget *
new_row (const WkLayoutEntry *entry)
{
  g_autofree char *title = g_markup_escape_text (entry->name, -1);
  g_autofree char *match = wk_describe_match (entry->n_matched, entry->n_stored);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", match,
                                 "title-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", entry->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "layouts.apply");
  add_button (row, "document-edit-symbolic", _("Rename"), "layouts.rename", entry->name);
  add_button (row, "user-trash-symbolic", _("Delete"), "layouts.delete", entry->name);
  return row;
}

static void
fill_list (WkLayoutsDialog *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  wk_list_box_clear (self->list);

  for (guint i = 0; i < self->entries->len; i++)
    {
      const WkLayoutEntry *entry = self->entries->pdata[i];
      GtkWidget *row;

      if (g_strcmp0 (entry->name, self->renamed) != 0)
        {
          gtk_list_box_append (self->list, new_row (entry));
          continue;
        }
      row = g_object_new (ADW_TYPE_ENTRY_ROW, "title",
                          _("New name"), "text", entry->name, "show-apply-button", TRUE, NULL);
      g_signal_connect_swapped (row, "apply", G_CALLBACK (on_renamed), self);
      g_signal_connect_swapped (row, "entry-activated", G_CALLBACK (on_renamed), self);
      gtk_list_box_append (self->list, row);
      gtk_widget_grab_focus (row);
      gtk_editable_select_region (GTK_EDITABLE (row), 0, -1);
    }
}

void
wk_layouts_dialog_set_entries (WkLayoutsDialog *self, GPtrArray *entries)
{
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = g_ptr_array_ref (entries);
  gtk_widget_set_visible (GTK_WIDGET (self->error), FALSE);
  fill_list (self);
  on_name_changed (self);
}

void
wk_layouts_dialog_show_error (WkLayoutsDialog *self, const char *text)
{
  gtk_label_set_text (self->error, text);
  gtk_widget_set_visible (GTK_WIDGET (self->error), TRUE);
}

void
wk_layouts_dialog_offer_undo (WkLayoutsDialog *self, const char *deleted)
{
  g_autofree char *text = g_strdup_printf (_("“%s” deleted"), deleted);

  g_free (self->deleted);
  self->deleted = g_strdup (deleted);
  wk_show_undo_toast (self->toasts, &self->toast, text, "layouts.restore");
}

/* ---- The widget ---- */

static void
wk_layouts_dialog_finalize (GObject *object)
{
  WkLayoutsDialog *self = WK_LAYOUTS_DIALOG (object);

  g_clear_weak_pointer (&self->toast);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_free (self->renamed);
  g_free (self->deleted);

  G_OBJECT_CLASS (wk_layouts_dialog_parent_class)->finalize (object);
}

static void
wk_layouts_dialog_class_init (WkLayoutsDialogClass *klass)
{
  static const char *const signals[] = { "apply", "restore" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wk_layouts_dialog_finalize;

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], WK_TYPE_LAYOUTS_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("save", WK_TYPE_LAYOUTS_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, G_TYPE_STRING, G_TYPE_BOOLEAN);
  g_signal_new ("rename", WK_TYPE_LAYOUTS_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/layouts-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WkLayoutsDialog, toasts);
  gtk_widget_class_bind_template_child (widget_class, WkLayoutsDialog, name);
  gtk_widget_class_bind_template_child (widget_class, WkLayoutsDialog, save);
  gtk_widget_class_bind_template_child (widget_class, WkLayoutsDialog, error);
  gtk_widget_class_bind_template_child (widget_class, WkLayoutsDialog, list);
  gtk_widget_class_bind_template_callback (widget_class, on_name_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_save);

  gtk_widget_class_install_action (widget_class, "layouts.apply", "s", apply);
  gtk_widget_class_install_action (widget_class, "layouts.rename", "s", start_renaming);
  gtk_widget_class_install_action (widget_class, "layouts.delete", "s", delete_layout);
  gtk_widget_class_install_action (widget_class, "layouts.restore", NULL, restore);
  gtk_widget_class_install_action (widget_class, "layouts.escape", NULL, escape);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "layouts.escape", NULL);
}

static void
wk_layouts_dialog_init (WkLayoutsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

WkLayoutsDialog *
wk_layouts_dialog_new (GtkWindow *parent)
{
  return g_object_new (WK_TYPE_LAYOUTS_DIALOG, "transient-for", parent, NULL);
}
