/* A loaded trace: immutable, reference-counted, and readable from any thread without locks.
 * Its tables are mapped files, so a first touch may wait for the disk. */

#pragma once

#include <gio/gio.h>

#include "wk-faults.h"
#include "wk-formats.h"
#include "wk-model.h"
#include "wk-narrow.h"
#include "wk-string-pool.h"

typedef enum
{
  WK_CLOCK_SECONDS,   /* the trace's own timestamps */
  WK_CLOCK_COUNTER,   /* ticks of unknown length, each taken for a nanosecond */
  WK_CLOCK_SYNTHETIC, /* the file has durations only, which were laid end to end */
  WK_CLOCK_NONE,      /* the file has stacks and weights only, all put at time 0 */
} WkClock;

typedef enum
{
  WK_EXTENT_WHOLE,
  WK_EXTENT_PREVIEW, /* the start of a file that is still loading */
  WK_EXTENT_SAMPLE,  /* the same, of a file that is not in time order */
} WkExtent;

typedef struct
{
  WkRange bounds;      /* the first and the last event's times; time zero is bounds.start */
  WkTime wall_offset;  /* added to a time, gives nanoseconds since 1970; 0 if not known */
  WkTime stale_time;   /* from a few stale events to the rest, if that is most of the trace */
  guint64 source_size; /* bytes of content, unwrapped */
  guint64 n_slices;
  WkStringId format;    /* one of wk-formats.h */
  WkStringId wrappings; /* as wk_source_wrappings () */
  WkStringId member;    /* as wk_source_member () */
  guint32 clock;        /* WkClock */
  guint32 extent;       /* WkExtent */
  guint32 n_clusters;
  WkFaultCount faults[WK_N_FAULTS];
} WkSummary;

typedef struct WkNode WkNode;
typedef struct WkRun WkRun;
typedef struct WkDigest WkDigest;
typedef struct WkTraceFiles WkTraceFiles;

#define WK_PYRAMID_LEVELS 12

typedef enum
{
  WK_STORE_ROW_TIMES, /* each row's start, and then its end */
  WK_STORE_EVENT_TIMES,
  WK_STORE_EVENTS,
  WK_STORE_EVENT_PLACES,
  WK_N_STORE_COLUMNS
} WkStoreColumn;

typedef struct
{
  const WkSummary *summary;
  const char *path; /* the file that the user opened; "-" for standard input */

  const WkRowData *data; /* by WkRow */
  const WkLane *lanes;
  const WkTrack *tracks;
  const WkCpu *cpus; /* by number; see WkCpu.present */
  const WkThread *threads;
  const WkProcess *processes;
  const WkEventType *event_types;
  const WkFlow *flows;          /* sorted by .from */
  const WkFlow *flows_backward; /* the same, sorted by .to */
  const WkFrame *frames;        /* each process's together, by start */
  const WkGap *gaps;            /* by start */
  const WkTrackGroup *groups;
  const WkSliceExtra *slice_extras;       /* by event */
  const WkTimelineFrame *timeline_frames; /* by event */
  const WkProperty *properties;
  const WkStartup *startups; /* by start */
  const WkMethod *methods;
  const WkMatrixReport *matrix_reports; /* by start, which is the file's order */
  const WkCallsite *callsites;
  const WkProfile *profiles;
  const WkSample *samples;         /* of all profiles, by time */
  const WkHeapClass *heap_classes; /* by time */

  guint32 n_rows;
  guint32 n_lanes;
  guint32 n_tracks;
  guint32 n_cpus;
  guint32 n_threads;
  guint32 n_processes;
  guint32 n_events;
  guint32 n_event_types;
  guint32 n_flows;
  guint32 n_frames;
  guint32 n_gaps;
  guint32 n_groups;
  guint32 n_slice_extras;
  guint32 n_timeline_frames;
  guint32 n_properties;
  guint32 n_startups;
  guint32 n_methods;
  guint32 n_matrix_reports;
  guint32 n_callsites;
  guint32 n_profiles;
  guint32 n_samples;
  guint32 n_heap_classes;
  guint32 n_strings;

  /* Private to the store. */
  const WkStringEntry *string_entries;
  const char *string_bytes;
  WkNarrowColumn columns[WK_N_STORE_COLUMNS];
  const WkNode *pyramid[WK_PYRAMID_LEVELS];
  const WkDigest *digests; /* by lane, then by width */
  const WkRun *digest_runs;
  guint32 n_digests;
  WkTraceFiles *files;
} WkTrace;

WkTrace *wk_trace_ref (WkTrace *trace);
void wk_trace_unref (WkTrace *trace);

/* Reads the whole index and holds it against its checksums; opening checks only its small tables.
 * On damage, drops it from the cache, so that the next load rebuilds it, and fails with
 * WK_ERROR_DAMAGED. */
gboolean wk_trace_verify (const WkTrace *trace, GCancellable *cancellable, GError **error);

/* Returns valid UTF-8, which may hold markup and control characters. */
static inline const char *
wk_trace_string (const WkTrace *trace, WkStringId id)
{
  return id < trace->n_strings ? trace->string_bytes + trace->string_entries[id].offset : "";
}

static inline gboolean
wk_trace_has_format (const WkTrace *trace, const char *format)
{
  return g_str_equal (wk_trace_string (trace, trace->summary->format), format);
}

/* Returns the id of @text, or WK_NONE. It scans every string. */
WkStringId wk_trace_find_string (const WkTrace *trace, const char *text);

/* The smallest half-open range that holds every row and event, instants at the very end too. */
static inline WkRange
wk_trace_range (const WkTrace *trace)
{
  return (WkRange){ trace->summary->bounds.start, trace->summary->bounds.end + 1 };
}

/* ---- Tracks and lanes ---- */

typedef struct
{
  const char *id; /* the `type` of SQL and JSON */
  WkScope scope;
  WkRowKind rows;
  const char *category; /* of its slices in SQL, or NULL */
  const char *unit;     /* of its values: "kHz", "Hz", "bytes", "m°C" or NULL */
  const char *title;    /* untranslated */
} WkTrackInfo;

const WkTrackInfo *wk_track_info (WkTrackType type);

/* The unit of a counter's values, or NULL. */
const char *wk_track_unit (const WkTrace *trace, WkTrackId track);

/* The process that a track belongs to, or WK_NONE. */
WkUpid wk_track_process (const WkTrace *trace, const WkTrack *track);

/* How many CPUs the trace mentions. */
guint wk_trace_count_cpus (const WkTrace *trace);

/* Both return WK_NONE if there is no such track. */
static inline WkTrackId
wk_trace_thread_track (const WkTrace *trace, WkUtid utid, WkTrackType type)
{
  return utid < trace->n_threads ? trace->threads[utid].tracks[type - WK_TRACK_THREAD_STATE]
                                 : WK_NONE;
}

static inline WkTrackId
wk_trace_cpu_track (const WkTrace *trace, guint cpu, WkTrackType type)
{
  return cpu < trace->n_cpus ? trace->cpus[cpu].tracks[type] : WK_NONE;
}

/* Returns the track with the frequency limit in force on @cpu: its own or its cluster's. */
WkTrackId wk_trace_limit_track (const WkTrace *trace, guint cpu, WkTrackType type);

/* Returns NULL if @track is WK_NONE or has no such level. */
static inline const WkLane *
wk_trace_lane (const WkTrace *trace, WkTrackId track, guint level)
{
  if (track >= trace->n_tracks || level >= trace->tracks[track].n_lanes)
    return NULL;
  return &trace->lanes[trace->tracks[track].first_lane + level];
}

typedef struct
{
  WkRow first;
  WkRow end;
} WkRows;

/* Returns the rows that share time with @range, and the instants inside it. @lane may be NULL. */
WkRows wk_lane_rows_in (const WkTrace *trace, const WkLane *lane, WkRange range);

/* Returns the first row that starts at or after @time, or lane->end. */
WkRow wk_lane_first_from (const WkTrace *trace, const WkLane *lane, WkTime time);

/* Returns the row with start <= @time < end, or WK_NONE. @lane may be NULL. */
WkRow wk_lane_row_at (const WkTrace *trace, const WkLane *lane, WkTime time);

/* ---- Rows ---- */

static inline WkTime
wk_row_start (const WkTrace *trace, WkRow row)
{
  return (WkTime) wk_narrow_get (&trace->columns[WK_STORE_ROW_TIMES], (guint64) row * 2);
}

static inline WkTime
wk_row_end (const WkTrace *trace, WkRow row)
{
  return (WkTime) wk_narrow_get (&trace->columns[WK_STORE_ROW_TIMES], (guint64) row * 2 + 1);
}

/* Where the row's times are, for a prefetch. */
static inline const void *
wk_row_address (const WkTrace *trace, WkRow row)
{
  return wk_narrow_address (&trace->columns[WK_STORE_ROW_TIMES], (guint64) row * 2);
}

static inline WkRange
wk_row_range (const WkTrace *trace, WkRow row)
{
  return (WkRange){ wk_row_start (trace, row), wk_row_end (trace, row) };
}

/* These search the lane table. */
const WkLane *wk_row_lane (const WkTrace *trace, WkRow row);
const WkTrack *wk_row_track (const WkTrace *trace, WkRow row);
WkRowKind wk_row_kind (const WkTrace *trace, WkRow row);

/* The thread that a row is about, or WK_NONE. */
WkUtid wk_row_thread (const WkTrace *trace, WkRow row);

/* Returns -1 for a row that never ended. */
static inline WkTime
wk_row_duration (const WkTrace *trace, WkRow row)
{
  return trace->data[row].flags & WK_ROW_UNFINISHED
             ? -1
             : wk_row_end (trace, row) - wk_row_start (trace, row);
}

/* A counter's value. An integer above 2^53 loses digits here: report .counter.integer. */
static inline double
wk_row_value (const WkRowData *data)
{
  return data->flags & WK_ROW_REAL ? data->counter.real : (double) data->counter.integer;
}

/* What the slice that @event began has beyond its row. All return NULL if it has none. */
const WkSliceExtra *wk_event_extra (const WkTrace *trace, WkEventId event);
const WkFrameReport *
wk_find_frame_report (const WkTimelineFrame *frames, gsize count, WkEventId event);

static inline const WkSliceExtra *
wk_row_extra (const WkTrace *trace, WkRow row)
{
  return wk_event_extra (trace, trace->data[row].event);
}

/* How many calls a slice stands for. It is 1 in a trace that has no Matrix reports. */
static inline guint64
wk_row_calls (const WkTrace *trace, WkRow row)
{
  const WkSliceExtra *extra = trace->n_matrix_reports > 0 ? wk_row_extra (trace, row) : NULL;

  return extra != NULL ? extra->more_calls + (guint64) 1 : 1;
}

static inline const WkFrameReport *
wk_row_frame_report (const WkTrace *trace, WkRow row)
{
  return wk_find_frame_report (trace->timeline_frames, trace->n_timeline_frames,
                               trace->data[row].event);
}

/* The arrows that leave or reach a slice: the first of them, and their number in @count. */
const WkFlow *wk_row_flows_out (const WkTrace *trace, WkRow row, guint *count);
const WkFlow *wk_row_flows_in (const WkTrace *trace, WkRow row, guint *count);

/* ---- Startups ---- */

static inline const char *
wk_startup_package (const WkTrace *trace, const WkStartup *startup)
{
  return wk_trace_string (trace, startup->text) + startup->package_at;
}

/* "cold", "warm", "hot" or NULL. */
const char *wk_startup_type_id (WkStartupType type);

/* ---- Threads and events ---- */

/* Times ascend with events' numbers. */
static inline WkTime
wk_event_time (const WkTrace *trace, WkEventId event)
{
  return (WkTime) wk_narrow_get (&trace->columns[WK_STORE_EVENT_TIMES], event);
}

/* The bytes that vary most come lowest, and "none" is zero, so that the column stays narrow. */
static inline guint64
wk_event_pack (WkEvent event)
{
  const guint64 cpu = (guint16) (event.cpu + 1);
  const guint64 type = event.type;

  return (cpu & 0xff) | (type & 0xff) << 8 | (guint64) (event.utid + 1) << 16 | type >> 8 << 48 |
         cpu >> 8 << 56;
}

static inline WkEvent
wk_trace_event (const WkTrace *trace, WkEventId event)
{
  const guint64 bits = wk_narrow_get (&trace->columns[WK_STORE_EVENTS], event);

  return (WkEvent){
    .utid = (WkUtid) (bits >> 16) - 1,
    .type = (bits >> 8 & 0xff) | (bits >> 48 & 0xff) << 8,
    .cpu = ((bits & 0xff) | bits >> 56 << 8) - 1,
  };
}

static inline const WkEventType *
wk_event_type (const WkTrace *trace, WkEventId event)
{
  return &trace->event_types[wk_trace_event (trace, event).type];
}

static inline const char *
wk_event_name (const WkTrace *trace, WkEventId event)
{
  return wk_trace_string (trace, wk_event_type (trace, event)->name);
}

/* Where the event is in the source, as its importer said. The top bit is free for a flag, and is
 * stored lowest. */
static inline guint64
wk_event_place (const WkTrace *trace, WkEventId event)
{
  const guint64 bits = wk_narrow_get (&trace->columns[WK_STORE_EVENT_PLACES], event);

  return bits >> 1 | bits << 63;
}

/* Returns the thread that had the id @tid at @time, or WK_NONE. */
WkUtid wk_trace_find_thread (const WkTrace *trace, gint64 tid, WkTime time);

typedef struct
{
  const WkUtid *utids; /* ascending; the trace owns them */
  guint32 count;
} WkThreads;

/* For WK_NONE, there are none. */
WkThreads wk_process_threads (const WkTrace *trace, WkUpid upid);

/* The rows of the log, in the order of their events; none if the trace has no log. */
WkRows wk_trace_log (const WkTrace *trace);

/* Returns the first row of @log whose event is @event or a later one, or log.end. */
WkRow wk_log_first_from (const WkTrace *trace, WkRows log, WkEventId event);

/* Returns the first sample that @event made, or NULL. The others follow it. */
const WkSample *wk_event_sample (const WkTrace *trace, WkEventId event);

/* Returns the first event at or after @time, or n_events. */
WkEventId wk_trace_first_event_from (const WkTrace *trace, WkTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkTrace, wk_trace_unref)
