/* What things are called, the same in the timeline, the panes and the command line.
 * All of it is plain text, never markup. */

#pragma once

#include "wk-trace.h"

typedef struct
{
  char text[16];
} WkStateCode;

/* The state as SQL has it: "Running", "R", "R+", "S", "DK". */
WkStateCode wk_state_code (WkState state);

/* Translated: "Running", "Runnable (preempted)", "Uninterruptible (I/O)". */
const char *wk_state_title (WkState state, gboolean io_wait);

/* Translated: "little", "mid" or "big"; NULL where all CPUs are alike or it is not known. */
const char *wk_cpu_cluster_title (const WkTrace *trace, guint cpu);

/* Each returns a new string. */
char *wk_cpu_label (const WkTrace *trace, guint cpu);         /* "CPU 4 (mid)" */
char *wk_thread_label (const WkTrace *trace, WkUtid utid);    /* "RenderThread 24912" */
char *wk_process_label (const WkTrace *trace, WkUpid upid);   /* "system_server 1308" */
char *wk_track_label (const WkTrace *trace, WkTrackId track); /* its name, else its type's title */
char *wk_row_label (const WkTrace *trace, WkRow row); /* a name, task, state or exact value */

/* A counter's value in its track's unit, with few digits: "1.79 GHz", "46.8 MB", "Awake". */
char *wk_value_label (const WkTrace *trace, WkTrackId track, double value);

/* @number, and the unit of @track if it has one. */
char *wk_number_label (const WkTrace *trace, WkTrackId track, const char *number);

/* Translated: "Verbose", "Warning". */
const char *wk_log_priority_title (WkLogPriority priority);
