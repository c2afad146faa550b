/* The answer to one question or several, in words: a sentence, and a tree of reasons. All text is
 * translated, and is plain text, never markup. */

#pragma once

#include "wk-why.h"

/* A node of the tree. Its children's times add up to its own, or it has none. */
typedef struct
{
  guint depth;   /* 0 for a cause */
  WkCause cause; /* of the whole branch */
  WkTime time;
  char *text;           /* reads after the time: "waiting for a lock that main 512 held" */
  WkSelection evidence; /* its longest instance: a row or a thread */
  WkRange range;        /* of that instance */
} WkReason;

/* A stretch in which one thread was the end of the chain. */
typedef struct
{
  WkRange range;
  WkUtid utid;
  WkCause cause;
  WkVia via; /* by which the chain reached the thread */
} WkStretch;

typedef struct
{
  WkTime duration;
  WkTime totals[WK_N_CAUSES]; /* they add up to it */
  WkCause cause;              /* the one to blame */
  char *gist;                 /* the main reasons: "31 ms waiting for …; 9 ms running …" */
  char *summary; /* for one question, the sentence: "48 ms against a budget of 16.7 ms: 31 ms …" */
  GArray *reasons;  /* (element-type WkReason): in preorder, and the longest of siblings first */
  GArray *path;     /* (element-type WkStretch): in time order; cut off after some thousands */
  GArray *threads;  /* (element-type WkUtid): those of all chains, the first to appear first */
  GPtrArray *notes; /* sentences on what the trace lacks, and how to record it */
  gboolean has_scheduling; /* the trace has */
} WkExplanation;

/* Sums up @count questions. Returns NULL only if it was cancelled. */
WkExplanation *wk_explain (const WkTrace *trace,
                           const WkQuestion *questions,
                           guint count,
                           GCancellable *cancellable);
void wk_explanation_free (WkExplanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkExplanation, wk_explanation_free)
