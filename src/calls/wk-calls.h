/* The calls or samples of one source, with identical stacks merged. A function is a name: the same
 * name in two modules, or with two signatures, is one function.
 *
 * A WkCalls is immutable and reference-counted, and holds its trace. wk-call-tree.h shows it. Calls
 * that take a cancellable scan, so they belong on a worker. */

#pragma once

#include "wk-call-sources.h"

/* More different stacks than this are refused. */
#define WK_CALLS_MAX_STACKS 50000000

/* Nothing in it need outlive the call that it is given to. */
typedef struct
{
  const WkCallSource *source;
  WkMeasureKind measure; /* one of the source's */
  WkRange range;         /* calls are cut at its edges; wk_trace_range () for all */
  /* (nullable): arrays of WkUtid and of WkUpid. Both NULL means everyone. A process stands for all
   * its threads, unless some of them are given. A thread stands for its process's heaps. */
  GArray *threads;
  GArray *processes;
  /* (nullable) (element-type WkStringId): functions taken out of every stack. Their own time goes
   * to their caller; where there is none, it is left out. */
  GArray *hidden;
  /* A function, or WK_NONE. Only stacks that hold it are kept, from its outermost call inwards. */
  WkStringId focus;
  /* (nullable): returns the name under which a function is merged. */
  WkStringId (*alias) (WkStringId name, gpointer alias_data);
  gpointer alias_data;
} WkCallRequest;

/* Returns the request for all of @source, in its first measure. */
WkCallRequest wk_call_request (const WkTrace *trace, const WkCallSource *source);

/* Drops its arrays, for a request that holds references to them. */
void wk_call_request_clear (WkCallRequest *request);

/* Finds whom @tracks, as in a WkSelection, belong to. A process is given only for its own slices
 * and heaps. Both results are new arrays, or NULL if @tracks is. */
void wk_call_owners_of (const WkTrace *trace,
                        const GArray *tracks,
                        GArray **threads,
                        GArray **processes);

typedef struct WkCalls WkCalls;

/* Fails when cancelled, or with WK_ERROR_LIMIT. */
WkCalls *wk_calls_new (WkTrace *trace,
                       const WkCallRequest *request,
                       GCancellable *cancellable,
                       GError **error);

WkCalls *wk_calls_ref (WkCalls *calls);
void wk_calls_unref (WkCalls *calls);

typedef struct
{
  WkTrace *trace;
  WkCallSourceKind kind;
  WkMeasure measure;
  gint64 total; /* of all stacks: the width of the flame chart */
  /* What percentages are of. For timed calls, the length of the range within the trace, so several
   * threads can pass 100%. Otherwise, and on a synthetic clock, the total before hiding and focus.
   */
  gint64 whole;
  gboolean whole_is_range;
  gboolean coarse;      /* every value is a whole number of microseconds */
  guint32 n_stacks;     /* 0 if nothing was found */
  guint32 depth;        /* of the deepest stack */
  guint64 n_read;       /* calls or samples, before hiding and focus */
  guint64 n_unfinished; /* calls with no end, each counted as far as it is drawn */
  guint64 n_untimed;    /* in thread time: calls that have none, and so no Self */
  guint64 n_estimated;  /* in thread time: calls cut by the range, whose Self is prorated */
} WkCallsInfo;

const WkCallsInfo *wk_calls_info (const WkCalls *calls);

/* Returns @value as a part of info.whole, where 1 is all of it. */
double wk_calls_share (const WkCalls *calls, gint64 value);

/* The text of a function's name, never empty: name 0 is "[no stack]" or "[no name]". */
const char *wk_calls_name (const WkCalls *calls, WkStringId name);

/* Returns: (transfer full): sentences on what is not exact or not measured, or NULL if all is. */
char *wk_calls_caveats (const WkCalls *calls);

/* ---- Stepping on the timeline ---- */

/* A call, or a sample. They are ordered by start, then by .id. */
typedef struct
{
  WkRange range; /* a sample's is empty */
  guint32 id;    /* the call's row, or the sample's place in WkTrace.samples */
  WkRow row;     /* the call, or the sampled span that draws the function there; or WK_NONE */
  WkEventId event;
  WkUtid utid; /* or WK_NONE */
} WkCallPlace;

/* Moves @place to the next or the previous call of @name, or sample that holds it, in the range and
 * threads of @calls. To start from a time, set .range.start, and .id to WK_NONE: forwards then
 * finds what starts at that time or later, backwards what starts before it. Returns FALSE, leaving
 * @place alone, if there is none or when cancelled. Only timed calls and samples have places. */
gboolean wk_calls_step (const WkCalls *calls,
                        WkStringId name,
                        gboolean forwards,
                        WkCallPlace *place,
                        GCancellable *cancellable);

/* ---- The classes of a Java heap ---- */

/* Returns: (transfer full) (element-type WkHeapClass): the classes in each requested process's last
 * dump before the range's end, the largest retained size first. */
GArray *wk_heap_classes_new (const WkTrace *trace, const WkCallRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkCalls, wk_calls_unref)
