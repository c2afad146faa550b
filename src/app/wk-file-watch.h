/* Tells when a regular file is no longer what it was. Every call, in either direction, is on the
 * GTK thread, and none waits for the disk. */

#pragma once

#include <gio/gio.h>

typedef struct WkFileWatch WkFileWatch;

typedef enum
{
  WK_FILE_SAME,
  WK_FILE_CHANGED,
  WK_FILE_GONE,
} WkFileState;

/* @changed is called at each new change, also if the state stays WK_FILE_CHANGED. One after @since,
 * a g_get_real_time (), counts even if it came before the watch. */
WkFileWatch *
wk_file_watch_new (const char *path, gint64 since, void (*changed) (gpointer), gpointer user_data);
void wk_file_watch_free (WkFileWatch *watch);

/* Looks at the file again, without being told of a change. */
void wk_file_watch_check (WkFileWatch *watch);

WkFileState wk_file_watch_get_state (const WkFileWatch *watch);
