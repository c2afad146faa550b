/* Runs the command of a key in a window. One that moves a timeline goes on until the key is let go,
 * or the window is no longer the active one. */

#pragma once

#include "wk-commands.h"

typedef struct
{
  GActionGroup *window;
  struct
  {
    guint keycode;
    WkTimeline *timeline; /* owned; NULL unless the key is down */
  } motions[WK_N_MOTIONS];
} WkHeldKeys;

/* @keys is the controller of @window that sees releases. */
void wk_held_keys_init (WkHeldKeys *held, GtkWindow *window, GtkEventController *keys);

/* Returns FALSE if @command is NULL or disabled. A motion is that of @timeline. */
gboolean wk_held_keys_press (WkHeldKeys *held,
                             const WkCommand *command,
                             guint keycode,
                             WkTimeline *timeline);

/* For when the release may go to someone else, and before the window goes. */
void wk_held_keys_release (WkHeldKeys *held);
