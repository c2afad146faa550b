/* The pointer and the keys. */

#include <math.h>

#include "wk-flame-chart-private.h"
#include "wk-widgets.h"

#define ZOOM_STEP 1.3
#define PAN_STEP 0.1
#define WHEEL_PIXELS (3.0 * WK_FLAME_ROW_HEIGHT)
#define BUTTON_BACK 8

/* ---- The pointer ---- */

static void
on_pressed (WkFlameChart *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const guint button = gtk_gesture_single_get_current_button (gesture);
  const WkCallNode *node = wk_flame_chart_node_at (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (button == BUTTON_BACK)
    wk_flame_chart_zoom_back (self);
  else if (button == GDK_BUTTON_SECONDARY && node != NULL)
    {
      wk_flame_chart_set_cursor (self, node);
      wk_context_menu_show (self->menu, x, y);
    }
  else if (button == GDK_BUTTON_PRIMARY)
    {
      wk_flame_chart_set_cursor (self, node);
      if (node != NULL)
        wk_flame_chart_zoom_to (self, node);
    }
}

static void
on_motion (WkFlameChart *self, double x, double y, GtkEventControllerMotion *controller)
{
  self->has_pointer = gtk_event_controller_motion_is_pointer (controller);
  self->pointer_x = x;
  self->pointer_y = y;
  wk_flame_chart_update_hover (self);
}

static void
on_leave (WkFlameChart *self)
{
  self->has_pointer = FALSE;
  wk_flame_chart_update_hover (self);
}

void
wk_flame_chart_on_scrolled (WkFlameChart *self)
{
  const int value = (int) lround (gtk_adjustment_get_value (self->adjustment));

  if (self->spec.tree == NULL)
    return;
  self->spec.scroll =
      wk_flame_hangs (self->spec.tree) ? value : wk_flame_chart_max_scroll (&self->spec) - value;
  wk_flame_chart_repaint (self);
}

static gboolean
on_wheel (WkFlameChart *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  const double unit = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                          ? 1
                          : 1 / WHEEL_PIXELS;
  const double steps = (fabs (dx) > fabs (dy) ? dx : dy) * unit;
  const WkFlameView view = self->spec.view;

  if (!wk_flame_chart_shows_tree (self))
    return GDK_EVENT_PROPAGATE;

  if (state & GDK_CONTROL_MASK)
    {
      const double span = MAX (view.span * pow (ZOOM_STEP, steps), 1);
      const double anchor = self->pointer_x / self->spec.width;

      wk_flame_chart_set_view (self,
                               (WkFlameView){ view.start + (view.span - span) * anchor, span });
    }
  else if ((state & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    wk_flame_chart_set_view (self,
                             (WkFlameView){ view.start + view.span * PAN_STEP * steps, view.span });
  else
    gtk_adjustment_set_value (self->adjustment,
                              gtk_adjustment_get_value (self->adjustment) + steps * WHEEL_PIXELS);
  return GDK_EVENT_STOP;
}

/* ---- The keyboard ---- */

/* Returns the nearest box in sight that is in the cursor's row, on one side of it. */
static const WkCallNode *
neighbour (const WkFlameChart *self, gboolean rightwards)
{
  const WkCallNode *best = NULL;

  for (guint i = 0; i < self->shown->boxes->len; i++)
    {
      const WkCallNode *node = g_array_index (self->shown->boxes, WkFlameBox, i).node;

      if (node != self->cursor && node->depth == self->cursor->depth &&
          (node->offset > self->cursor->offset) == rightwards &&
          (best == NULL || (node->offset < best->offset) == rightwards))
        best = node;
    }
  return best;
}

static void
move_cursor (WkFlameChart *self, guint key)
{
  const WkCallNode *from = self->cursor;
  const WkCallNode *to = NULL;

  if (from == NULL)
    to =
        self->shown->boxes->len > 0 ? g_array_index (self->shown->boxes, WkFlameBox, 0).node : NULL;
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    to = neighbour (self, key == GDK_KEY_Right);
  else if ((key == GDK_KEY_Up) == wk_flame_hangs (self->spec.tree))
    to = from->parent;
  else
    {
      self->n_steps++;
      wk_flame_chart_take_steps (self);
    }
  if (to != NULL)
    wk_flame_chart_go_to (self, to);
}

static gboolean
on_key (WkFlameChart *self, guint key, guint code, GdkModifierType state)
{
  const double value = gtk_adjustment_get_value (self->adjustment);

  if (!wk_flame_chart_shows_tree (self) || (state & (GDK_ALT_MASK | GDK_CONTROL_MASK)) ||
      !gtk_widget_is_focus (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right || key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor (self, key);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && self->cursor != NULL)
    wk_flame_chart_zoom_to (self, self->cursor);
  else if (key == GDK_KEY_BackSpace || (key == GDK_KEY_Escape && wk_flame_chart_is_zoomed (self)))
    wk_flame_chart_zoom_back (self);
  else if (key == GDK_KEY_Home)
    {
      self->spec.scroll = 0;
      wk_flame_chart_set_cursor (self, NULL);
      wk_flame_chart_zoom_out (self);
    }
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    gtk_adjustment_set_value (self->adjustment,
                              value + (key == GDK_KEY_Page_Up ? -1 : 1) *
                                          (self->spec.height - WK_FLAME_ROW_HEIGHT));
  else if ((key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (state & GDK_SHIFT_MASK))) &&
           self->cursor != NULL)
    {
      const WkRect rect = wk_flame_rect (&self->spec, self->cursor);

      wk_context_menu_show (self->menu, (rect.left + rect.right) / 2.0 / self->spec.scale,
                            CLAMP (rect.bottom / self->spec.scale, 0, self->spec.height));
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
add_controller (WkFlameChart *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
wk_flame_chart_init_input (WkFlameChart *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  add_controller (self, click, "pressed", G_CALLBACK (on_pressed));
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  add_controller (self, motion, "motion", G_CALLBACK (on_motion));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                  "scroll", G_CALLBACK (on_wheel));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}
