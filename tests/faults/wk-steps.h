/* Lets a test act at each step of a job. Linking this replaces functions of libc and GLib, for the
 * libraries too, so the code under test needs no hooks. */

#pragma once

#include <glib.h>

typedef enum
{
  WK_STEP_CREATE = 1 << 0, /* of a file or a folder, or a rename */
  WK_STEP_WRITE = 1 << 1,  /* to a regular file, or a change of its size */
  WK_STEP_READ = 1 << 2,   /* from a regular file */
  WK_STEP_CHECK = 1 << 3,  /* whether a GCancellable is cancelled */
  WK_STEP_FLUSH = 1 << 4,  /* of a piece of a file */
} WkStepKinds;

/* Runs before the step @number, from 0, on whichever thread takes it; its own steps are not
 * counted. Returns an errno that the step fails with, or 0. */
typedef int (*WkStepFunc) (guint number, gpointer user_data);

void wk_steps_watch (WkStepKinds kinds, WkStepFunc func, gpointer user_data);

/* Returns how many there were. */
guint wk_steps_stop (void);
