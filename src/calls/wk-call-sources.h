/* What a trace has that can be added up by call stack. docs/calls.md defines every figure. */

#pragma once

#include "wk-cell.h"
#include "wk-trace.h"

typedef enum
{
  WK_MEASURE_WALL, /* of timed calls */
  WK_MEASURE_THREAD,
  WK_MEASURE_SAMPLES, /* of WK_PROFILE_SAMPLES */
  WK_MEASURE_EVENTS,
  WK_MEASURE_WEIGHT,     /* of WK_PROFILE_STACKS */
  WK_MEASURE_UNRELEASED, /* of WK_PROFILE_NATIVE_HEAP */
  WK_MEASURE_UNRELEASED_COUNT,
  WK_MEASURE_ALLOCATED,
  WK_MEASURE_ALLOCATED_COUNT,
  WK_MEASURE_SIZE, /* of WK_PROFILE_JAVA_HEAP */
  WK_MEASURE_OBJECTS,

  WK_N_MEASURES
} WkMeasureKind;

typedef enum
{
  WK_UNIT_NANOSECONDS,
  WK_UNIT_SAMPLES,
  WK_UNIT_EVENTS,
  WK_UNIT_WEIGHT,
  WK_UNIT_BYTES,
  WK_UNIT_COUNT,
} WkUnit;

typedef struct
{
  WkMeasureKind kind;
  const char *id;    /* "wall", "thread", "samples", "unreleased"… */
  const char *title; /* translated */
  WkUnit unit;
  guint decimals; /* values are in units of 10 to the minus this */
} WkMeasure;

#define WK_MOST_MEASURES 4

typedef enum
{
  WK_SOURCE_TIMED, /* slices; the only kind that counts calls */
  WK_SOURCE_SAMPLES,
  WK_SOURCE_STACKS, /* of nobody and no time: a request's range and threads do not apply */
  WK_SOURCE_NATIVE_HEAP,
  WK_SOURCE_JAVA_HEAP,
} WkCallSourceKind;

/* One dump of a heap. To ask for it alone, give the range [time, time + 1) and its process. */
typedef struct
{
  WkTime time;
  WkUpid upid;
} WkHeapDump;

typedef struct
{
  char *id;    /* stable across loads: "slices", "syscalls", "samples:cpu-clock", "java-heap"… */
  char *title; /* translated; plain text */
  WkCallSourceKind kind;
  guint64 track_types; /* if timed, a bit for each WkTrackType that it reads */
  guint32 profile;     /* else its place in WkTrace.profiles */
  guint n_measures;
  WkMeasure measures[WK_MOST_MEASURES]; /* the first is the default */
  guint n_dumps;
  WkHeapDump *dumps; /* of a heap, by time */
} WkCallSource;

static inline gboolean
wk_call_source_is_heap (const WkCallSource *source)
{
  return source->kind == WK_SOURCE_NATIVE_HEAP || source->kind == WK_SOURCE_JAVA_HEAP;
}

/* Returns: (transfer full) (element-type WkCallSource): the sources of @trace, perhaps none, with
 * the best default first. At most it makes a pass over the samples and the slices' extras. */
GPtrArray *wk_call_sources_new (const WkTrace *trace);

/* These return NULL if there is no such thing. */
const WkCallSource *wk_call_sources_find (const GPtrArray *sources, const char *id);
const WkMeasure *wk_call_source_measure (const WkCallSource *source, const char *id);

/* The source that the track @id shows: that of its slices, the samples behind its spans, or its
 * heap. */
const WkCallSource *
wk_call_sources_of_track (const GPtrArray *sources, const WkTrace *trace, WkTrackId id);

/* ---- Values ---- */

/* "ns", "samples", "events", "weight", "bytes" or "count". */
const char *wk_unit_id (WkUnit unit);

/* A duration or an integer; or, if the measure has decimals, the nearest real. */
WkCell wk_measure_cell (const WkMeasure *measure, gint64 value);

/* By value, like WkTimeText. */
typedef struct
{
  char text[64];
} WkValueText;

/* For a program: "10001000000", "2.5". */
WkValueText wk_measure_plain (const WkMeasure *measure, gint64 value);

/* For a column whose heading names the unit, with every digit: milliseconds as in
 * wk_cell_append_readable (), with three decimals if @coarse; anything else as it is. */
WkValueText wk_measure_column (const WkMeasure *measure, gint64 value, gboolean coarse);

/* That heading's unit, translated: "ms", "samples", "bytes"; NULL for weights and counts. */
const char *wk_measure_column_unit (const WkMeasure *measure);

/* For a sentence, with its unit and every digit: "10.001 s", "37 samples", "1536 bytes". */
WkValueText wk_measure_exact (const WkMeasure *measure, gint64 value);

/* For a label: "10.0 s", "37 samples", "1.5 KiB". */
WkValueText wk_measure_brief (const WkMeasure *measure, gint64 value);
