/* A program's own slices come as begins and ends, or whole, and need not nest. Where a slice
 * belongs depends on its end, which a begin does not tell, so they take two passes:
 *
 *   wk-spans.c       pairs begins with ends, into a file of spans in the order of their starts
 *   wk-nesting.c     then gives each span its parent and its lane, by wk-piles.h
 *   wk-span-flows.c  meanwhile ties arrows to spans, which it names by their place in that file
 *
 * Spans that may nest in one another are a strand: a thread's, a track's, or a cookie's. */

#pragma once

#include "wk-builder-private.h"
#include "wk-span-file.h"

typedef struct
{
  WkSpanId id;
  WkStringId key;
  WkTime start;
  WkTime thread_time;
  guint32 range; /* its place in WkSpans.ranges, once a flow is inside it; or WK_NONE */
} WkOpenSpan;

typedef struct
{
  WkTime time;
  gint64 id;
  WkEventId event;
  WkUtid utid;     /* or WK_NONE */
  WkSpanId span;   /* the attached one, or the innermost begin that was open; or WK_NONE */
  guint32 range;   /* of the latter, as WkOpenSpan.range */
  guint32 role;    /* WkFlowRole */
  guint32 binding; /* WkFlowBinding */
} WkWaitingFlow;

typedef struct
{
  WkTrackId track; /* a thread's is WK_NONE until its first span is nested */
  WkTask *task;    /* or NULL */
  guint32 named;   /* a cookie's: its track's place in WkSpans.named */
  guint32 n_open;
  WkOpenSpan *open; /* outermost first */
  guint32 room;
  guint32 n_dropped;  /* begins that were too deep, and whose ends are still to come */
  gboolean has_whole; /* so the file's order says nothing about what nests in what */

  /* While nesting, for flows. */
  WkSpanId first; /* the outermost of those with its latest start, or WK_NONE */
  WkTime first_start;
  GArray *awaiting; /* of WkSpanId: arrows from these end at its next span; or NULL */
} WkStrand;

struct WkSpans
{
  WkSpanFile file;
  WkStrand *strands; /* a bulk array, whose first stands for none and stays empty */
  guint32 n_strands;
  GArray *named;
  WkIdMap named_by_key;
  WkIdMap cookies; /* the open ones, to their strands */

  WkSpanId touched; /* what the last record of a span began or ended, or WK_NONE */
  WkEventId touched_by;
  WkFileWriter flows;  /* of WkWaitingFlow */
  WkFileWriter ranges; /* of WkRange: those of the begins that have flows inside */
  WkFileWriter arrows; /* pairs of WkSpanId */
  WkIdMap origins;     /* from flows' ids to the spans that their next arrows leave */
};

/* Valid until a strand is added. */
static inline WkStrand *
wk_strand_at (const WkSpans *spans, guint32 strand)
{
  return &spans->strands[strand];
}

/* Returns NULL if none is open. */
static inline WkOpenSpan *
wk_strand_top (const WkStrand *strand)
{
  return strand->n_open > 0 ? &strand->open[strand->n_open - 1] : NULL;
}

typedef struct WkNesting WkNesting;

/* wk-nesting.c: adds all spans as rows, and their arrows to the builder's. */
gboolean wk_nest_spans (WkBuilder *builder, GCancellable *cancellable, GError **error);

/* Returns the innermost span of @strand that @flow is in, or WK_NONE. */
WkSpanId wk_nesting_find_holder (WkNesting *nesting, guint32 strand, const WkWaitingFlow *flow);

/* wk-span-flows.c. The flows of one time are bound once all spans that start by then are nested. */
void
wk_flows_bind (WkBuilder *builder, WkNesting *nesting, const WkWaitingFlow *flows, gsize count);
void wk_flows_end_awaiting (WkSpans *spans, WkStrand *strand);
void wk_flows_finish (WkBuilder *builder);
