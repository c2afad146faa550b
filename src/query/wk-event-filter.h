/* Picks raw events by name, CPU, thread, time and the text of their line; or the events that are
 * lines of the log, by level, tag, process, time and text. */

#pragma once

#include "wk-trace.h"

/* ---- Sets of events ---- */

/* Immutable, reference-counted, and readable from any thread. It takes a bit for each event of the
 * range that was searched, however many match. Its members are numbered from 0 in time order. */
typedef struct WkEventSet WkEventSet;

WkEventSet *wk_event_set_ref (WkEventSet *set);
void wk_event_set_unref (WkEventSet *set);

guint wk_event_set_size (const WkEventSet *set);

/* Returns the member numbered @index, which must be below the size. */
WkEventId wk_event_set_get (const WkEventSet *set, guint index);

/* Returns how many members come before @event: its number, if it is one. */
guint wk_event_set_rank (const WkEventSet *set, WkEventId event);
gboolean wk_event_set_contains (const WkEventSet *set, WkEventId event);

/* ---- Filters ---- */

typedef enum
{
  WK_FACET_NAME,   /* by WkEvent.type */
  WK_FACET_CPU,    /* by WkEvent.cpu */
  WK_FACET_THREAD, /* by WkEvent.utid: the task that was running */
  /* For filters of the log only. */
  WK_FACET_LEVEL,   /* by WkLogPriority; another priority counts as the nearest */
  WK_FACET_TAG,     /* by WkStringId */
  WK_FACET_PROCESS, /* by WkUpid */
  WK_N_FACETS
} WkEventFacet;

#define WK_N_EVENT_FACETS WK_FACET_LEVEL

/* A new filter lets every event of @trace through, and each call narrows it. It keeps a reference
 * to @trace. One thread uses it at a time. */
typedef struct WkEventFilter WkEventFilter;

WkEventFilter *wk_event_filter_new (WkTrace *trace);
/* The same, but it starts from the lines of the log. */
WkEventFilter *wk_event_filter_new_for_log (WkTrace *trace);
void wk_event_filter_free (WkEventFilter *filter);

/* From the first call for a @facet on, an event needs one of the values that were allowed. */
void wk_event_filter_allow (WkEventFilter *filter, WkEventFacet facet, guint32 value);
void wk_event_filter_set_range (WkEventFilter *filter, WkRange range);

/* @pattern is a Perl-compatible regular expression in UTF-8, to be found anywhere in the event's
 * line. Fails with WK_ERROR_USAGE, and a message that says what is wrong and where.
 * For the log it is plain text, to be found in "tag: message" in upper or lower case. */
gboolean wk_event_filter_set_pattern (WkEventFilter *filter, const char *pattern, GError **error);

/* Works on all cores and blocks until done, so it belongs on a worker. Fails when cancelled, as
 * wk_event_reader_line () does, and with WK_ERROR_LIMIT if the pattern backtracks without end. */
WkEventSet *wk_event_filter_run (WkEventFilter *filter, GCancellable *cancellable, GError **error);

/* From 0 to 1. Any thread may ask while the filter runs. */
double wk_event_filter_progress (WkEventFilter *filter);

/* Counts the events that have each value of @facet. It reads them all, so it belongs on a worker.
 * Returns: (transfer full) (element-type guint32): by value */
GArray *wk_event_facet_count (const WkTrace *trace, WkEventFacet facet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkEventSet, wk_event_set_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkEventFilter, wk_event_filter_free)
