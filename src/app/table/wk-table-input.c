/* The pointer, the keyboard and the context menu. */

#include <glib/gi18n.h>

#include "wk-table-private.h"
#include "wk-widgets.h"

#define ROWS_PER_NOTCH 3

/* ---- Selecting ---- */

/* The focus stays on the table, so a screen reader is told of the row this way. */
static void
describe_cursor (WkTable *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    self->cell_func (self->cursor, i, WK_TABLE_SHOW, g_string_append (text, i > 0 ? ", " : ""),
                     self->cell_data);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text->str, -1);
}

static void
move_cursor (WkTable *self, guint row, GdkModifierType modifiers)
{
  guint top = wk_table_get_top_row (self);

  if (!(modifiers & GDK_CONTROL_MASK))
    gtk_bitset_remove_all (self->selected);

  if ((modifiers & GDK_SHIFT_MASK) && self->anchor != WK_TABLE_NONE)
    gtk_bitset_add_range_closed (self->selected, MIN (self->anchor, row), MAX (self->anchor, row));
  else
    {
      self->anchor = row;
      if (!gtk_bitset_add (self->selected, row))
        gtk_bitset_remove (self->selected, row);
    }
  self->cursor = row;

  if (row < top || row - top >= self->page)
    gtk_adjustment_set_value (self->adjustment, row < top ? row : row - self->page + 1);
  wk_table_update (self);
  describe_cursor (self);
  g_signal_emit_by_name (self, "cursor-changed", row);
}

static void
select_all (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkTable *self = WK_TABLE (widget);

  gtk_bitset_add_range (self->selected, 0, self->n_rows);
  wk_table_update (self);
}

static void
copy_all (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkTable *self = WK_TABLE (widget);
  GtkBitset *rows = gtk_bitset_new_range (0, self->n_rows);

  wk_table_start_copy (self, rows, WK_TEXT_TABS, NULL);
  gtk_bitset_unref (rows);
}

static void
copy_selected (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkTable *self = WK_TABLE (widget);

  if (gtk_bitset_is_empty (self->selected))
    copy_all (widget, action, parameter);
  else
    wk_table_start_copy (self, self->selected, WK_TEXT_TABS, NULL);
}

/* ---- The menu ---- */

void
wk_table_set_extra_menu (WkTable *self, GMenuModel *menu)
{
  g_set_object (&self->extra_menu, menu);
}

static void
show_menu (WkTable *self, int x, int y)
{
  if (self->menu == NULL)
    {
      g_autoptr (GMenu) menu = g_menu_new ();
      g_autoptr (GMenu) own = g_menu_new ();
      g_autoptr (GMenuModel) shared = wk_table_share_new_menu (GTK_WIDGET (self));

      g_menu_append (own, _("_Copy"), "table.copy");
      g_menu_append (own, _("Copy All _Rows"), "table.copy-all");
      g_menu_append (own, _("Select _All"), "table.select-all");
      if (self->extra_menu != NULL)
        g_menu_append_section (menu, NULL, self->extra_menu);
      g_menu_append_section (menu, NULL, G_MENU_MODEL (own));
      g_menu_append_section (menu, NULL, shared);
      self->menu = wk_context_menu_new (GTK_WIDGET (self), G_MENU_MODEL (menu));
    }
  wk_context_menu_show (self->menu, x, y);
}

static void
show_menu_at_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkTable *self = WK_TABLE (widget);
  guint slot = self->cursor - wk_table_get_top_row (self);

  show_menu (self, self->row_height, (int) (slot < self->page ? slot + 2 : 1) * self->row_height);
}

/* ---- The pointer ---- */

static void
on_pressed (WkTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER (gesture);
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (controller);
  guint64 row = (guint64) wk_table_get_top_row (self) + (guint) (MAX (y, 0) / self->row_height);

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (row >= self->n_rows)
    return;

  if (gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (controller)))
    {
      if (!gtk_bitset_contains (self->selected, (guint) row))
        wk_table_select_row (self, (guint) row);
      gtk_widget_translate_coordinates (wk_table_get_list (self), GTK_WIDGET (self), x, y, &x, &y);
      show_menu (self, (int) x, (int) y);
    }
  else if (wk_table_hits_expander (self, (guint) row, x))
    {
      move_cursor (self, (guint) row, 0);
      g_signal_emit_by_name (self, "row-toggled", (guint) row);
    }
  else if (n_presses == 1 || (modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) ||
           self->cursor == WK_TABLE_NONE)
    move_cursor (self, (guint) row, modifiers);
  else if (n_presses == 2)
    g_signal_emit_by_name (self, "row-activated", self->cursor);
}

static gboolean
on_scroll (WkTable *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean in_notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double rows = in_notches ? dy * MIN (ROWS_PER_NOTCH, self->page) : dy / self->row_height;

  /* Sideways is the scrolled window's business. */
  if ((modifiers & GDK_SHIFT_MASK) || ABS (dx) > ABS (dy))
    return GDK_EVENT_PROPAGATE;
  gtk_adjustment_set_value (self->adjustment, gtk_adjustment_get_value (self->adjustment) + rows);
  return GDK_EVENT_STOP;
}

/* ---- The keyboard ---- */

/* Returns how many rows @key moves the cursor by; 0 for any other key. */
static gint64
rows_of_key (WkTable *self, guint key)
{
  const struct
  {
    guint key;
    guint keypad_key;
    gint64 rows;
  } moves[] = {
    { GDK_KEY_Up, GDK_KEY_KP_Up, -1 },
    { GDK_KEY_Down, GDK_KEY_KP_Down, 1 },
    { GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up, -(gint64) self->page },
    { GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down, self->page },
    { GDK_KEY_Home, GDK_KEY_KP_Home, -(gint64) self->n_rows },
    { GDK_KEY_End, GDK_KEY_KP_End, (gint64) self->n_rows + 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    if (key == moves[i].key || key == moves[i].keypad_key)
      return moves[i].rows;
  return 0;
}

static gboolean
on_key (WkTable *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 from = self->cursor != WK_TABLE_NONE ? self->cursor : wk_table_get_top_row (self) - 1LL;
  gint64 rows = rows_of_key (self, key);

  if (self->n_rows == 0 || (modifiers & GDK_ALT_MASK) || !gtk_widget_is_focus (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;

  if (rows != 0)
    move_cursor (self, (guint) CLAMP (from + rows, 0, self->n_rows - 1),
                 modifiers & GDK_SHIFT_MASK);
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && self->branch_func != NULL &&
           self->cursor != WK_TABLE_NONE)
    move_cursor (self, wk_table_follow_branch (self, key == GDK_KEY_Right), 0);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && self->cursor != WK_TABLE_NONE)
    g_signal_emit_by_name (self, "row-activated", self->cursor);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* ---- Setting up ---- */

/* The table is one stop for Tab; AdwBin would pass the focus on to children that take none. */
static gboolean
grab_focus (GtkWidget *widget)
{
  GtkWidgetClass *widget_class = g_type_class_peek (GTK_TYPE_WIDGET);

  return widget_class->grab_focus (widget);
}

static gboolean
focus (GtkWidget *widget, GtkDirectionType direction)
{
  WkTable *self = WK_TABLE (widget);

  if (self->menu != NULL && gtk_widget_get_visible (self->menu))
    return gtk_widget_child_focus (self->menu, direction);
  return !gtk_widget_is_focus (widget) && gtk_widget_grab_focus (widget);
}

void
wk_table_class_init_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    guint key;
    GdkModifierType modifiers;
  } actions[] = {
    { "table.copy", copy_selected, GDK_KEY_c, GDK_CONTROL_MASK },
    { "table.copy-all", copy_all, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
    { "table.select-all", select_all, GDK_KEY_a, GDK_CONTROL_MASK },
    { "table.menu", show_menu_at_cursor, GDK_KEY_F10, GDK_SHIFT_MASK },
  };

  widget_class->grab_focus = grab_focus;
  widget_class->focus = focus;
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].activate);
      gtk_widget_class_add_binding_action (widget_class, actions[i].key, actions[i].modifiers,
                                           actions[i].name, NULL);
    }
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
}

static void
add_controller (
    WkTable *self, GtkWidget *widget, gpointer controller, const char *signal, GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_object (controller, signal, callback, self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, controller);
}

void
wk_table_init_input (WkTable *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_widget_set_focusable (widget, TRUE);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  add_controller (self, wk_table_get_list (self), click, "pressed", G_CALLBACK (on_pressed));
  add_controller (self, widget,
                  gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
                  G_CALLBACK (on_scroll));
  add_controller (self, widget, gtk_event_controller_key_new (), "key-pressed",
                  G_CALLBACK (on_key));
}
