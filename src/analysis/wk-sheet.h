/* Writes a WkDetails. Private to the wk-details*.c files. */

#pragma once

#include <glib/gi18n.h>

#include "wk-binder-calls.h"
#include "wk-details.h"
#include "wk-event-reader.h"
#include "wk-labels.h"
#include "wk-locks.h"
#include "wk-lookup.h"
#include "wk-wakeups.h"

typedef struct
{
  const WkTrace *trace;
  WkEventReader *reader;
  GCancellable *cancellable;
  WkDetails *details;
  const char *next_title; /* a section begins with its first field */
  WkSectionWidth next_width;
} WkSheet;

/* A parameter called @value or @title that is not const is taken over. A returned field is valid
 * until the next is added. Those that name a row, thread, process or CPU add nothing for none. */

void wk_sheet_heading (WkSheet *sheet, const char *kind, char *title);
void wk_sheet_section (WkSheet *sheet, const char *title);
void wk_sheet_elastic_section (WkSheet *sheet, const char *title);
void wk_sheet_wide_section (WkSheet *sheet, const char *title);

WkDetail *wk_sheet_take (WkSheet *sheet, const char *label, char *value);
WkDetail *wk_sheet_text (WkSheet *sheet, const char *label, const char *value);
WkDetail *wk_sheet_number (WkSheet *sheet, const char *label, gint64 value);
WkDetail *wk_sheet_duration (WkSheet *sheet, const char *label, WkTime duration);
WkDetail *wk_sheet_link (WkSheet *sheet, const char *label, char *value, WkSelection target);

/* As an offset from the start of the trace. */
WkDetail *wk_sheet_time (WkSheet *sheet, const char *label, WkTime time);

/* The same, then the raw timestamp and the wall time. */
void wk_sheet_moment (WkSheet *sheet, const char *label, WkTime time);

/* Begins the section "Time" with a row's start and duration. */
void wk_sheet_timing (WkSheet *sheet, WkRow row);

/* A link to a row, with its duration. */
void wk_sheet_row (WkSheet *sheet, const char *label, WkRow row);
void wk_sheet_thread (WkSheet *sheet, const char *label, WkUtid utid);
void wk_sheet_process (WkSheet *sheet, const char *label, WkUpid upid);
void wk_sheet_thread_and_process (WkSheet *sheet, const char *label, WkUtid utid);

/* @sched, which may be WK_NONE, is where the link leads. */
void wk_sheet_cpu (WkSheet *sheet, const char *label, guint cpu, WkRow sched);

/* Returns a row's label, but for a sample its counter's name. */
char *wk_sheet_row_name (const WkTrace *trace, WkRow row);

/* Returns @part of @whole as "12.5%". */
char *wk_percent_text (WkTime part, WkTime whole);

/* Sections that several kinds of selection have. */

void wk_sheet_state_times (WkSheet *sheet, const char *title, WkUtid utid, WkRange range);
void wk_sheet_woke (WkSheet *sheet, WkRow row);
void wk_sheet_lock (WkSheet *sheet, const WkLockWait *wait);
void wk_sheet_binder (WkSheet *sheet, const WkBinderCall *call);
void wk_sheet_timeline (WkSheet *sheet, WkRow slice);
void wk_sheet_touch (WkSheet *sheet, WkRow slice);
void wk_sheet_startup (WkSheet *sheet, WkRow slice);
void wk_sheet_original (WkSheet *sheet, WkEventId event);

/* One for each kind of selection. */

void wk_describe_sched (WkSheet *sheet, WkRow row);
void wk_describe_state (WkSheet *sheet, WkRow row);
void wk_describe_load (WkSheet *sheet, WkRow row);
void wk_describe_slice (WkSheet *sheet, WkRow row);
void wk_describe_sampled (WkSheet *sheet, WkRow row);
void wk_describe_frame (WkSheet *sheet, WkRow row);
void wk_describe_counter (WkSheet *sheet, WkRow row);
void wk_describe_heap_dump (WkSheet *sheet, WkRow row);
void wk_describe_log (WkSheet *sheet, WkRow row);
void wk_describe_event (WkSheet *sheet, WkEventId event);
void wk_describe_thread (WkSheet *sheet, WkUtid utid);
void wk_describe_process (WkSheet *sheet, WkUpid upid);
