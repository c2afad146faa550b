/* The parts of the command `calls`. */

#pragma once

#include "wk-cli.h"
#include "wk-flame-diff.h"
#include "wk-origins.h"

#define WK_FLAME_WIDTH 1200

/* As typed, or NULL. */
typedef struct
{
  char *view;
  char *output;
  char *source;
  char *measure;
  char *report;
  char *dump;
  char *focus;
  GStrv hide;
  char *depth;
  char *min_percent;
  char *sort;
  char *packages;
  char *title;
  int width;
  gboolean invert;
  gboolean dark;
} WkCallsOptions;

typedef struct
{
  WkCli cli;
  WkCallsOptions options;

  /* From the options. */
  WkTreeShape shape;
  WkCallOrder order;
  guint32 depth;      /* the deepest that is shown */
  double least_share; /* of all stacks; smaller nodes are not shown */

  /* From the trace. Only views of stacks have .calls and .origins. */
  GPtrArray *sources;
  WkCallRequest request; /* it owns its arrays */
  WkCalls *calls;
  WkOrigins *origins;
  WkFlameDiff
      *diff; /* (nullable): of .calls, in place of .origins, for a differential flame graph */

  GOutputStream *stream; /* or NULL for standard output */
} WkCliCallsJob;

/* Fills .request from the options and .sources. With @of_java_heap, no other source will do. */
gboolean wk_cli_calls_ask (WkCliCallsJob *job, gboolean of_java_heap, GError **error);

static inline gboolean
wk_cli_calls_shows (const WkCliCallsJob *job, const WkCallNode *node)
{
  return node->depth <= job->depth &&
         (double) node->total >= job->least_share * (double) wk_calls_info (job->calls)->total;
}

/* The titles of @columns are untranslated. @units (nullable) has for each column NULL, or a
 * translated unit to follow its title. */
WkPrinter *wk_calls_printer_new (const WkCliCallsJob *job,
                                 const WkPrinterColumn *columns,
                                 const char *const *units,
                                 guint count);

/* The views. */
gboolean wk_calls_write_tree (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_folded (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_dtrace (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_flame (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_classes (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_sources (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_dumps (WkCliCallsJob *job, GError **error);
gboolean wk_calls_write_reports (WkCliCallsJob *job, GError **error);
