/* What an importer makes of one event: a fixed-size record that no longer depends on the format.
 * Its strings are ids in the load's pool. */

#pragma once

#include "wk-model.h"

#define WK_MOST_CPUS 4096

/* A tid or pid that the event does not give. */
#define WK_NO_ID (-1)

#define WK_KILLS_TRACK "mem.lmk"

typedef enum
{
  WK_RECORD_RAW, /* kept as a raw event only */

  WK_RECORD_SWITCH,
  WK_RECORD_WAKING, /* .task, as are the next seven */
  WK_RECORD_WAKEUP,
  WK_RECORD_WAKEUP_NEW,
  WK_RECORD_BLOCKED_REASON,
  WK_RECORD_NEW_TASK,
  WK_RECORD_RENAME,
  WK_RECORD_EXIT,
  WK_RECORD_FREE,

  WK_RECORD_BEGIN, /* .section */
  WK_RECORD_END,
  WK_RECORD_INSTANT,
  WK_RECORD_ASYNC_BEGIN, /* .async */
  WK_RECORD_ASYNC_END,
  WK_RECORD_ASYNC_INSTANT,

  WK_RECORD_COUNTER,
  WK_RECORD_LIMITS,
  WK_RECORD_HOTPLUG_STEP,
  WK_RECORD_RSS,
  WK_RECORD_WALL_CLOCK,

  WK_RECORD_WORK_BEGIN, /* .work: interrupts, workqueues, system calls, the binder lock */
  WK_RECORD_WORK_END,
  WK_RECORD_CALL_BEGIN, /* .call: function_graph */
  WK_RECORD_CALL_END,
  WK_RECORD_CALL,
  WK_RECORD_BINDER_SEND, /* .binder */
  WK_RECORD_BINDER_RECEIVE,
  WK_RECORD_BINDER_FAILURE,

  /* .span: a program's own slices. Unlike markers, they may partly overlap. */
  WK_RECORD_SPAN_BEGIN,
  WK_RECORD_SPAN_END,
  WK_RECORD_SPAN,         /* with its duration; 0 for an instant */
  WK_RECORD_FLOW,         /* .flow */
  WK_RECORD_FRAME_REPORT, /* .frame; of the slice that the same event begins */
  WK_RECORD_LOG,          /* .log */

  /* .method: calls that nest strictly, in a trace that has no other slices. An exit that is no
   * event of the file has WK_RECORD_SAME_EVENT, whatever its time. */
  WK_RECORD_METHOD_ENTER,
  WK_RECORD_METHOD_EXIT,
  WK_RECORD_METHOD_CUT, /* the thread's clock stops here, and so do its open calls */

  /* Of the record's thread or, in a heap, its process. */
  WK_RECORD_SAMPLE,     /* .sample */
  WK_RECORD_HEAP_CLASS, /* .heap_class */
  WK_RECORD_OFF_CPU,    /* a profiler says that the thread left its CPU */

  /* No event: this CPU lost events between its previous one and this time. */
  WK_RECORD_LOST,

  WK_N_RECORD_KINDS
} WkRecordKind;

typedef enum
{
  WK_RECORD_CONTEXT_KNOWN = 1 << 0,
  WK_RECORD_IN_INTERRUPT = 1 << 1,
  WK_RECORD_COMM_IS_CUT = 1 << 2, /* .comm names a thread only if nothing else does */
  WK_RECORD_REAL = 1 << 3,        /* a counter's value is .real */
  /* No kernel event. Its .comm is no thread's name, but the category of its span. */
  WK_RECORD_USER = 1 << 4,
  /* A further meaning of the record before it, which has the same time; no event of its own. */
  WK_RECORD_SAME_EVENT = 1 << 5,
  /* A span has .cookie, not .duration. One whose cookie is open nests in that slice, on that
   * slice's track; others get parallel lanes. An end needs only the cookie, so cookies are unique
   * across the trace. On WK_TRACK_THREAD_SLICES, it keeps a span apart from the thread's others. */
  WK_RECORD_COOKIE = 1 << 6,
  /* Its task, and a switch's previous one, is that which its CPU last switched to; its .tid is
   * WK_NO_ID. Until that is known, it is only a raw event. */
  WK_RECORD_TASK_IMPLIED = 1 << 7,
} WkRecordFlags;

typedef enum
{
  WK_FLOW_START,
  WK_FLOW_STEP,   /* an arrow from the id's last slice, if it has one; the next leaves from here */
  WK_FLOW_END,    /* the same, but the id is free again */
  WK_FLOW_BRANCH, /* the same, but the next leaves from where this one did */
} WkFlowRole;

/* Which slice a flow's record means. */
typedef enum
{
  WK_FLOW_ENCLOSING, /* the innermost of its thread at its time */
  WK_FLOW_NEXT,      /* its thread's first from its time on; for WK_FLOW_END only */
  WK_FLOW_ATTACHED,  /* the one that the same event began or ended */
} WkFlowBinding;

/* What a begin says of the slices that are open on its track. Those that it shows to be over have
 * lost their ends, and are cut. */
typedef enum
{
  WK_OVERLAP_NEVER,      /* all are over */
  WK_OVERLAP_FOLLOWS,    /* the same, but it is the end of the one whose key is one less */
  WK_OVERLAP_OTHER_KEYS, /* one with the same key is over */
  WK_OVERLAP_ANY,
} WkOverlap;

typedef struct
{
  WkTime time; /* first, as a WkSorter's key */
  guint64 place;
  gint32 tid; /* the task that was running, perhaps as wk_builder_declare_thread () names it */
  gint32 pid;
  WkStringId comm; /* or 0 */
  WkStringId event;
  guint16 cpu;  /* below WK_MOST_CPUS, or WK_NO_CPU */
  guint8 kind;  /* WkRecordKind */
  guint8 flags; /* WkRecordFlags */
  /* For .async, .counter, .work and .span, a WkTrackType. For .counter and .span it may also be
   * from wk_builder_declare_track (), which then tells the owner and the name. */
  guint32 track;
  union
  {
    struct
    {
      gint32 prev_tid;
      gint32 next_tid;
      WkStringId prev_comm;
      WkStringId next_comm;
      gint32 next_priority;
      guint32 prev_state; /* WkState */
    } sched;
    struct
    {
      gint32 tid;
      WkStringId name; /* its comm; for a blocked reason, the function */
      gint32 target_cpu;
      gboolean io_wait;
      gboolean is_thread; /* a new task that joins its creator's process */
    } task;
    struct
    {
      gint32 pid;      /* as the marker claims; 0 if it does not */
      WkStringId name; /* of a begin or an instant */
      WkStringId key;  /* the name up to its first pipe; 0 in an end that names nothing */
      WkStringId kill; /* if it reports a low-memory kill, its instant on WK_KILLS_TRACK */
    } section;
    struct
    {
      gint32 pid; /* on a track of process scope */
      WkStringId track_name;
      WkStringId name;
      gboolean nests; /* else a begin on a cookie that is open is ignored */
      gint64 cookie;
    } async;
    struct
    {
      gint32 owner; /* by the track's scope: a CPU or a pid */
      WkStringId name;
      union
      {
        gint64 integer;
        double real;
      };
    } counter;
    struct
    {
      gint32 cpu;
      gint64 min;
      gint64 max;
    } limits;
    struct
    {
      gint32 cpu;
      gint32 state;
      gint32 step;
    } hotplug;
    struct
    {
      WkStringId name;
      gboolean is_own; /* the memory is the running task's */
      gint64 memory_id;
      gint64 bytes;
    } rss;
    struct
    {
      WkStringId name;
      guint32 key; /* an end closes the begin with its key */
      WkOverlap overlap;
    } work;
    struct
    {
      WkStringId name;
      guint32 depth;
      WkTime duration; /* or -1 */
    } call;
    struct
    {
      gint64 id;
      gboolean is_reply;
      gboolean is_one_way;
    } binder;
    /* On WK_TRACK_THREAD_SLICES it is the record's thread's. On a type of process or global scope,
     * the track is named like the slice, but for the frame timeline's, which have no name. */
    struct
    {
      WkStringId name; /* an end with one closes the innermost slice of that name */
      gint32 pid;      /* on a track of process scope */
      union
      {
        WkTime duration; /* not negative */
        gint64 cookie;
      };
      WkTime thread_time; /* the thread's clock; of a whole span, its duration by that; or -1 */
    } span;
    struct
    {
      gint64 id;
      WkFlowRole role;
      WkFlowBinding binding;
    } flow;
    struct
    {
      WkStringId name; /* an exit with one closes the innermost call of that name */
      guint32 more_calls;
      WkTime thread_time; /* the thread's clock, or -1 */
    } method;
    WkFrameReport frame;
    struct
    {
      WkStringId tag;
      WkStringId message;
      guint32 priority;
    } log;
    struct
    {
      WkCallsiteId callsite;
      guint32 profile;
      gint64 weight;
      gint64 count;
    } sample;
    struct
    {
      WkStringId name;
      guint32 count;
      gint64 size;
      gint64 retained;
    } heap_class;
    WkTime wall_time;
    guint64 lost;
  };
} WkRecord;

G_STATIC_ASSERT (sizeof (WkRecord) == 64);

/* For one who fills a batch that another core read last. A store that waits for that core's copy
 * holds up all later ones, so the room of a later record is claimed early. */
static inline void
wk_record_claim_ahead (const WkRecord *record)
{
  const gsize ahead = 16;

  __builtin_prefetch (record + ahead, 1);
}
