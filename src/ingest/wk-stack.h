/* The slices that are open on one thread, CPU or async slot. Each depth has a lane. */

#pragma once

#include "wk-lanes.h"

#define WK_MOST_OPEN_SLICES 32768

typedef struct
{
  WkTime start;
  WkStringId name;
  guint32 key; /* what an end finds it by */
  WkEventId event;
  WkRowRef row; /* stays with the depth: the next that its lane will get */
} WkOpenSlice;

typedef struct
{
  WkOpenSlice *open;
  WkTime latest; /* of all its begins and ends */
  WkTrackId track;
  guint32 depth;
  guint32 n_lanes;
  guint32 n_dropped; /* begins that were too deep, and whose ends are still to come */
} WkStack;

/* Where a stack's rows and faults go. */
typedef struct
{
  WkLanes *lanes;
  WkSummary *summary;
} WkStackSink;

/* Counts a fault that @event shows. */
void wk_summary_count (WkSummary *summary, WkFault fault, guint64 count, WkEventId event);

/* Returns the slice's row; its lane is WK_NONE if the slice was too deep. Times that run backwards
 * are moved up to the stack's latest, here and below. */
WkRowRef wk_stack_begin (WkStack *stack,
                         const WkStackSink *sink,
                         WkTime time,
                         WkStringId name,
                         guint32 key,
                         WkEventId event);

/* Ends the innermost slice. Returns FALSE if none is open. */
gboolean wk_stack_end (WkStack *stack, const WkStackSink *sink, WkTime time);

WkRowRef wk_stack_instant (
    WkStack *stack, const WkStackSink *sink, WkTime time, WkStringId name, WkEventId event);

/* Closes slices until @depth are left, as ones whose ends were lost. */
void wk_stack_cut (WkStack *stack, const WkStackSink *sink, guint depth, WkTime time);

/* Ends the innermost slice with @key, and cuts those inside it. Returns FALSE if there is none. */
gboolean wk_stack_end_key (WkStack *stack, const WkStackSink *sink, WkTime time, guint32 key);

/* Returns the depth of the innermost slice with @key, or -1. */
int wk_stack_find (const WkStack *stack, guint32 key);

/* Closes all that is open, as still running at the trace's end. */
void wk_stack_finish (WkStack *stack, const WkStackSink *sink);

void wk_stack_clear (WkStack *stack);

static inline const WkOpenSlice *
wk_stack_top (const WkStack *stack)
{
  return stack->depth > 0 ? &stack->open[stack->depth - 1] : NULL;
}
