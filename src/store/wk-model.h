/* What a trace is made of. These structs are also the layout of the index's files.
 *
 * Everything drawn on the timeline is a row: a start, an end and 16 bytes of data. A lane is a run
 * of rows, sorted by time, that never overlap; a track is a run of lanes. All rows share one table,
 * so a row's number alone names a slice, a state, a sample or a frame. */

#pragma once

#include "wk-time.h"

typedef guint32 WkRow;
typedef guint32 WkTrackId;
typedef guint32 WkEventId;  /* raw events are numbered in time order */
typedef guint32 WkStringId; /* equal ids mean equal text; 0 is the empty string */
typedef guint32 WkUtid;     /* a thread; unlike a tid, never reused */
typedef guint32 WkUpid;     /* a process */
typedef guint32 WkGroupId;  /* its place in WkTrace.groups, where 0 is no group */
typedef guint32 WkCallsiteId;

/* No row, track, event, thread or process. */
#define WK_NONE G_MAXUINT32

/* Every CPU's idle task, tid 0. It belongs to process 0 and has no states. */
#define WK_UTID_IDLE ((WkUtid) 0)
#define WK_UPID_IDLE ((WkUpid) 0)

/* ---- Rows ---- */

typedef enum
{
  WK_ROW_SCHED,   /* a task, perhaps the idle one, on a CPU */
  WK_ROW_STATE,   /* a thread in one state */
  WK_ROW_SLICE,   /* a section; an instant starts where it ends */
  WK_ROW_COUNTER, /* a value, which holds until the next row or the end of the trace */
  WK_ROW_LOAD,    /* how many threads of a process run; there is no row while none does */
  WK_ROW_FRAME,
  WK_ROW_WAKE, /* an instant at which a thread tried to wake another */
  WK_ROW_LOG,  /* an instant: a line of the log, written by its event's thread */
} WkRowKind;

typedef enum
{
  /* Its end is not in the trace, so it has no duration. It is drawn up to the row's end. */
  WK_ROW_UNFINISHED = 1 << 0,
  /* With UNFINISHED: a later event shows that it was over by the row's end. */
  WK_ROW_CUT = 1 << 1,
  WK_ROW_IO_KNOWN = 1 << 2,   /* state: a blocked reason was recorded */
  WK_ROW_IO_WAIT = 1 << 3,    /* state */
  WK_ROW_IRQ_KNOWN = 1 << 4,  /* state, wake: the trace tells interrupt context from task context */
  WK_ROW_IRQ = 1 << 5,        /* state, wake: from an interrupt, so the waker is a bystander */
  WK_ROW_REAL = 1 << 6,       /* counter: the value is .real, not .integer */
  WK_ROW_LATE = 1 << 7,       /* frame */
  WK_ROW_DRAWN = 1 << 8,      /* frame: it queued a buffer */
  WK_ROW_WOKEN = 1 << 9,      /* state: runnable after a wakeup, so .waker is set */
  WK_ROW_TONE_MASK = 7 << 10, /* slice, log: see wk_row_tone () */
} WkRowFlags;

/* A verdict that colours a row in place of its name, from the least to the most alarming. */
typedef enum
{
  WK_TONE_NONE,
  WK_TONE_QUIET,
  WK_TONE_GOOD,
  WK_TONE_FAIR,
  WK_TONE_NOTICE,
  WK_TONE_WARNING,
  WK_TONE_BAD,
  WK_N_TONES
} WkTone;

#define WK_ROW_TONE_SHIFT 10

/* The kernel's task state, as bits that do not depend on its version. No bit at all is R. */
typedef enum
{
  WK_STATE_RUNNABLE = 0,
  WK_STATE_SLEEPING = 1 << 0,        /* S */
  WK_STATE_UNINTERRUPTIBLE = 1 << 1, /* D */
  WK_STATE_STOPPED = 1 << 2,         /* T */
  WK_STATE_TRACED = 1 << 3,          /* t */
  WK_STATE_EXIT_DEAD = 1 << 4,       /* X */
  WK_STATE_ZOMBIE = 1 << 5,          /* Z */
  WK_STATE_TASK_DEAD = 1 << 6,       /* x */
  WK_STATE_WAKEKILL = 1 << 7,        /* K */
  WK_STATE_WAKING = 1 << 8,          /* W */
  WK_STATE_PARKED = 1 << 9,          /* P */
  WK_STATE_NO_LOAD = 1 << 10,        /* N */
  WK_STATE_IDLE = 1 << 11,           /* I */
  WK_STATE_PREEMPTED = 1 << 12,      /* R+ */
  WK_STATE_RUNNING = 1 << 13,
} WkState;

typedef struct
{
  WkEventId event; /* the raw event that began it (for a woken state, the waker's), or WK_NONE */
  guint16 flags;   /* WkRowFlags */
  union
  {
    guint16 state;    /* WkState. sched: the one it left the CPU in, unless unfinished */
    guint16 depth;    /* slice: how many ancestors it has */
    guint16 priority; /* log: a WkLogPriority, or any other number */
  };
  union
  {
    struct
    {
      WkUtid utid;
      gint32 priority;
    } sched;
    struct
    {
      union
      {
        WkUtid waker;                /* with WK_ROW_WOKEN */
        WkStringId blocked_function; /* with WK_ROW_IO_KNOWN */
      };
      gint32 cpu; /* running: where it ran; woken: the CPU it was sent to; else -1 */
    } thread;
    struct
    {
      WkStringId name;
      WkRow parent; /* or WK_NONE */
    } slice;
    struct
    {
      WkStringId tag;
      WkStringId message;
    } log;
    union
    {
      gint64 integer;
      double real;
    } counter;
    guint32 load;
    guint32 frame; /* its place in WkTrace.frames */
    /* If the attempt made it runnable, one of its next states has this row's .event. */
    WkUtid wakee;
  };
} WkRowData;

static inline WkTone
wk_row_tone (const WkRowData *data)
{
  return (data->flags & WK_ROW_TONE_MASK) >> WK_ROW_TONE_SHIFT;
}

typedef enum
{
  WK_LOG_VERBOSE = 2,
  WK_LOG_DEBUG,
  WK_LOG_INFO,
  WK_LOG_WARNING,
  WK_LOG_ERROR,
  WK_LOG_FATAL,
} WkLogPriority;

/* ---- Tracks ---- */

typedef enum
{
  WK_SCOPE_CPU,
  WK_SCOPE_THREAD,
  WK_SCOPE_PROCESS,
  WK_SCOPE_GLOBAL,
} WkScope;

/* Within a scope, in the order in which they are shown. */
typedef enum
{
  /* At most one for each CPU. */
  WK_TRACK_CPU_SCHED,
  WK_TRACK_CPU_FREQUENCY, /* kHz */
  WK_TRACK_CPU_MIN_LIMIT, /* kHz; as reported, for one CPU of a cluster */
  WK_TRACK_CPU_MAX_LIMIT,
  WK_TRACK_CPU_IDLE,   /* -1 is awake, 0 the shallowest idle state */
  WK_TRACK_CPU_ONLINE, /* 0 or 1 */
  WK_TRACK_CPU_IRQ,
  WK_TRACK_CPU_SOFTIRQ,
  WK_TRACK_CPU_IPI,
  WK_TRACK_CPU_FUNCTIONS, /* function_graph calls of the idle task or of an unknown one */

  /* At most one for each thread. */
  WK_TRACK_THREAD_STATE,
  WK_TRACK_THREAD_SLICES,
  WK_TRACK_THREAD_BINDER,
  WK_TRACK_THREAD_BINDER_LOCK, /* kernels before 4.14 */
  WK_TRACK_THREAD_WORKQUEUE,
  WK_TRACK_THREAD_SYSCALLS,
  WK_TRACK_THREAD_FUNCTIONS,
  WK_TRACK_THREAD_SAMPLED, /* runs of samples that share a frame; no calls, and not in `slice` */
  WK_TRACK_THREAD_WAKES,   /* not shown */

  WK_TRACK_PROCESS_LOAD,
  WK_TRACK_PROCESS_FRAMES,
  /* From here on, any number, told apart by name. */
  WK_TRACK_PROCESS_EXPECTED_FRAMES, /* slices, each with a WkTimelineFrame */
  WK_TRACK_PROCESS_ACTUAL_FRAMES,
  WK_TRACK_PROCESS_ASYNC,  /* atrace's */
  WK_TRACK_PROCESS_SLICES, /* a program's own trace events */
  WK_TRACK_PROCESS_HEAP,   /* an instant for each dump */
  WK_TRACK_PROCESS_COUNTER,
  WK_TRACK_PROCESS_EVENT_COUNTER,
  WK_TRACK_PROCESS_MEMORY, /* bytes */

  WK_TRACK_LOG, /* at most one */
  WK_TRACK_BLOCK_IO,
  WK_TRACK_GLOBAL_SLICES,
  WK_TRACK_BUFFER_PHASES,
  WK_TRACK_LAYERS,     /* an instant for each list of SurfaceFlinger's layers */
  WK_TRACK_CLOCK_RATE, /* Hz */
  WK_TRACK_CLOCK_STATE,
  WK_TRACK_TEMPERATURE, /* thousandths of a degree Celsius */
  WK_TRACK_COOLING,
  WK_TRACK_GLOBAL_MEMORY, /* bytes */
  WK_TRACK_MEMINFO,
  WK_TRACK_VMSTAT,
  WK_TRACK_CPU_TIMES,
  WK_TRACK_SYSTEM_COUNTER,
  WK_TRACK_BATTERY,
  WK_TRACK_POWER_RAIL,
  WK_TRACK_POWER_COUNTER,
  WK_TRACK_GPU_COUNTER,
  WK_TRACK_GLOBAL_COUNTER,
  /* Derived from a cumulative counter. It has no row where that fell, or after its last sample. */
  WK_TRACK_RATE,

  WK_N_TRACK_TYPES
} WkTrackType;

#define WK_N_CPU_TRACKS WK_TRACK_THREAD_STATE
#define WK_N_THREAD_TRACKS (WK_TRACK_PROCESS_LOAD - WK_TRACK_THREAD_STATE)

static inline gboolean
wk_track_is_timeline (guint32 type)
{
  return type == WK_TRACK_PROCESS_EXPECTED_FRAMES || type == WK_TRACK_PROCESS_ACTUAL_FRAMES;
}

typedef struct
{
  guint32 type;     /* WkTrackType */
  guint32 owner;    /* by the type's scope: a CPU's number, a utid, a upid or 0 */
  WkStringId name;  /* empty where the type and owner say it all */
  WkStringId unit;  /* or 0 for its type's; see wk_track_unit () */
  WkGroupId group;  /* or 0 */
  WkTrackId source; /* of a WK_TRACK_RATE, its counter; of sampled spans, their profile */
  guint32 first_lane;
  guint32 n_lanes; /* at least 1. Slices and frames may have more, from the top down */
} WkTrack;

/* Named tracks of one process, or global ones, that belong together. */
typedef struct
{
  WkStringId name;
  WkGroupId parent; /* a smaller id, or 0 */
} WkTrackGroup;

/* Rows [first, end). Lanes are in row order and tile the row table. None is empty. */
typedef struct
{
  WkRow first;
  WkRow end;
  WkTrackId track;
  /* Its place in the track. A slice's children are in the next lane. Slices that partly overlap
   * others start a further stack of lanes, so a level is not a depth. */
  guint32 level;
} WkLane;

/* ---- Who and where ---- */

/* A tid or pid that a trace gives as text. It is also the name, and the number is never shown. */
static inline gint64
wk_text_id (WkStringId text)
{
  return G_MININT64 + text;
}

static inline gboolean
wk_id_is_text (gint64 id)
{
  return id <= wk_text_id (G_MAXUINT32);
}

/* Returns 0 for an id that is a number. */
static inline WkStringId
wk_id_text (gint64 id)
{
  return wk_id_is_text (id) ? (WkStringId) (id - G_MININT64) : 0;
}

typedef struct
{
  WkTrackId tracks[WK_N_CPU_TRACKS]; /* by WkTrackType, or WK_NONE */
  guint32 present;                   /* whether the trace mentions this CPU at all */
  gint32 cluster;                    /* ranked from 0 by highest frequency; -1 if not known */
  gint64 max_frequency;              /* the highest seen or allowed in its cluster, in kHz */
} WkCpu;

typedef struct
{
  gint64 tid;
  WkTime start;    /* when it was made, or -1 if before the trace */
  WkTime end;      /* when it exited, or -1 */
  WkTime cpu_time; /* over the whole trace */
  WkStringId name;
  WkUpid upid;                          /* or WK_NONE if the trace never says */
  WkTrackId tracks[WK_N_THREAD_TRACKS]; /* see wk_trace_thread_track () */
  guint32 is_kernel;                    /* known to be a kernel thread */
  gint32 sort_index; /* as the trace asks; lower comes first, and 0 is the default */
} WkThread;

/* Places in WkProcess.timeline. */
enum
{
  WK_EXPECTED,
  WK_ACTUAL
};

typedef struct
{
  gint64 pid;
  WkTime cpu_time;
  WkStringId name;
  WkUtid main_thread;    /* or WK_NONE */
  WkTrackId load;        /* its WK_TRACK_PROCESS_LOAD, or WK_NONE */
  WkTrackId frames;      /* its WK_TRACK_PROCESS_FRAMES, or WK_NONE */
  WkTrackId timeline[2]; /* its expected and its actual frames, or WK_NONE */
  guint32 app_rank;      /* 1 for the app to open on; 0 if it is no app */
  guint32 is_kernel;
  gint32 sort_index;
  WkStringId labels; /* what tells it from others of its name, such as a tab's title; or 0 */
} WkProcess;

/* ---- Raw events, arrows, frames ---- */

#define WK_NO_CPU G_MAXUINT16

typedef struct
{
  WkUtid utid;  /* the task that was running, or WK_NONE if the trace does not say */
  guint16 type; /* its place in WkTrace.event_types */
  guint16 cpu;  /* or WK_NO_CPU */
} WkEvent;

typedef struct
{
  WkStringId name;
  guint32 count;
  guint32 is_kernel; /* an ftrace event, not a packet or a program's own trace event */
} WkEventType;

/* What a slice from a program's own trace events has beyond its row. */
typedef struct
{
  WkEventId event;     /* the one that began it */
  WkEventId end_event; /* whose arguments are the slice's too; or WK_NONE */
  WkTime thread_dur;   /* or -1. Of an unfinished method, up to its thread's last event */
  WkStringId category; /* or 0 */
  guint32 more_calls;  /* a Matrix row sums this many further calls; see wk_row_calls () */
} WkSliceExtra;

/* An arrow between two slices, such as from a binder call to the slice that serves it. */
typedef struct
{
  WkRow from;
  WkRow to;
} WkFlow;

typedef struct
{
  WkTime start;
  WkTime end;
  WkTime budget;
  WkTime start_delay; /* from its vsync to its start, or -1 if not known */
  gint64 vsync_id;    /* or -1 */
  WkUpid upid;
  WkRow ui_slice;     /* its doFrame, or the queueBuffer or the actual frame that stands for it */
  WkRow render_slice; /* its last DrawFrame, or WK_NONE */
  guint32 flags;      /* WK_ROW_LATE, WK_ROW_DRAWN, WK_ROW_UNFINISHED */

  /* From the frame timeline. Without .actual, the frame is an estimate. */
  WkRow actual;   /* or WK_NONE */
  WkRow display;  /* the display's actual frame if that alone made it late, else WK_NONE */
  WkTime app_end; /* with .actual: when the app and the GPU were done, which may be before .end */
} WkFrame;

typedef enum
{
  WK_STARTUP_UNKNOWN,
  WK_STARTUP_COLD,
  WK_STARTUP_WARM,
  WK_STARTUP_HOT,
} WkStartupType;

typedef enum
{
  WK_STARTUP_BIND,   /* bindApplication */
  WK_STARTUP_CREATE, /* activityStart */
  WK_STARTUP_RESUME, /* activityResume */
  WK_N_STARTUP_STEPS
} WkStartupStep;

/* Any of its rows, and its process, may be WK_NONE. */
typedef struct
{
  WkRange range;
  WkStringId text; /* which ends in the package's name; see wk_startup_package () */
  guint32 package_at;
  guint32 type; /* WkStartupType */
  WkUpid upid;
  WkRow launch;                    /* system_server's slice */
  WkRow steps[WK_N_STARTUP_STEPS]; /* on the app's main thread */
  WkRow frame;                     /* its first */
} WkStartup;

/* Why a frame missed its time, as the bits of SurfaceFlinger's frame timeline. */
typedef enum
{
  WK_JANK_NONE = 1 << 0,
  WK_JANK_SF_SCHEDULING = 1 << 1,
  WK_JANK_PREDICTION_ERROR = 1 << 2,
  WK_JANK_DISPLAY_HAL = 1 << 3,
  WK_JANK_SF_CPU_DEADLINE = 1 << 4,
  WK_JANK_SF_GPU_DEADLINE = 1 << 5,
  WK_JANK_APP_DEADLINE = 1 << 6,
  WK_JANK_BUFFER_STUFFING = 1 << 7,
  WK_JANK_UNKNOWN = 1 << 8,
  WK_JANK_SF_STUFFING = 1 << 9,
  WK_JANK_DROPPED = 1 << 10,
  WK_JANK_NON_ANIMATING = 1 << 11,
  WK_JANK_APP_RESYNCED_JITTER = 1 << 12,
  WK_JANK_DISPLAY_OFF = 1 << 13,
  WK_JANK_MODE_CHANGE = 1 << 14,
  WK_JANK_POWER_MODE_CHANGE = 1 << 15,
} WkJank;

typedef enum
{
  WK_PRESENT_UNSPECIFIED,
  WK_PRESENT_ON_TIME,
  WK_PRESENT_LATE,
  WK_PRESENT_EARLY,
  WK_PRESENT_DROPPED,
  WK_PRESENT_UNKNOWN,
} WkPresent;

/* What the frame timeline says of an expected or an actual frame. */
typedef struct
{
  gint64 surface_token; /* -1 for SurfaceFlinger's own frame */
  gint64 display_token;
  WkStringId layer;
  guint32 jank : 24;      /* WkJank; this and the rest are 0 for an expected frame */
  guint32 present : 4;    /* WkPresent */
  guint32 prediction : 2; /* 1 valid, 2 expired, 3 unknown */
  guint32 finished_on_time : 1;
  guint32 gpu_composition : 1;
} WkFrameReport;

typedef struct
{
  WkEventId event; /* the one that began its slice */
  WkFrameReport report;
} WkTimelineFrame;

typedef enum
{
  WK_PROPERTY_FACT,   /* of the device or the recording */
  WK_PROPERTY_SOURCE, /* a data source, such as "linux.ftrace" */
} WkPropertyKind;

typedef struct
{
  guint32 kind;     /* WkPropertyKind */
  WkStringId name;  /* never translated */
  WkStringId value; /* a fact's */
  guint64 packets;  /* a source's */
} WkProperty;

/* A span in which one CPU's events were overwritten or lost. */
typedef struct
{
  WkRange range;
  guint64 lost; /* how many events, or 0 if not known */
  guint64 cpu;
} WkGap;

/* ---- Methods ---- */

/* A method that an ART trace or a Matrix report names by a number. */
typedef struct
{
  guint64 id;
  WkStringId name;      /* "package.Class.method", or the number where the name is not known */
  WkStringId signature; /* or 0 */
  WkStringId file;      /* or 0 */
  gint32 line;          /* 0 or less if not known */
} WkMethod;

/* One report of Matrix's trace-canary: whole call trees on one thread. Any string may be 0. */
typedef struct
{
  WkRange range; /* of its slices; each report starts where the one before ends */
  WkTime cost;   /* as reported, or else the range's length */
  gint64 time;   /* when it was made, in milliseconds since 1970; or 0 */
  guint64 line;  /* of the file, from 1 */
  WkEventId first_event;
  WkUtid utid;
  WkStringId kind; /* Matrix's word, such as "NORMAL", "ANR" or "STARTUP" */
  WkStringId scene;
  WkStringId key;    /* its stackKey as written, such as "82|" */
  WkStringId method; /* the name of the method that the key blames */
  WkStringId logged; /* logcat's timestamp, as written */
  WkStringId process;
} WkMatrixReport;

/* ---- Stacks ---- */

/* A function, reached by one path of callers. No two have the same parent, name and module. */
typedef struct
{
  WkStringId name;     /* in a Java heap, a class */
  WkStringId module;   /* the path of its binary, or 0 */
  WkCallsiteId parent; /* a smaller id, or WK_NONE */
} WkCallsite;

/* Each says what the fields of its samples mean. */
typedef enum
{
  WK_PROFILE_SAMPLES,     /* of a thread; .count is 1, and .weight the period in the event's unit */
  WK_PROFILE_STACKS,      /* of nobody and no real time; .weight is the file's */
  WK_PROFILE_NATIVE_HEAP, /* of a process; bytes and blocks since the last dump, negative if freed
                           */
  WK_PROFILE_JAVA_HEAP,   /* of a process; the bytes and objects that one dump has at a path */
} WkProfileKind;

/* The event of samples taken as a thread left the CPU. Their weights are the time until it ran. */
#define WK_OFF_CPU_EVENT "off-cpu"

/* A series of samples that can be added up. */
typedef struct
{
  guint32 kind;     /* WkProfileKind */
  WkStringId name;  /* its event or heap, such as "cpu-clock" or "libc.malloc"; or 0 */
  guint32 decimals; /* its weights are in units of 10 to the minus this */
  guint32 n_samples;
} WkProfile;

typedef struct
{
  WkTime time;
  gint64 weight;
  gint64 count;
  WkCallsiteId callsite; /* its innermost frame, or WK_NONE if it has no stack */
  guint32 owner;         /* by the profile's kind: a utid, a upid or WK_NONE */
  WkEventId event;
  guint16 profile; /* its place in WkTrace.profiles */
  guint16 cpu;     /* or WK_NO_CPU */
} WkSample;

/* The objects of one class that a dump of a Java heap reaches from its roots. */
typedef struct
{
  WkTime time;
  WkUpid upid;
  WkStringId name;
  gint64 count;
  gint64 size;
  gint64 retained; /* the bytes that only objects of the class keep alive, their own included */
} WkHeapClass;
