/* What a trace says of its device and its recording, worded for people. */

#pragma once

#include "wk-trace.h"

typedef struct
{
  const char *title; /* translated where Wakeline knows it; it may be borrowed from the trace */
  char *value;
} WkFact;

/* Both return: (transfer full) (element-type WkFact), empty if there is nothing to tell. */
GArray *wk_trace_facts (const WkTrace *trace);

/* Each data source with its packets, and then what was not understood and what was lost. */
GArray *wk_trace_sources (const WkTrace *trace);

typedef struct
{
  guint64 not_understood;
  guint64 skipped; /* damaged, or without their clock or their state */
  guint64 losses;  /* each of an unknown number of packets */
  guint64 events_lost;
} WkPacketTotals;

WkPacketTotals wk_trace_packet_totals (const WkTrace *trace);

static inline gboolean
wk_trace_is_perfetto (const WkTrace *trace)
{
  return wk_trace_has_format (trace, WK_PERFETTO_FORMAT);
}

/* Returns NULL if the trace has no such property. */
const WkProperty *wk_trace_property (const WkTrace *trace, WkPropertyKind kind, const char *name);
