#include "wk-order.h"

#include <string.h>

#include "wk-call-style.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

/* A thread without sections is idle if it ran for less than one part in this many. */
#define IDLE_PARTS 1000

/* While sorting, groups are numbered: these, then the processes by upid. */
enum
{
  GROUP_KERNEL = WK_N_GLOBALS,
  GROUP_STRANGERS,
  GROUP_FIRST_PROCESS,
};

enum
{
  MEMBER_EXPECTED_FRAMES,
  MEMBER_ACTUAL_FRAMES,
  MEMBER_FRAMES,
  MEMBER_HEAP,
  MEMBER_MAIN_THREAD,
  MEMBER_RENDER_THREAD,
  MEMBER_PROFILED_THREAD,
  MEMBER_THREAD_WITH_SECTIONS,
  MEMBER_TRACK, /* plus its type */
  MEMBER_GROUPED_TRACK = MEMBER_TRACK + WK_N_TRACK_TYPES,
  MEMBER_THREAD,
  MEMBER_MEMORY, /* every process has a screenful of these */
  MEMBER_IDLE_THREAD,
};

/* Apps rank by their app_rank, before all of these. */
#define RANK_SURFACE_FLINGER ((guint64) G_MAXUINT32 + 1)
#define RANK_SYSTEM_SERVER (RANK_SURFACE_FLINGER + 1)
#define RANK_REST (RANK_SYSTEM_SERVER + 1)

static WkGlobals
globals_of (WkTrackType type)
{
  static const struct
  {
    WkTrackType type;
    WkGlobals globals;
  } homes[] = {
    { WK_TRACK_LOG, WK_GLOBALS_LOG },
    { WK_TRACK_BUFFER_PHASES, WK_GLOBALS_DISPLAY },
    { WK_TRACK_LAYERS, WK_GLOBALS_DISPLAY },
    { WK_TRACK_GPU_COUNTER, WK_GLOBALS_GPU },
    { WK_TRACK_BATTERY, WK_GLOBALS_POWER },
    { WK_TRACK_POWER_RAIL, WK_GLOBALS_POWER },
    { WK_TRACK_POWER_COUNTER, WK_GLOBALS_POWER },
    { WK_TRACK_CPU_TIMES, WK_GLOBALS_SYSTEM },
    { WK_TRACK_SYSTEM_COUNTER, WK_GLOBALS_SYSTEM },
    { WK_TRACK_BLOCK_IO, WK_GLOBALS_BLOCK_IO },
    { WK_TRACK_CLOCK_RATE, WK_GLOBALS_CLOCKS },
    { WK_TRACK_CLOCK_STATE, WK_GLOBALS_CLOCKS },
    { WK_TRACK_TEMPERATURE, WK_GLOBALS_THERMAL },
    { WK_TRACK_COOLING, WK_GLOBALS_THERMAL },
    { WK_TRACK_GLOBAL_MEMORY, WK_GLOBALS_MEMORY },
    { WK_TRACK_MEMINFO, WK_GLOBALS_MEMORY },
    { WK_TRACK_VMSTAT, WK_GLOBALS_MEMORY },
  };

  for (guint i = 0; i < G_N_ELEMENTS (homes); i++)
    if (homes[i].type == type)
      return homes[i].globals;
  return WK_GLOBALS_OTHER;
}

/* A rate stands with its counter. */
static WkTrackType
sorting_type (const WkTrace *trace, const WkTrack *track)
{
  return track->type == WK_TRACK_RATE ? trace->tracks[track->source].type : track->type;
}

static guint64
count_thread_rows (const WkTrace *trace, WkUtid utid)
{
  guint64 count = 0;

  for (WkTrackType type = WK_TRACK_THREAD_STATE; type < WK_TRACK_THREAD_WAKES; type++)
    {
      WkTrackId track = wk_trace_thread_track (trace, utid, type);

      if (track != WK_NONE)
        count += wk_trace_lane (trace, track, trace->tracks[track].n_lanes - 1)->end -
                 wk_trace_lane (trace, track, 0)->first;
    }
  return count;
}

static guint32
thread_group (const WkTrace *trace, WkUtid utid)
{
  const WkThread *thread = &trace->threads[utid];

  if (thread->is_kernel || utid == WK_UTID_IDLE)
    return GROUP_KERNEL;
  if (thread->upid == WK_NONE)
    return GROUP_STRANGERS;
  return trace->processes[thread->upid].is_kernel ? GROUP_KERNEL
                                                  : GROUP_FIRST_PROCESS + thread->upid;
}

static gboolean
is_profiled (const WkTrace *trace, WkUtid utid)
{
  return wk_track_shows_code (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES)) ||
         wk_track_shows_code (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SAMPLED));
}

static guint32
thread_rank (const WkTrace *trace, WkUtid utid, guint32 group)
{
  const WkThread *thread = &trace->threads[utid];
  WkRange bounds = trace->summary->bounds;

  if (group >= GROUP_FIRST_PROCESS && trace->processes[thread->upid].main_thread == utid)
    return MEMBER_MAIN_THREAD;
  if (group >= GROUP_FIRST_PROCESS &&
      strcmp (wk_trace_string (trace, thread->name), "RenderThread") == 0)
    return MEMBER_RENDER_THREAD;
  if (is_profiled (trace, utid))
    return MEMBER_PROFILED_THREAD;
  if (wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES) != WK_NONE ||
      wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_FUNCTIONS) != WK_NONE)
    return MEMBER_THREAD_WITH_SECTIONS;
  return thread->cpu_time < (bounds.end - bounds.start) / IDLE_PARTS ? MEMBER_IDLE_THREAD
                                                                     : MEMBER_THREAD;
}

static void
add_thread (GArray *members, const WkTrace *trace, WkUtid utid)
{
  guint64 n_rows = count_thread_rows (trace, utid);
  WkTime cpu_time = trace->threads[utid].cpu_time;
  WkMember member = { WK_ITEM_THREAD, utid, .group = thread_group (trace, utid), .name = "" };

  if (n_rows == 0)
    return;
  member.rank = thread_rank (trace, utid, member.group);
  member.sort_index = trace->threads[utid].sort_index;
  member.is_profiled = is_profiled (trace, utid);
  member.idle = member.rank == MEMBER_IDLE_THREAD;
  member.work = cpu_time > 0 ? (guint64) cpu_time : n_rows;
  g_array_append_val (members, member);
}

static void
add_track (GArray *members, const WkTrace *trace, WkTrackId id, guint32 group)
{
  const WkTrack *track = &trace->tracks[id];
  WkMember member = {
    .kind = WK_ITEM_TRACK,
    .id = id,
    .group = group,
    .rank = MEMBER_TRACK + sorting_type (trace, track),
    .is_profiled = track->type == WK_TRACK_PROCESS_HEAP,
    .track_group = track->group,
    .name = wk_trace_string (trace, track->name),
  };

  if (track->type == WK_TRACK_PROCESS_FRAMES)
    member.rank = MEMBER_FRAMES;
  else if (wk_track_is_timeline (track->type))
    member.rank = MEMBER_EXPECTED_FRAMES + track->type - WK_TRACK_PROCESS_EXPECTED_FRAMES;
  else if (member.is_profiled)
    member.rank = MEMBER_HEAP;
  else if (track->group != 0)
    member.rank = MEMBER_GROUPED_TRACK;
  else if (track->type == WK_TRACK_PROCESS_MEMORY)
    member.rank = MEMBER_MEMORY;
  g_array_append_val (members, member);
}

guint
wk_group_path (const WkTrace *trace, WkGroupId group, WkGroupId path[WK_DEEPEST_GROUP])
{
  guint depth = 0;

  for (WkGroupId at = group; at != 0; at = trace->groups[at].parent)
    depth++;
  for (guint level = depth; level-- > 0; group = trace->groups[group].parent)
    if (level < WK_DEEPEST_GROUP)
      path[level] = group;
  return MIN (depth, WK_DEEPEST_GROUP);
}

/* A group's own tracks come before its groups, and those by name. */
static int
compare_track_groups (const WkTrace *trace, WkGroupId first, WkGroupId second)
{
  WkGroupId a[WK_DEEPEST_GROUP];
  WkGroupId b[WK_DEEPEST_GROUP];
  const guint a_depth = wk_group_path (trace, first, a);
  const guint b_depth = wk_group_path (trace, second, b);

  for (guint i = 0; i < MIN (a_depth, b_depth); i++)
    if (a[i] != b[i])
      {
        const int order = strverscmp (wk_trace_string (trace, trace->groups[a[i]].name),
                                      wk_trace_string (trace, trace->groups[b[i]].name));

        return order != 0 ? order : WK_THREE_WAY (a[i], b[i]);
      }
  return a_depth != b_depth ? WK_THREE_WAY (a_depth, b_depth) : WK_THREE_WAY (first, second);
}

static int
compare_members (gconstpointer first, gconstpointer second, gpointer trace)
{
  const WkMember *a = first;
  const WkMember *b = second;

  if (a->group != b->group)
    return WK_THREE_WAY (a->group, b->group);
  if (a->rank != b->rank)
    return WK_THREE_WAY (a->rank, b->rank);
  if (a->track_group != b->track_group)
    return compare_track_groups (trace, a->track_group, b->track_group);
  if (a->sort_index != b->sort_index)
    return WK_THREE_WAY (a->sort_index, b->sort_index);
  return a->work != b->work ? WK_THREE_WAY (b->work, a->work) : strverscmp (a->name, b->name);
}

static GArray *
find_members (const WkTrace *trace, const GArray *threads, const GArray *processes)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (WkMember));
  guint8 *wanted = g_malloc0 (trace->n_processes + 1);

  for (guint i = 0; i < (threads != NULL ? threads->len : trace->n_threads); i++)
    add_thread (members, trace, threads != NULL ? g_array_index (threads, WkUtid, i) : i);
  for (guint i = 0; processes != NULL && i < processes->len; i++)
    wanted[g_array_index (processes, WkUpid, i)] = TRUE;

  for (WkTrackId i = 0; i < trace->n_tracks; i++)
    {
      const WkTrack *track = &trace->tracks[i];
      WkScope scope = wk_track_info (track->type)->scope;

      if (scope == WK_SCOPE_GLOBAL && threads == NULL)
        add_track (members, trace, i, globals_of (sorting_type (trace, track)));
      else if (scope == WK_SCOPE_PROCESS && track->type != WK_TRACK_PROCESS_LOAD &&
               (threads == NULL || wanted[track->owner]))
        add_track (members, trace, i, GROUP_FIRST_PROCESS + track->owner);
    }

  g_free (wanted);
  g_array_sort_with_data (members, compare_members, (gpointer) trace);
  return members;
}

static guint64
process_rank (const WkTrace *trace, const WkProcess *process)
{
  const char *name = wk_trace_string (trace, process->name);
  const char *slash = strrchr (name, '/');

  if (process->app_rank == 1)
    return 1;
  if (strcmp (slash != NULL ? slash + 1 : name, "surfaceflinger") == 0)
    return RANK_SURFACE_FLINGER;
  if (strcmp (name, "system_server") == 0)
    return RANK_SYSTEM_SERVER;
  return process->app_rank > 0 ? process->app_rank : RANK_REST;
}

static WkGroup
start_group (const WkTrace *trace, guint32 number, guint first_member)
{
  WkGroup group = { WK_ITEM_GLOBALS, number, first_member, .rank = RANK_REST };

  if (number >= GROUP_FIRST_PROCESS)
    {
      group.kind = WK_ITEM_PROCESS;
      group.id = number - GROUP_FIRST_PROCESS;
      group.sort_index = trace->processes[group.id].sort_index;
      group.rank = process_rank (trace, &trace->processes[group.id]);
    }
  else if (number >= GROUP_KERNEL)
    group.kind = number == GROUP_KERNEL ? WK_ITEM_KERNEL : WK_ITEM_STRANGERS;
  return group;
}

static GArray *
find_groups (const WkTrace *trace, const GArray *members)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (WkGroup));

  for (guint i = 0; i < members->len; i++)
    {
      const WkMember *member = &g_array_index (members, WkMember, i);

      if (i == 0 || member->group != member[-1].group)
        {
          WkGroup next = start_group (trace, member->group, i);

          g_array_append_val (groups, next);
        }

      WkGroup *group = &g_array_index (groups, WkGroup, groups->len - 1);
      group->n_members++;
      group->is_profiled |= member->is_profiled && group->kind != WK_ITEM_KERNEL;
      if (member->kind == WK_ITEM_THREAD)
        {
          wk_time_add (&group->cpu_time, trace->threads[member->id].cpu_time);
          group->n_rows += count_thread_rows (trace, member->id);
        }
      else if (member->rank == MEMBER_MEMORY && g_str_equal (member->name, "mem.rss"))
        group->resident =
            wk_row_value (&trace->data[wk_trace_lane (trace, member->id, 0)->end - 1]);
    }
  return groups;
}

static int
compare_work (const WkGroup *a, const WkGroup *b)
{
  if (a->is_profiled != b->is_profiled)
    return WK_THREE_WAY (b->is_profiled, a->is_profiled);
  return a->cpu_time != b->cpu_time ? WK_THREE_WAY (b->cpu_time, a->cpu_time)
                                    : WK_THREE_WAY (b->n_rows, a->n_rows);
}

/* The first app leads; without one, whatever is profiled and busiest. */
static void
choose_leader (GArray *groups)
{
  WkGroup *leader = NULL;

  for (guint i = 0; i < groups->len; i++)
    {
      WkGroup *group = &g_array_index (groups, WkGroup, i);

      if (wk_group_is_log (group))
        continue;
      if (leader == NULL || group->rank == 1 ||
          (leader->rank != 1 && compare_work (group, leader) < 0))
        leader = group;
    }
  if (leader != NULL)
    leader->leads = TRUE;
}

/* After the log and the leader come the few global groups: they leave the first screen to the
 * leader, and are not lost below hundreds of processes. */
static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const WkGroup *a = first;
  const WkGroup *b = second;

  if (wk_group_is_log (a) != wk_group_is_log (b))
    return wk_group_is_log (a) ? -1 : 1;
  if (a->leads != b->leads)
    return WK_THREE_WAY (b->leads, a->leads);
  if ((a->kind == WK_ITEM_GLOBALS) != (b->kind == WK_ITEM_GLOBALS))
    return a->kind == WK_ITEM_GLOBALS ? -1 : 1;
  if (a->is_profiled != b->is_profiled)
    return WK_THREE_WAY (b->is_profiled, a->is_profiled);
  if (a->rank != b->rank)
    return WK_THREE_WAY (a->rank, b->rank);
  if (a->sort_index != b->sort_index)
    return WK_THREE_WAY (a->sort_index, b->sort_index);
  return compare_work (a, b) != 0 ? compare_work (a, b) : WK_THREE_WAY (b->resident, a->resident);
}

WkOrder
wk_order_make (const WkTrace *trace, const GArray *threads, const GArray *processes)
{
  WkOrder order = { .members = find_members (trace, threads, processes) };

  order.groups = find_groups (trace, order.members);
  choose_leader (order.groups);
  g_array_sort (order.groups, compare_groups);
  return order;
}

void
wk_order_clear (WkOrder *order)
{
  g_clear_pointer (&order->groups, g_array_unref);
  g_clear_pointer (&order->members, g_array_unref);
}
