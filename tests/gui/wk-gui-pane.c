#include "wk-gui-pane.h"

static GType pane_type;

static GtkWidget *
find_under (GtkWidget *root, GType type, const char *text)
{
  GtkWidget *found = NULL;

  if (root == NULL || !gtk_widget_get_mapped (root))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (root, type) &&
      (text == NULL || g_strcmp0 (gtk_inscription_get_text (GTK_INSCRIPTION (root)), text) == 0))
    return root;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_under (child, type, text);
  return found;
}

void
wk_gui_show_pane (const char *name, GType type)
{
  pane_type = type;
  wk_session_show_pane (gui.session, name);
  wk_gui_wait (wk_gui_find_widget (type) != NULL);
  wk_gui_settle ();
}

void
wk_gui_look_in (GType type)
{
  pane_type = type;
}

GtkWidget *
wk_gui_pane_widget (GType type)
{
  return find_under (wk_gui_find_widget (pane_type), type, NULL);
}

GtkWidget *
wk_gui_cell (const char *text)
{
  GtkWidget *popover = wk_gui_pane_widget (GTK_TYPE_POPOVER);

  return find_under (popover != NULL ? popover : wk_gui_find_widget (pane_type),
                     GTK_TYPE_INSCRIPTION, text);
}

WkTable *
wk_gui_table (void)
{
  return WK_TABLE (wk_gui_pane_widget (WK_TYPE_TABLE));
}

/* Toolbars shift and popovers move as their content arrives, so it follows the widget until that
 * stays under the pointer. GTK may also believe that the pointer is still in a popover that has
 * closed, until it has moved a few times. */
static void
click_found (GtkWidget *(*find) (const char *text), const char *text)
{
  WkPoint pointer = { -1, -1 };

  for (gint64 began = g_get_monotonic_time ();; wk_gui_iterate (began, text, __FILE__, __LINE__))
    {
      WkPoint point;

      wk_gui_wait (find (text) != NULL && gtk_widget_is_sensitive (find (text)) &&
                   gtk_widget_get_width (find (text)) > 0);
      point = wk_gui_widget_point (find (text));
      if (point.x == pointer.x && point.y == pointer.y &&
          gtk_widget_get_state_flags (find (text)) & GTK_STATE_FLAG_PRELIGHT)
        break;
      wk_gui_point_at ((WkPoint){ point.x + 1, point.y });
      wk_gui_point_at (pointer = point);
    }
  wk_gui_click (pointer);
}

void
wk_gui_click_cell (const char *text)
{
  click_found (wk_gui_cell, text);
}

void
wk_gui_click_label (const char *text)
{
  click_found (wk_gui_find_label, text);
}

void
wk_gui_fill (GType type, const char *text)
{
  wk_gui_click (wk_gui_widget_point (wk_gui_pane_widget (type)));
  wk_gui_press ("ctrl+a");
  wk_gui_type (text);
}

void
wk_gui_tick (const char *chooser, const char *choice)
{
  wk_gui_click_label (chooser);
  wk_gui_wait (wk_gui_pane_widget (GTK_TYPE_POPOVER) != NULL);
  wk_gui_click_cell (choice);
  gtk_popover_popdown (GTK_POPOVER (wk_gui_pane_widget (GTK_TYPE_POPOVER)));
  wk_gui_wait (wk_gui_pane_widget (GTK_TYPE_POPOVER) == NULL);
}

static void
on_text (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

char *
wk_gui_paste (void)
{
  char *text = NULL;

  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (gui.window)), NULL, on_text,
                                 (gpointer) &text);
  wk_gui_wait (text != NULL);
  return text;
}

GStrv
wk_gui_copy_table (void)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (gui.window));
  g_autofree char *text = NULL;
  g_autoptr (GObject) old = NULL;

  /* Emptying the clipboard would not do: the X server tells of that later, perhaps after the copy.
   */
  g_set_object (&old, G_OBJECT (gdk_clipboard_get_content (clipboard)));
  gtk_widget_activate_action (GTK_WIDGET (wk_gui_table ()), "table.copy-all", NULL);
  wk_gui_wait (G_OBJECT (gdk_clipboard_get_content (clipboard)) != old);
  text = wk_gui_paste ();
  return g_strsplit (g_strchomp (text), "\n", -1);
}
