/* The Calls pane's work, done on a worker. */

#pragma once

#include "wk-call-tree.h"
#include "wk-layout.h"
#include "wk-search.h"

/* ---- What a trace offers ---- */

/* Immutable and reference-counted. */
typedef struct
{
  WkTrace *trace;
  GPtrArray *sources;
  GArray *threads; /* (element-type WkUtid): those with samples or methods, the main ones first */
  WkOrigins *origins; /* NULL if no function has one */
  char *app_key;      /* with .origins: names the app, or else the file, in the settings */
  gboolean is_edited; /* the app's packages are the user's */
  GArray *names;      /* (element-type WkStringId): those asked for; WK_NONE where it has none */
} WkCallSurvey;

/* @edits maps an app's key to its packages, as a{sas}. @names are to be looked up in @trace. */
void wk_call_survey_run (WkTrace *trace,
                         GVariant *edits,
                         const char *const *names,
                         gpointer source_object,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback);

/* Returns: (transfer full) (nullable): NULL when cancelled. */
WkCallSurvey *wk_call_survey_finish (GAsyncResult *result);
void wk_call_survey_unref (WkCallSurvey *survey);

/* ---- What a view shows ---- */

typedef enum
{
  WK_CALLS_CHART,
  WK_CALLS_FLAME,
  WK_CALLS_TOP_DOWN,
  WK_CALLS_BOTTOM_UP,
  WK_CALLS_CLASSES,
  WK_N_CALLS_VIEWS
} WkCallsView;

/* Any of these may be NULL. */
typedef struct
{
  WkCalls *calls;
  WkCallTree *trees[WK_TREE_INVERTED + 1]; /* by shape */
  WkCallSearch *search;
  WkSearch *slice_search; /* the same text, for the Call Chart */
  GArray *classes;
} WkCallResults;

void wk_call_results_clear (WkCallResults *results);

typedef struct
{
  WkCallSurvey *survey;
  WkCallRequest request;
  WkCallsView view;
  WkTreeShape shape; /* of the views that are trees */
  char *text;
  gboolean wants_layout;
  WkCallResults results; /* those at hand; the job adds what the view lacks */
  WkLayout *layout;
} WkCallsJob;

/* Everything in @job is borrowed for the call, and its arrays must not change afterwards. */
void wk_calls_job_run (const WkCallsJob *job,
                       gpointer source_object,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback);

/* Returns: (transfer none): the job, from which .results and .layout may be taken. */
WkCallsJob *wk_calls_job_finish (GAsyncResult *result, GError **error);
