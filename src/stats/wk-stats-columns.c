/* The columns of every table, and the value of each cell. */

#include <glib/gi18n.h>
#include <math.h>

#include "wk-binder-calls.h"
#include "wk-locks.h"
#include "wk-stats-private.h"
#include "wk-trace-cells.h"

#define GROUP (wk_stats_group (stats, item))
#define ROW (&stats->trace->data[item])

/* ---- Who and where: for groups and instances alike ---- */

static const WkTrack *
counter_track (const WkStats *stats, guint32 item)
{
  return &stats->trace->tracks[GROUP->key.id];
}

static guint32
owner_in (const WkTrack *track, WkScope scope)
{
  return wk_track_info (track->type)->scope == scope ? track->owner : WK_NONE;
}

static WkUtid
utid_of (const WkStats *stats, guint32 item)
{
  if (stats->of_instances)
    return wk_row_thread (stats->trace, item);
  return stats->kind == WK_STATS_THREAD ? GROUP->key.id : GROUP->key.owner;
}

static WkUpid
upid_of (const WkStats *stats, guint32 item)
{
  WkUtid utid;

  if (!stats->of_instances && (stats->kind == WK_STATS_PROCESS || stats->kind == WK_STATS_FRAME))
    return GROUP->key.id < stats->trace->n_processes ? GROUP->key.id : WK_NONE;
  if (!stats->of_instances && stats->kind == WK_STATS_COUNTER)
    return owner_in (counter_track (stats, item), WK_SCOPE_PROCESS);
  if (!stats->of_instances && stats->waits != NULL)
    return GROUP->wait.upid;
  utid = utid_of (stats, item);
  return utid != WK_NONE ? stats->trace->threads[utid].upid
                         : owner_in (wk_row_track (stats->trace, item), WK_SCOPE_PROCESS);
}

static WkCell
get_utid (const WkStats *stats, guint32 item)
{
  return wk_id_cell (utid_of (stats, item));
}

static WkCell
get_tid (const WkStats *stats, guint32 item)
{
  return wk_tid_cell (stats->trace, utid_of (stats, item));
}

static WkCell
get_thread (const WkStats *stats, guint32 item)
{
  WkUtid utid = utid_of (stats, item);

  return wk_string_cell (stats->trace, utid != WK_NONE ? stats->trace->threads[utid].name : 0);
}

static WkCell
get_upid (const WkStats *stats, guint32 item)
{
  return wk_id_cell (upid_of (stats, item));
}

static WkCell
get_pid (const WkStats *stats, guint32 item)
{
  return wk_pid_cell (stats->trace, upid_of (stats, item));
}

static WkCell
get_process (const WkStats *stats, guint32 item)
{
  WkUpid upid = upid_of (stats, item);

  return wk_string_cell (stats->trace, upid != WK_NONE ? stats->trace->processes[upid].name : 0);
}

static WkCell
get_process_title (const WkStats *stats, guint32 item)
{
  return upid_of (stats, item) != WK_NONE ? get_process (stats, item)
                                          : WK_TEXT_CELL (_("Threads of unknown processes"));
}

static WkCell
get_cpu (const WkStats *stats, guint32 item)
{
  if (!stats->of_instances)
    return wk_id_cell (stats->kind == WK_STATS_CPU
                           ? GROUP->key.id
                           : owner_in (counter_track (stats, item), WK_SCOPE_CPU));
  if (stats->kind == WK_STATS_STATE || stats->kind == WK_STATS_THREAD_STATE)
    return wk_natural_cell (ROW->thread.cpu);
  return wk_id_cell (owner_in (wk_row_track (stats->trace, item), WK_SCOPE_CPU));
}

static WkCell
get_cluster (const WkStats *stats, guint32 item)
{
  return wk_natural_cell (stats->trace->cpus[GROUP->key.id].cluster);
}

static WkCell
get_cluster_title (const WkStats *stats, guint32 item)
{
  return wk_optional_text_cell (wk_cpu_cluster_title (stats->trace, GROUP->key.id));
}

/* ---- Sums ---- */

static WkCell
sum_cell (WkSum sum)
{
  return sum <= G_MAXINT64 ? WK_DURATION_CELL ((WkTime) sum) : WK_REAL_CELL ((double) sum);
}

static WkCell
share_cell (WkSum part, WkSum whole)
{
  return whole > 0 ? WK_SHARE_CELL ((double) part / (double) whole) : WK_NULL_CELL;
}

/* A group of unfinished rows only has no such figure. */
static WkCell
if_counted (const WkGroup *group, WkSum duration)
{
  return group->count > 0 ? sum_cell (duration) : WK_NULL_CELL;
}

static WkSum
span_of_region (const WkStats *stats)
{
  return wk_range_overlap (stats->trace->summary->bounds, stats->range.start, stats->range.end);
}

static WkSum
mean_of (const WkGroup *group)
{
  return (group->total + group->count / 2) / MAX (group->count, 1);
}

static const char *
state_title_of (const WkGroup *group)
{
  return wk_state_title (group->key.id & ~WK_KEY_IO_WAIT, (group->key.id & WK_KEY_IO_WAIT) != 0);
}

/* ---- Frames, locks and binder ---- */

static WkCell
get_rate (const WkStats *stats, guint32 item)
{
  const WkSum span = span_of_region (stats);

  return span > 0 ? WK_REAL_CELL ((double) GROUP->count * WK_SEC / (double) span) : WK_NULL_CELL;
}

static WkCell
get_rounded_rate (const WkStats *stats, guint32 item)
{
  const double tenths = 10;
  const WkCell rate = get_rate (stats, item);

  return rate.type == WK_CELL_REAL ? WK_REAL_CELL (round (rate.real * tenths) / tenths) : rate;
}

/* Calls whose server is not in the trace have no parts. */
static WkCell
part_cell (const WkGroup *group, guint part)
{
  if (group->wait.upid == WK_NONE || (group->wait.is_one_way && part > 0))
    return WK_NULL_CELL;
  return if_counted (group, group->wait.parts[part]);
}

static WkCell
yes_cell (gboolean yes)
{
  return yes ? WK_TEXT_CELL (_("Yes")) : WK_NULL_CELL;
}

/* The lock's owner, or the call's server. */
static WkUtid
other_thread (const WkStats *stats, WkRow row)
{
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (stats->trace, row);
  WkBinderCall call;

  if (wk_binder_call_of (stats->trace, row, &call) && call.served != WK_NONE)
    return wk_row_thread (stats->trace, call.served);
  return wait != NULL ? wait->owner : WK_NONE;
}

static WkCell
get_other_thread (const WkStats *stats, guint32 item)
{
  const WkUtid utid = other_thread (stats, item);

  return wk_string_cell (stats->trace, utid != WK_NONE ? stats->trace->threads[utid].name : 0);
}

#define CELL(name, value)                                                                          \
  static WkCell name (const WkStats *stats, guint32 item) { return (value); }

/* clang-format off */
CELL (get_count, WK_INTEGER_CELL (GROUP->count))
CELL (get_total, sum_cell (GROUP->total))
CELL (get_mean, if_counted (GROUP, mean_of (GROUP)))

CELL (get_share, share_cell (GROUP->total, GROUP->span.whole))
CELL (get_utilization, share_cell (GROUP->total, span_of_region (stats)))
CELL (get_longest_span, if_counted (GROUP, GROUP->span.longest))
CELL (get_unfinished_time, WK_DURATION_CELL (GROUP->span.unfinished))
CELL (get_state, WK_TEXT_CELL (GROUP->span.code.text))
CELL (get_state_title, WK_TEXT_CELL (state_title_of (GROUP)))
CELL (get_io_wait, WK_INTEGER_CELL ((GROUP->key.id & WK_KEY_IO_WAIT) != 0))

CELL (get_slice_name, WK_TEXT_CELL (wk_trace_string (stats->trace, GROUP->key.id)))
CELL (get_slice_total, if_counted (GROUP, GROUP->total))
CELL (get_self, if_counted (GROUP, GROUP->slice.self))
CELL (get_median, if_counted (GROUP, GROUP->slice.median))
CELL (get_p95, if_counted (GROUP, GROUP->slice.p95))
CELL (get_longest_slice, if_counted (GROUP, GROUP->slice.longest))
CELL (get_n_clipped, WK_INTEGER_CELL (GROUP->slice.n_clipped))
CELL (get_n_unfinished, WK_INTEGER_CELL (GROUP->n_unfinished))

CELL (get_counter_name, wk_string_cell (stats->trace, counter_track (stats, item)->name))
CELL (get_counter_type, WK_TEXT_CELL (wk_track_info (counter_track (stats, item)->type)->id))
CELL (get_counter_title, WK_TEXT_CELL (GROUP->counter.name))
CELL (get_counter_owner, WK_TEXT_CELL (GROUP->counter.owner))
CELL (get_unit, wk_optional_text_cell (wk_track_unit (stats->trace, counter_track (stats, item) - stats->trace->tracks)))
CELL (get_lowest, wk_value_cell (&stats->trace->data[GROUP->counter.lowest]))
CELL (get_highest, wk_value_cell (&stats->trace->data[GROUP->counter.highest]))
CELL (get_weighted_mean, GROUP->counter.mean)

CELL (get_n_late, WK_INTEGER_CELL (GROUP->frame.n_late))
CELL (get_late_share, share_cell (GROUP->frame.n_late, GROUP->count))
CELL (get_frame_median, if_counted (GROUP, GROUP->frame.median))
CELL (get_frame_p95, if_counted (GROUP, GROUP->frame.p95))
CELL (get_frame_p99, if_counted (GROUP, GROUP->frame.p99))
CELL (get_longest_frame, if_counted (GROUP, GROUP->frame.longest))

CELL (get_wait_name, wk_optional_text_cell (GROUP->wait.name))
CELL (get_held_in, wk_optional_text_cell (GROUP->wait.held_in))
CELL (get_on_main, if_counted (GROUP, GROUP->wait.on_main))
CELL (get_longest_wait, if_counted (GROUP, GROUP->wait.longest))
CELL (get_one_way, WK_INTEGER_CELL (GROUP->wait.is_one_way))
CELL (get_one_way_title, yes_cell (GROUP->wait.is_one_way))
CELL (get_delivery, part_cell (GROUP, 0))
CELL (get_serving, part_cell (GROUP, 1))
CELL (get_returning, part_cell (GROUP, 2))
CELL (get_n_busy, WK_INTEGER_CELL (GROUP->wait.n_busy))

/* ---- Instances ---- */

CELL (get_start, WK_DURATION_CELL (wk_row_start (stats->trace, item) - stats->trace->summary->bounds.start))
CELL (get_duration, WK_DURATION_CELL (wk_row_duration (stats->trace, item)))
CELL (get_inside, ROW->flags & WK_ROW_UNFINISHED ? WK_NULL_CELL
                                                 : WK_DURATION_CELL (wk_stats_clip (stats, item)))
CELL (get_held, WK_DURATION_CELL (wk_stats_clip (stats, item)))
CELL (get_budget, WK_DURATION_CELL (stats->trace->frames[ROW->frame].budget))
CELL (get_late, yes_cell (ROW->flags & WK_ROW_LATE))
CELL (get_value, wk_value_cell (ROW))
CELL (get_priority, WK_INTEGER_CELL (ROW->sched.priority))
CELL (get_end_state, ROW->flags & WK_ROW_UNFINISHED ? WK_NULL_CELL
                                                    : WK_TEXT_CELL (wk_state_title (ROW->state, FALSE)))
CELL (get_blocked_in, wk_string_cell (stats->trace, ROW->flags & WK_ROW_IO_KNOWN ? ROW->thread.blocked_function : 0))

/* ---- The tables ---- */

#define TEXT(id, title, get) { { id, title, FALSE }, get }
#define NUMBER(id, title, get) { { id, title, TRUE }, get }

#define PROCESS_COLUMNS \
  TEXT ("process", N_("Process"), get_process), \
  NUMBER ("pid", N_("PID"), get_pid), \
  NUMBER ("upid", NULL, get_upid)

#define THREAD_COLUMNS \
  TEXT ("thread", N_("Thread"), get_thread), \
  NUMBER ("tid", N_("TID"), get_tid), \
  NUMBER ("utid", NULL, get_utid), \
  PROCESS_COLUMNS

#define CPU_TIME_COLUMNS \
  NUMBER ("cpu_time", N_("CPU Time (ms)"), get_total), \
  NUMBER ("share", N_("Share"), get_share), \
  NUMBER ("utilization", N_("Utilization"), get_utilization), \
  NUMBER ("count", N_("Count"), get_count), \
  NUMBER ("unfinished_time", N_("Unfinished (ms)"), get_unfinished_time)

#define STATE_COLUMNS \
  TEXT (NULL, N_("State"), get_state_title), \
  TEXT ("state", NULL, get_state), \
  NUMBER ("io_wait", NULL, get_io_wait), \
  NUMBER ("total", N_("Total (ms)"), get_total), \
  NUMBER ("share", N_("Share"), get_share), \
  NUMBER ("count", N_("Count"), get_count), \
  NUMBER ("mean", N_("Mean (ms)"), get_mean), \
  NUMBER ("max", N_("Max (ms)"), get_longest_span), \
  NUMBER ("unfinished_time", N_("Unfinished (ms)"), get_unfinished_time)

#define SPAN_COLUMNS \
  NUMBER ("start", N_("Start (ms)"), get_start), \
  NUMBER ("dur", N_("Duration (ms)"), get_duration), \
  NUMBER ("inside", N_("In Region (ms)"), get_inside), \
  THREAD_COLUMNS

#define INSTANCE_COLUMNS SPAN_COLUMNS, NUMBER ("cpu", N_("CPU"), get_cpu)

static const WkColumnSpec by_process[] = {
  TEXT (NULL, N_("Process"), get_process_title),
  TEXT ("process", NULL, get_process),
  NUMBER ("pid", N_("PID"), get_pid),
  NUMBER ("upid", NULL, get_upid),
  CPU_TIME_COLUMNS,
};
static const WkColumnSpec by_thread[] = { THREAD_COLUMNS, CPU_TIME_COLUMNS };
static const WkColumnSpec by_cpu[] = {
  NUMBER ("cpu", N_("CPU"), get_cpu),
  TEXT (NULL, N_("Cluster"), get_cluster_title),
  NUMBER ("cluster", NULL, get_cluster),
  CPU_TIME_COLUMNS,
};
static const WkColumnSpec by_state[] = { STATE_COLUMNS };
static const WkColumnSpec by_thread_state[] = { THREAD_COLUMNS, STATE_COLUMNS };
static const WkColumnSpec by_slice[] = {
  TEXT ("name", N_("Name"), get_slice_name),
  NUMBER ("count", N_("Count"), get_count),
  NUMBER ("total", N_("Total (ms)"), get_slice_total),
  NUMBER ("self", N_("Self (ms)"), get_self),
  NUMBER ("mean", N_("Mean (ms)"), get_mean),
  NUMBER ("median", N_("Median (ms)"), get_median),
  NUMBER ("p95", N_("P95 (ms)"), get_p95),
  NUMBER ("max", N_("Max (ms)"), get_longest_slice),
  NUMBER ("clipped", N_("Clipped"), get_n_clipped),
  NUMBER ("unfinished", N_("Unfinished"), get_n_unfinished),
};
static const WkColumnSpec by_counter[] = {
  TEXT (NULL, N_("Counter"), get_counter_title),
  TEXT (NULL, N_("Belongs To"), get_counter_owner),
  TEXT ("name", NULL, get_counter_name),
  TEXT ("type", NULL, get_counter_type),
  NUMBER ("cpu", NULL, get_cpu),
  TEXT ("process", NULL, get_process),
  NUMBER ("pid", NULL, get_pid),
  NUMBER ("upid", NULL, get_upid),
  NUMBER ("count", N_("Count"), get_count),
  NUMBER ("min", N_("Min"), get_lowest),
  NUMBER ("max", N_("Max"), get_highest),
  NUMBER ("mean", N_("Weighted Mean"), get_weighted_mean),
  TEXT ("unit", N_("Unit"), get_unit),
};
static const WkColumnSpec by_frame[] = {
  PROCESS_COLUMNS,
  NUMBER ("count", N_("Frames"), get_count),
  NUMBER (NULL, N_("Per Second"), get_rounded_rate),
  NUMBER ("rate", NULL, get_rate),
  NUMBER ("late", N_("Late"), get_n_late),
  NUMBER ("late_share", N_("Late Share"), get_late_share),
  NUMBER ("median", N_("Median (ms)"), get_frame_median),
  NUMBER ("p95", N_("P95 (ms)"), get_frame_p95),
  NUMBER ("p99", N_("P99 (ms)"), get_frame_p99),
  NUMBER ("max", N_("Max (ms)"), get_longest_frame),
  NUMBER ("unfinished", N_("Unfinished"), get_n_unfinished),
};
static const WkColumnSpec by_lock[] = {
  TEXT ("site", N_("Site"), get_wait_name),
  TEXT ("held_in", N_("Held In"), get_held_in),
  PROCESS_COLUMNS,
  NUMBER ("main_total", N_("Main Thread (ms)"), get_on_main),
  NUMBER ("total", N_("Total (ms)"), get_slice_total),
  NUMBER ("count", N_("Count"), get_count),
  NUMBER ("max", N_("Max (ms)"), get_longest_wait),
  NUMBER ("unfinished", N_("Unfinished"), get_n_unfinished),
};
static const WkColumnSpec by_binder[] = {
  TEXT ("process", N_("Server"), get_process),
  NUMBER ("pid", N_("PID"), get_pid),
  NUMBER ("upid", NULL, get_upid),
  TEXT ("method", N_("Method"), get_wait_name),
  TEXT (NULL, N_("One-way"), get_one_way_title),
  NUMBER ("one_way", NULL, get_one_way),
  NUMBER ("count", N_("Count"), get_count),
  NUMBER ("total", N_("Total (ms)"), get_slice_total),
  NUMBER ("delivery", N_("Delivery (ms)"), get_delivery),
  NUMBER ("server", N_("Server (ms)"), get_serving),
  NUMBER ("return", N_("Return (ms)"), get_returning),
  NUMBER ("max", N_("Max (ms)"), get_longest_wait),
  NUMBER ("all_busy", N_("All Threads Busy"), get_n_busy),
  NUMBER ("unfinished", N_("Unfinished"), get_n_unfinished),
};

static const WkColumnSpec tasks[] = {
  INSTANCE_COLUMNS,
  NUMBER ("priority", N_("Priority"), get_priority),
  TEXT (NULL, N_("End State"), get_end_state),
};
static const WkColumnSpec states[] = {
  INSTANCE_COLUMNS,
  TEXT ("blocked_function", N_("Blocked In"), get_blocked_in),
};
static const WkColumnSpec slices[] = { INSTANCE_COLUMNS };
static const WkColumnSpec frames[] = {
  NUMBER ("start", N_("Start (ms)"), get_start),
  NUMBER ("dur", N_("Duration (ms)"), get_duration),
  NUMBER ("budget", N_("Budget (ms)"), get_budget),
  TEXT (NULL, N_("Late"), get_late),
};
static const WkColumnSpec lock_waits[] = { SPAN_COLUMNS, TEXT ("owner", N_("Owner"), get_other_thread) };
static const WkColumnSpec calls[] = { SPAN_COLUMNS, TEXT ("served_by", N_("Server"), get_other_thread) };
static const WkColumnSpec values[] = {
  NUMBER ("start", N_("Start (ms)"), get_start),
  NUMBER ("inside", N_("In Region (ms)"), get_held),
  NUMBER ("value", N_("Value"), get_value),
};

typedef struct
{
  const WkColumnSpec *columns;
  guint n_columns;
  WkCellFunc order; /* or NULL to leave the rows as the scan found them */
  gboolean descending;
} Layout;

#define LAYOUT(columns, order, descending) { columns, G_N_ELEMENTS (columns), order, descending }

/* Of the sums, then of their instances. */
static const Layout layouts[WK_N_STATS_KINDS][2] = {
  [WK_STATS_PROCESS] =      { LAYOUT (by_process, get_total, TRUE),      LAYOUT (tasks, get_start, FALSE) },
  [WK_STATS_THREAD] =       { LAYOUT (by_thread, get_total, TRUE),       LAYOUT (tasks, get_start, FALSE) },
  [WK_STATS_CPU] =          { LAYOUT (by_cpu, get_cpu, FALSE),           LAYOUT (tasks, get_start, FALSE) },
  [WK_STATS_STATE] =        { LAYOUT (by_state, get_total, TRUE),        LAYOUT (states, get_start, FALSE) },
  [WK_STATS_THREAD_STATE] = { LAYOUT (by_thread_state, get_total, TRUE), LAYOUT (states, get_start, FALSE) },
  [WK_STATS_SLICE] =        { LAYOUT (by_slice, get_slice_total, TRUE),  LAYOUT (slices, get_start, FALSE) },
  [WK_STATS_COUNTER] =      { LAYOUT (by_counter, NULL, FALSE),          LAYOUT (values, get_start, FALSE) },
  [WK_STATS_FRAME] =        { LAYOUT (by_frame, get_n_late, TRUE),       LAYOUT (frames, get_start, FALSE) },
  [WK_STATS_LOCK] =         { LAYOUT (by_lock, get_on_main, TRUE),       LAYOUT (lock_waits, get_start, FALSE) },
  [WK_STATS_BINDER] =       { LAYOUT (by_binder, get_slice_total, TRUE), LAYOUT (calls, get_start, FALSE) },
};
/* clang-format on */

void
wk_stats_choose_columns (WkStats *stats)
{
  const Layout *layout = &layouts[stats->kind][stats->of_instances];

  stats->columns = layout->columns;
  stats->n_columns = layout->n_columns;
  stats->descending = layout->descending;
  stats->sort_column = WK_NONE;
  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].get == layout->order)
      stats->sort_column = i;
}

static char *
join_labels (const char *first, char *second)
{
  g_autofree char *owned = second;

  return g_strjoin (*owned != '\0' ? " · " : "", first, owned, NULL);
}

static char *
label_waits (const WkStats *stats, guint32 item)
{
  char *process = GROUP->wait.upid != WK_NONE ? wk_process_label (stats->trace, GROUP->wait.upid)
                                              : g_strdup (get_process_title (stats, item).text);

  return GROUP->wait.name != NULL ? join_labels (GROUP->wait.name, process) : process;
}

char *
wk_stats_label (const WkStats *stats, guint row)
{
  guint32 item = stats->items[row];

  switch (stats->kind)
    {
    case WK_STATS_LOCK:
    case WK_STATS_BINDER:
      return label_waits (stats, item);
    case WK_STATS_FRAME:
    case WK_STATS_PROCESS:
      return upid_of (stats, item) != WK_NONE ? wk_process_label (stats->trace, GROUP->key.id)
                                              : g_strdup (get_process_title (stats, item).text);
    case WK_STATS_THREAD:
      return wk_thread_label (stats->trace, GROUP->key.id);
    case WK_STATS_CPU:
      return wk_cpu_label (stats->trace, GROUP->key.id);
    case WK_STATS_STATE:
      return g_strdup (state_title_of (GROUP));
    case WK_STATS_THREAD_STATE:
      return join_labels (state_title_of (GROUP), wk_thread_label (stats->trace, GROUP->key.owner));
    case WK_STATS_SLICE:
      return g_strdup (get_slice_name (stats, item).text);
    default:
      return join_labels (GROUP->counter.name, g_strdup (GROUP->counter.owner));
    }
}
