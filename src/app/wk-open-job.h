/* Loads one file in the background, and then checks its index at the lowest priority.
 * Every call, in either direction, is on the GTK thread. */

#pragma once

#include "wk-trace.h"

typedef struct WkOpenJob WkOpenJob;

/* Arguments are borrowed. A callback may free the job. */
typedef struct
{
  /* Several times a second. @fraction is as in WkLoadOptions. */
  void (*progress) (double fraction, gpointer user_data);
  void (*preview) (WkTrace *preview, gpointer user_data);
  /* One of these two, once. */
  void (*loaded) (WkTrace *trace, gpointer user_data);
  void (*failed) (const GError *error, gpointer user_data);
  /* Perhaps, some time after .loaded. Another load rebuilds the index. */
  void (*damaged) (gpointer user_data);
} WkOpenCallbacks;

/* @mapping is as in WkLoadOptions. Listen to the job, or free it, before the main loop turns. */
WkOpenJob *wk_open_job_start (const char *path, const char *mapping);

/* As g_get_real_time (). */
gint64 wk_open_job_began (const WkOpenJob *job);

/* @callbacks must outlive the job. */
void wk_open_job_listen (WkOpenJob *job, const WkOpenCallbacks *callbacks, gpointer user_data);

/* Cancels, and does not wait. There are no callbacks after it. */
void wk_open_job_free (WkOpenJob *job);
