/* Keys without a modifier. GTK's accelerators will not do for them: those take keys from text
 * entries, know nothing of a key's release, and go by the symbol alone. */

#include "wk-commands.h"
#include "wk-window-private.h"

#define COMMAND_MODIFIERS (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)

typedef struct
{
  guint keyval; /* in lower case */
  GdkModifierType modifiers;
} Key;

/* What a US keyboard has at each position. X11 and Wayland both number keys like this. */
static const struct
{
  guint keycode;
  guint keyval;
  guint shifted;
} us_layout[] = {
  { 19, GDK_KEY_0 },
  { 20, GDK_KEY_minus },
  { 21, GDK_KEY_equal, GDK_KEY_plus },
  { 24, GDK_KEY_q, GDK_KEY_q },
  { 25, GDK_KEY_w, GDK_KEY_w },
  { 26, GDK_KEY_e, GDK_KEY_e },
  { 27, GDK_KEY_r, GDK_KEY_r },
  { 28, GDK_KEY_t, GDK_KEY_t },
  { 29, GDK_KEY_y, GDK_KEY_y },
  { 30, GDK_KEY_u, GDK_KEY_u },
  { 31, GDK_KEY_i, GDK_KEY_i },
  { 32, GDK_KEY_o, GDK_KEY_o },
  { 33, GDK_KEY_p, GDK_KEY_p },
  { 34, GDK_KEY_bracketleft },
  { 35, GDK_KEY_bracketright },
  { 38, GDK_KEY_a, GDK_KEY_a },
  { 39, GDK_KEY_s, GDK_KEY_s },
  { 40, GDK_KEY_d, GDK_KEY_d },
  { 41, GDK_KEY_f, GDK_KEY_f },
  { 43, GDK_KEY_h, GDK_KEY_h },
  { 44, GDK_KEY_j, GDK_KEY_j },
  { 45, GDK_KEY_k, GDK_KEY_k },
  { 46, GDK_KEY_l, GDK_KEY_l },
  { 53, GDK_KEY_x, GDK_KEY_x },
  { 54, GDK_KEY_c, GDK_KEY_c },
  { 55, GDK_KEY_v, GDK_KEY_v },
  { 56, GDK_KEY_b, GDK_KEY_b },
  { 57, GDK_KEY_n, GDK_KEY_n },
  { 58, GDK_KEY_m, GDK_KEY_m },
  { 59, GDK_KEY_comma },
  { 60, GDK_KEY_period },
  { 61, GDK_KEY_slash, GDK_KEY_question },
};

static guint
us_keyval (guint keycode, GdkModifierType modifiers)
{
  for (guint i = 0; i < G_N_ELEMENTS (us_layout); i++)
    if (us_layout[i].keycode == keycode)
      return modifiers & GDK_SHIFT_MASK ? us_layout[i].shifted : us_layout[i].keyval;
  return 0;
}

static gboolean
list_has_key (const char *list, Key key)
{
  g_auto (GStrv) names = g_strsplit (list != NULL ? list : "", " ", -1);

  for (guint i = 0; names[i] != NULL; i++)
    {
      Key listed;

      if (gtk_accelerator_parse (names[i], &listed.keyval, &listed.modifiers) &&
          listed.keyval == key.keyval && listed.modifiers == key.modifiers)
        return TRUE;
    }
  return FALSE;
}

static const WkCommand *
find_timeline_command (Key key)
{
  for (guint i = 0; i < wk_n_commands; i++)
    if (list_has_key (wk_commands[i].keys.timeline, key))
      return &wk_commands[i];
  return NULL;
}

/* Shift counts only where a command asks for it: on many layouts it is needed to reach a symbol. */
static const WkCommand *
find_plain_command (Key key)
{
  for (guint i = 0; i < wk_n_commands; i++)
    if (list_has_key (wk_commands[i].keys.plain, key))
      return &wk_commands[i];
  return key.modifiers != 0 ? find_plain_command ((Key){ key.keyval, 0 }) : NULL;
}

static gboolean
is_wasd (guint keyval)
{
  return keyval == GDK_KEY_w || keyval == GDK_KEY_a || keyval == GDK_KEY_s || keyval == GDK_KEY_d;
}

/* W, A, S and D are about where the fingers lie, so for them the position comes first. Every other
 * key is remembered by its symbol, and its position is the fallback. */
static const WkCommand *
find_by_symbol_or_position (Key key, guint keycode)
{
  Key us_key = { us_keyval (keycode, key.modifiers), key.modifiers };
  const WkCommand *by_symbol = find_plain_command (key);
  const WkCommand *by_position = find_plain_command (us_key);

  if (by_position != NULL && (by_symbol == NULL || is_wasd (us_key.keyval) || is_wasd (key.keyval)))
    return by_position;
  return by_symbol;
}

static gboolean
takes_typing (GtkWidget *widget)
{
  if (widget == NULL)
    return FALSE;
  if (gtk_widget_get_ancestor (widget, GTK_TYPE_POPOVER) != NULL)
    return gtk_widget_get_mapped (widget);
  if (GTK_IS_TEXT_VIEW (widget))
    return gtk_text_view_get_editable (GTK_TEXT_VIEW (widget));
  return GTK_IS_EDITABLE (widget) && gtk_editable_get_editable (GTK_EDITABLE (widget));
}

static gboolean
run (WkWindow *self, const WkCommand *command, guint keycode)
{
  return self->page != NULL && wk_held_keys_press (&self->held_keys, command, keycode,
                                                   wk_page_active_timeline (self->page, TRUE));
}

static Key
make_key (guint keyval, GdkModifierType state)
{
  return (Key){ gdk_keyval_to_lower (keyval), state & (COMMAND_MODIFIERS | GDK_SHIFT_MASK) };
}

const WkCommand *
wk_command_for_key (GtkWindow *window, guint keyval, guint keycode, GdkModifierType state)
{
  GtkWidget *focus = gtk_window_get_focus (window);
  Key key = make_key (keyval, state);
  const WkCommand *command = NULL;

  if (focus == NULL || WK_IS_TIMELINE (focus))
    command = find_timeline_command (key);
  if (command == NULL && !(state & COMMAND_MODIFIERS) && !takes_typing (focus))
    command = find_by_symbol_or_position (key, keycode);
  return command;
}

/* Before the focused widget sees the key. */
static gboolean
on_key_captured (WkWindow *self, guint keyval, guint keycode, GdkModifierType state)
{
  return run (self, wk_command_for_key (GTK_WINDOW (self), keyval, keycode, state), keycode);
}

/* After it had no use for it. */
static gboolean
on_key_left_over (WkWindow *self, guint keyval, guint keycode, GdkModifierType state)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (keyval != GDK_KEY_Escape || self->page == NULL ||
      (focus != NULL && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL))
    return GDK_EVENT_PROPAGATE;

  if (self->page->status == WK_STATUS_LOADING)
    wk_page_cancel_loading (self->page);
  else if (takes_typing (focus))
    wk_page_focus_content (self->page);
  else
    return run (self, find_timeline_command (make_key (keyval, state)), keycode);
  return GDK_EVENT_STOP;
}

/* The release may now go to someone else. */
static void
on_focus_moved (WkWindow *self)
{
  if (takes_typing (gtk_window_get_focus (GTK_WINDOW (self))))
    wk_held_keys_release (&self->held_keys);
}

void
wk_window_init_keys (WkWindow *self)
{
  GtkEventController *before = gtk_event_controller_key_new ();
  GtkEventController *after = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (before, GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_limit (before, GTK_LIMIT_NONE);
  g_signal_connect_swapped (before, "key-pressed", G_CALLBACK (on_key_captured), self);
  wk_held_keys_init (&self->held_keys, GTK_WINDOW (self), before);
  gtk_widget_add_controller (GTK_WIDGET (self), before);

  g_signal_connect_swapped (after, "key-pressed", G_CALLBACK (on_key_left_over), self);
  gtk_widget_add_controller (GTK_WIDGET (self), after);

  g_signal_connect (self, "notify::focus-widget", G_CALLBACK (on_focus_moved), NULL);
}
