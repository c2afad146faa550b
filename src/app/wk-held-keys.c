#include "wk-held-keys.h"

static void
stop (WkHeldKeys *held, WkMotion motion)
{
  g_autoptr (WkTimeline) timeline = g_steal_pointer (&held->motions[motion].timeline);

  if (timeline != NULL)
    wk_timeline_hold (timeline, motion, FALSE);
}

static void
start (WkHeldKeys *held, WkMotion motion, guint keycode, WkTimeline *timeline)
{
  /* The key repeats, and the pointer may be over another timeline by then. */
  if (held->motions[motion].timeline != timeline)
    stop (held, motion);
  held->motions[motion].keycode = keycode;
  g_set_object (&held->motions[motion].timeline, timeline);
  wk_timeline_hold (timeline, motion, TRUE);
}

gboolean
wk_held_keys_press (WkHeldKeys *held, const WkCommand *command, guint keycode, WkTimeline *timeline)
{
  if (command == NULL || !g_action_group_get_action_enabled (held->window, command->action))
    return FALSE;

  if (command->can_be_held)
    start (held, command->argument, keycode, timeline);
  else
    g_action_group_activate_action (held->window, command->action, NULL);
  return TRUE;
}

void
wk_held_keys_release (WkHeldKeys *held)
{
  for (WkMotion motion = 0; motion < WK_N_MOTIONS; motion++)
    stop (held, motion);
}

static void
on_key_released (WkHeldKeys *held, guint keyval, guint keycode)
{
  for (WkMotion motion = 0; motion < WK_N_MOTIONS; motion++)
    if (held->motions[motion].keycode == keycode)
      stop (held, motion);
}

static void
on_active_changed (GtkWindow *window, GParamSpec *pspec, WkHeldKeys *held)
{
  if (!gtk_window_is_active (window))
    wk_held_keys_release (held);
}

void
wk_held_keys_init (WkHeldKeys *held, GtkWindow *window, GtkEventController *keys)
{
  *held = (WkHeldKeys){ G_ACTION_GROUP (window) };
  g_signal_connect_swapped (keys, "key-released", G_CALLBACK (on_key_released), held);
  g_signal_connect (window, "notify::is-active", G_CALLBACK (on_active_changed), held);
}
