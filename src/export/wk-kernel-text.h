/* The kernel's events of a range as ftrace text: a file of its own, or JSON's systemTraceEvents.
 *
 * An event keeps its payload, and gets the one layout of columns that Perfetto reads. What was open
 * at the range's start is carried in by writing the events that opened it once more, at the edge.
 * The scheduler's state has too long a history for that, and is made up of switches and wakeups. */

#pragma once

#include "wk-export-job.h"

#define WK_MARKER_EVENT "tracing_mark_write"
/* For a task whose priority is not known. */
#define WK_NORMAL_PRIORITY 120

typedef struct
{
  WkExportJob *job;
  const WkTrace *trace;
  gboolean is_quoted; /* it is inside a JSON string, beside events that hold the sections */
  guint8 *tracks;     /* by id: whether lines carry it */
  GString *line;
  GString *payload;
  char flags[8];        /* of the event that was read last, or empty */
  WkStringId *syscalls; /* by utid, the last one entered; NULL where the source is text */
} WkKernelText;

gboolean wk_trace_has_kernel_lines (const WkTrace *trace);

/* Returns, for each track, whether lines carry it; or NULL if the trace has no kernel events. */
guint8 *wk_kernel_text_choose_tracks (const WkExportJob *job, gboolean is_quoted);

void wk_kernel_text_write (WkExportJob *job, guint8 *tracks, gboolean is_quoted);

/* ---- wk-kernel-line.c ---- */

typedef struct
{
  WkTime time;
  WkUtid utid; /* or WK_NONE */
  guint cpu;
  const char *flags; /* or empty */
  const char *name;
} WkKernelHead;

/* Writes a line with the text's .payload. */
void wk_kernel_put (WkKernelText *text, const WkKernelHead *head);
void wk_kernel_printf (WkKernelText *text, const WkKernelHead *head, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Writes the text's .line, which is no event. */
void wk_kernel_put_line (WkKernelText *text);

/* Fills @head and the text's .payload from an event, with its time moved to the edge if need be.
 * Returns FALSE on a failure, or for an event that cannot be written. */
gboolean wk_kernel_read (WkKernelText *text, WkEventId event, WkKernelHead *head);

/* Returns the letter of the atrace marker in the text's .payload, or NULL. */
char *wk_kernel_marker (const WkKernelText *text);

/* ---- wk-kernel-edges.c ---- */

void wk_kernel_open_rows (WkKernelText *text);
void wk_kernel_close_rows (WkKernelText *text);

/* ---- wk-kernel-sched.c ---- */

void wk_kernel_open_sched (WkKernelText *text);
void wk_kernel_close_sched (WkKernelText *text);
