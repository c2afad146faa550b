/* The builder's state, shared by the files that each interpret one family of records. */

#pragma once

#include <stdbool.h>

#include "wk-async.h"
#include "wk-builder.h"
#include "wk-sorter.h"

#define WK_N_KERNEL_STACKS (WK_TRACK_THREAD_FUNCTIONS - WK_TRACK_THREAD_BINDER + 1)
#define WK_N_CORE_STACKS (WK_TRACK_CPU_FUNCTIONS - WK_TRACK_CPU_IRQ + 1)

/* How sure it is which process a thread is in, from least to most. */
typedef enum
{
  WK_BOND_NONE,
  WK_BOND_OWN_MARKER, /* a marker's pid that is the tid, which drivers write for any thread */
  WK_BOND_MARKER,
  WK_BOND_LISTING,
  WK_BOND_CREATION,
  WK_BOND_COLUMN,
} WkBond;

typedef struct WkGraphCalls WkGraphCalls;
typedef struct WkMethodCalls WkMethodCalls;
typedef struct WkSpans WkSpans;
typedef struct WkSamples WkSamples;

/* A thread's slices of the kernel's making, which most threads never have. */
typedef struct
{
  WkStack stacks[WK_N_KERNEL_STACKS];
  WkGraphCalls *calls;
} WkKernelSlices;

/* A thread while it is being built, in four lines of the cache. */
typedef struct
{
  _Alignas(WK_CACHE_LINE) WkUtid utid;
  gint32 pid;             /* of .thread.upid, or WK_NO_ID */
  WkStringId column_name; /* which, in some recorders' output, is longer than a comm */
  WkLaneId state_lane;    /* WK_NONE until it has a state */
  WkLaneId wake_lane;
  guint32 strand; /* of its spans, or 0 */
  guint8 bond;    /* WkBond */
  guint8 born_by; /* the WkRecordKind that made it, until the other of the pair comes */
  bool holds_blocked;
  bool is_being_sampled; /* it has had a sample since it last left a CPU */
  bool renamed;
  bool is_private; /* its id is not the kernel's, and records name it by a negative number */
  WkWholeRow state;

  /* The blocked state before a wakeup, held back for a blocked reason until the thread runs. */
  WkWholeRow blocked;
  /* A sched_waking that came while it still ran; with no flags if there is none. */
  WkRowData early_wake;
  WkTime gone; /* when it can have run no more, or -1 */

  WkThread thread;
  WkStack slices;
  WkKernelSlices *kernel; /* NULL until wk_task_kernel () */
  WkUtid creator;         /* if it was made as a thread of that one's process */
} WkTask;

G_STATIC_ASSERT (sizeof (WkTask) <= 4 * WK_CACHE_LINE);

/* Begins to fetch @task for writing. */
G_ALWAYS_INLINE static inline void
wk_task_claim (const WkTask *task)
{
  for (gsize at = 0; at < sizeof *task; at += WK_CACHE_LINE)
    __builtin_prefetch ((const char *) task + at, 1);
}

static inline WkKernelSlices *
wk_task_kernel (WkTask *task)
{
  if (G_UNLIKELY (task->kernel == NULL))
    task->kernel = g_new0 (WkKernelSlices, 1);
  return task->kernel;
}

/* A CPU while it is being built. */
typedef struct
{
  WkCpu cpu;
  guint64 packed;     /* as an event of no task, and of type 0 */
  WkTime first_event; /* or -1 */
  WkTime last_event;
  gint32 hotplug_state;
  gint32 online; /* by hotplug's steps; -1 before the first */
  WkLaneId lane;
  gint32 switched_to; /* a tid; WK_NO_ID until the first switch, and after lost events */
  WkTask *running;    /* NULL then too, and while that switch was only a raw event */
  WkWholeRow row;
  WkStack stacks[WK_N_CORE_STACKS];
  WkGraphCalls *calls;
} WkCore;

typedef struct
{
  WkTrackId track;
  WkLaneId lane;
  WkWholeRow sample;  /* the latest, which has no end yet */
  WkLaneId rate_lane; /* WK_NONE until it has a rate */
} WkCounter;

/* What a declared thread or process was given. */
typedef struct
{
  gint32 id;
  gboolean is_thread;
  WkStringId name;
  WkStringId labels;
  gint32 sort_index;
  WkStringId suggested;
} WkGiven;

#define WK_RECENT_TASKS 4096
#define WK_RECENT_TYPES 512

typedef struct
{
  gint32 tid;
  WkTask *task; /* NULL if the entry is unused */
} WkRecentTask;

#define WK_FETCHED_RECORDS ((gsize) 32)

/* What one step of wk-fetching.c leaves for the next. */
typedef struct
{
  gint32 tids[WK_FETCHED_RECORDS];
  gsize n_tids;
  const WkTask *tasks[WK_FETCHED_RECORDS];
  gsize n_tasks;
} WkFetching;

typedef struct
{
  guint32 key; /* 0 if the entry is unused */
  guint32 type;
  guint64 packed; /* as an event of no task and no CPU */
} WkRecentType;

struct WkBuilder
{
  WkTraceWriter *writer;
  WkStringPool *strings;
  WkSummary summary;
  WkStackSink sink;
  gboolean trusts_listing;
  gboolean is_merging;
  guint64 n_sorted;
  const WkRecord *next_sorted;
  WkSorter *sorter; /* NULL when streaming */
  WkTime latest;    /* of the records that were added */
  gboolean saw_disorder;

  WkEventColumns events;
  guint64 n_events;
  WkEventId event; /* the one being interpreted */
  WkTime event_floor;
  GArray *event_types;
  WkIdMap event_types_by_name;
  WkRecentType recent_types[WK_RECENT_TYPES];

  GPtrArray *tasks;       /* by utid */
  GPtrArray *task_blocks; /* that hold them */
  gsize n_spare_tasks;    /* in the last block */
  WkIdMap tasks_by_tid;   /* to addresses; changed only by wk_task_map () */
  WkRecentTask recent_tasks[WK_RECENT_TASKS];
  gsize n_recalls; /* how often a tid was not among those, since the last batch began */
  WkFetching fetching;
  GArray *processes;
  WkIdMap processes_by_pid;
  WkIdMap listed_threads; /* to a pid and a name */
  GArray *listed_tids;
  WkIdMap listed_processes; /* to a parent and a name */
  GArray *listed_pids;

  WkCore *cores[WK_MOST_CPUS];
  guint n_cores;
  GArray *gaps;
  gboolean saw_interrupts;

  GArray *counters;
  GArray *asyncs;
  WkIdMap named_tracks; /* from a type, an owner and a name to a place in one of those two */
  WkIdMap memory_owners;

  WkIdMap transactions; /* binder's, from their sending to their receipt */
  WkFileWriter flows;   /* pairs of WkRowRef */
  WkStringId binder_names[4];

  WkSpans *spans;
  WkMethodCalls *methods; /* or NULL */
  WkSamples *samples;
  WkFileWriter sampled_steps;
  WkLaneId log_lane; /* WK_NONE until there is a line */

  WkIdMap declared_pids;   /* to what stands for them in records */
  WkIdMap declared_tids;   /* the kernel's, to the process that claimed each */
  WkIdMap private_tids;    /* to a number for each */
  WkIdMap private_threads; /* from such a number and a process, to what stands for the thread */
  gint32 n_private;
  GArray *givens;
  WkIdMap givens_by_id;
  GArray *groups;
  GArray *track_specs;
  GArray *properties;
  WkIdMap properties_by_name;
};

/* @task was running at the event. It is NULL only for records of calls, counters and raw events,
 * and for those that are no kernel events. */
typedef void WkRecordHandler (WkBuilder *builder, const WkRecord *record, WkTask *task);

/* wk-builder.c */
WkCore *wk_builder_add_core (WkBuilder *builder, guint cpu);

static inline WkCore *
wk_builder_core (WkBuilder *builder, guint cpu)
{
  return G_LIKELY (builder->cores[cpu] != NULL) ? builder->cores[cpu]
                                                : wk_builder_add_core (builder, cpu);
}

/* For what only ends slices: it makes no track, which would stay empty. */
static inline WkStack *
wk_builder_peek_stack (WkBuilder *builder, WkTrackType type, WkTask *task, guint cpu)
{
  if (type < WK_N_CPU_TRACKS)
    return &wk_builder_core (builder, cpu)->stacks[type - WK_TRACK_CPU_IRQ];
  if (type == WK_TRACK_THREAD_SLICES)
    return &task->slices;
  return &wk_task_kernel (task)->stacks[type - WK_TRACK_THREAD_BINDER];
}

static inline WkStack *
wk_builder_stack (WkBuilder *builder, WkTrackType type, WkTask *task, guint cpu)
{
  WkStack *stack = wk_builder_peek_stack (builder, type, task, cpu);

  if (G_UNLIKELY (stack->n_lanes == 0))
    stack->track = wk_lanes_add_track (builder->sink.lanes, type,
                                       type < WK_N_CPU_TRACKS ? cpu : task->utid, 0);
  return stack;
}

static inline void
wk_builder_fault (WkBuilder *builder, WkFault fault)
{
  wk_summary_count (&builder->summary, fault, 1, builder->event);
}

/* The key of WkBuilder.named_tracks. */
static inline guint64
wk_named_track_key (WkTrackType type, guint32 owner, WkStringId name)
{
  return (guint64) type << 58 | (guint64) owner << 32 | name;
}

/* wk-draining.c: builds all records that the sorter still holds, and frees it. */
gboolean wk_builder_drain (WkBuilder *builder,
                           WkProgressFunc progress,
                           gpointer user_data,
                           GCancellable *cancellable,
                           GError **error);

/* wk-declarations.c */
void wk_declarations_init (WkBuilder *builder);
void wk_declarations_clear (WkBuilder *builder);

/* Returns NULL if @track, a WkRecord.track, is a plain type. */
static inline const WkTrackSpec *
wk_builder_track_spec (const WkBuilder *builder, guint32 track)
{
  return track < WK_N_TRACK_TYPES
             ? NULL
             : &g_array_index (builder->track_specs, WkTrackSpec, track - WK_N_TRACK_TYPES);
}

/* These take a WkRecord.track, and for a plain type its WkTrack.owner and name. */
WkTrackId wk_builder_add_track (WkBuilder *builder, guint32 track, guint32 owner, WkStringId name);

static inline guint64
wk_builder_track_key (guint32 track, guint32 owner, WkStringId name)
{
  return track < WK_N_TRACK_TYPES ? wk_named_track_key (track, owner, name)
                                  : wk_named_track_key (WK_N_TRACK_TYPES, 0, track);
}

/* Returns that owner, for a record that gives @id: a pid or a CPU. */
guint32 wk_builder_track_owner (WkBuilder *builder, guint32 track, gint32 id);

/* wk-spans.c */
WkSpans *wk_spans_new (const char *folder, GError **error);
void wk_spans_free (WkSpans *spans);
gboolean wk_spans_check (const WkSpans *spans, GError **error);
gboolean wk_spans_finish (WkBuilder *builder, GCancellable *cancellable, GError **error);
WkRecordHandler wk_handle_span, wk_handle_span_end, wk_handle_flow;

/* A thread that has spans keeps its markers among them, so that the two nest. */
void wk_spans_begin_marker (WkBuilder *builder, const WkRecord *record, WkTask *task);
gboolean wk_spans_end_marker (WkBuilder *builder, WkTask *task, WkTime time, WkStringId key);

/* Returns 0 if none is open. */
WkStringId wk_spans_innermost_key (const WkBuilder *builder, const WkTask *task);

/* wk-method-calls.c */
void wk_method_calls_free (WkMethodCalls *calls);
gboolean wk_method_calls_finish (WkBuilder *builder, GError **error);
WkRecordHandler wk_handle_method_enter, wk_handle_method_exit, wk_handle_method_cut;

/* wk-reports.c */
WkRecordHandler wk_handle_log, wk_handle_frame_report;

/* wk-samples.c */
WkSamples *wk_samples_new (WkTraceWriter *writer);
void wk_samples_free (WkSamples *samples);
gboolean wk_samples_check (const WkSamples *samples, GError **error);
gboolean wk_samples_finish (WkBuilder *builder, GCancellable *cancellable, GError **error);
WkRecordHandler wk_handle_sample, wk_handle_heap_class;

/* wk-sampled-spans.c */
void wk_sampled_spans_add (WkBuilder *builder, WkTask *task, const WkSample *sample);
gboolean wk_sampled_spans_finish (WkBuilder *builder,
                                  const GArray *profiles,
                                  const WkCallsite *callsites,
                                  guint32 n_callsites,
                                  GCancellable *cancellable,
                                  GError **error);
WkRecordHandler wk_handle_off_cpu;

/* wk-tasks.c */
void wk_tasks_init (WkBuilder *builder);
void wk_tasks_clear (WkBuilder *builder);
WkTask *wk_task_new (WkBuilder *builder, gint32 tid, WkTime start);
WkTask *wk_task_of_column (WkBuilder *builder, WkTask *task, const WkRecord *record);
WkTask *wk_task_of_marker (WkBuilder *builder, WkTask *task, gint32 pid, WkTime time);
WkTask *wk_task_be_born (WkBuilder *builder, const WkRecord *record, WkTask *creator);
WkUpid wk_process_for (WkBuilder *builder, gint32 pid);
WkUpid wk_process_of_task (WkBuilder *builder, const WkTask *task);
WkRecordHandler wk_handle_rename, wk_handle_exit, wk_handle_free;
void wk_task_bind (WkBuilder *builder, WkTask *task, gint32 pid, WkBond bond);

/* Makes @tid mean @task, or none. */
void wk_task_map (WkBuilder *builder, gint32 tid, WkTask *task);
WkTask *wk_task_recall (WkBuilder *builder, gint32 tid);

/* wk-fetching.c: call it for every WK_FETCHED_RECORDS that are @built of a batch of @count, from 0
 * on. The batch is @records or, if that is NULL, at @addresses. */
void wk_fetching_advance (WkBuilder *builder,
                          const WkRecord *records,
                          const WkRecord *const *addresses,
                          gsize count,
                          gsize built);

static inline WkRecentTask *
wk_task_recent (WkBuilder *builder, gint32 tid)
{
  return &builder->recent_tasks[(guint32) tid % WK_RECENT_TASKS];
}

static inline WkTask *
wk_task_find (const WkBuilder *builder, gint32 tid)
{
  const guint64 address = wk_id_map_get (&builder->tasks_by_tid, tid);

  return address != WK_ID_MAP_ABSENT ? GSIZE_TO_POINTER (address) : NULL;
}

/* Returns the live thread with the id @tid, and names it @comm unless that is 0. */
G_ALWAYS_INLINE static inline WkTask *
wk_task_for (WkBuilder *builder, gint32 tid, WkStringId comm)
{
  const WkRecentTask *recent = wk_task_recent (builder, tid);
  WkTask *task = recent->task;

  if (G_UNLIKELY (recent->tid != tid || task == NULL))
    task = wk_task_recall (builder, tid);
  if (comm != 0)
    task->thread.name = comm;
  return task;
}

/* @tid is the record's own, or the one that it implies. */
G_ALWAYS_INLINE static inline WkTask *
wk_task_of_record (WkBuilder *builder, const WkRecord *record, gint32 tid)
{
  WkTask *task;

  if (tid == WK_NO_ID)
    return NULL;
  task = wk_task_for (builder, tid, 0);
  if (record->pid > 0 && tid != 0 &&
      G_UNLIKELY (record->pid != task->pid || task->bond != WK_BOND_COLUMN))
    task = wk_task_of_column (builder, task, record);
  if (record->comm != 0 && !(record->flags & WK_RECORD_USER) &&
      (!(record->flags & WK_RECORD_COMM_IS_CUT) || task->thread.name == 0))
    task->thread.name = task->column_name = record->comm;
  return task;
}

/* wk-census.c */
void wk_census_finish (WkBuilder *builder);

/* wk-scheduler.c */
WkRecordHandler wk_handle_switch, wk_handle_wake, wk_handle_birth, wk_handle_blocked_reason,
    wk_handle_lost, wk_handle_unowned;
void wk_scheduler_finish (WkBuilder *builder);

/* wk-sections.c */
WkRecordHandler wk_handle_begin, wk_handle_end, wk_handle_async, wk_handle_work_begin,
    wk_handle_work_end;

/* wk-counters.c */
WkRecordHandler wk_handle_counter, wk_handle_limits, wk_handle_hotplug_step, wk_handle_rss;
void wk_counters_finish (WkBuilder *builder);

/* wk-function-graph.c */
WkRecordHandler wk_handle_call;
void wk_graph_calls_flush (WkGraphCalls *tree, const WkStackSink *sink);
void wk_graph_calls_free (WkGraphCalls *tree);

/* wk-binder.c */
void wk_binder_init (WkBuilder *builder);
WkRecordHandler wk_handle_binder_send, wk_handle_binder_receive, wk_handle_binder_failure;
gboolean wk_binder_write_flows (WkBuilder *builder, GError **error);
