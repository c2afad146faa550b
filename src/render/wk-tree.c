#include "wk-tree.h"

#include <string.h>

#include "wk-call-style.h"
#include "wk-order.h"
#include "wk-strip.h"

/* More CPUs than this would push everything else off the first screen. */
#define MAX_OPEN_CPUS 24
/* A trace with no more threads and tracks than this opens with all of them in sight. */
#define MAX_ALL_OPEN 16
/* With no more profiled processes than this, all of them start open. */
#define MAX_OPEN_PROFILED 3
#define MIN_IDLERS 3
#define MAX_OVERVIEW_FRAME_TRACKS 16

typedef struct
{
  WkTree *tree;
  GArray *items;
  WkItemId parent;
  WkGroupId path[WK_DEEPEST_GROUP]; /* the trace's own groups that are open */
  guint depth;
  gboolean opens_profiled;
} Builder;

static WkItemId
open_item (Builder *builder, WkItemKind kind, guint32 id, gboolean expanded)
{
  WkItem item = { kind, id, builder->parent, .starts_expanded = expanded != FALSE };

  if (item.parent != WK_NONE)
    item.depth = g_array_index (builder->items, WkItem, item.parent).depth + 1;
  builder->parent = builder->items->len;
  g_array_append_val (builder->items, item);
  return builder->parent;
}

static void
close_item (Builder *builder)
{
  WkItem *item = &g_array_index (builder->items, WkItem, builder->parent);

  item->end = builder->items->len;
  builder->parent = item->parent;
}

static void
add_leaf (Builder *builder, WkItemKind kind, guint32 id)
{
  open_item (builder, kind, id, FALSE);
  close_item (builder);
}

static gboolean
is_limit (WkTrackType type)
{
  return type == WK_TRACK_CPU_MIN_LIMIT || type == WK_TRACK_CPU_MAX_LIMIT;
}

static gboolean
cpu_has_tracks (const WkCpu *cpu)
{
  for (WkTrackType type = 0; type < WK_N_CPU_TRACKS; type++)
    if (cpu->tracks[type] != WK_NONE)
      return TRUE;
  return FALSE;
}

static void
add_cpu (Builder *builder, guint cpu)
{
  const WkTrackId *tracks = builder->tree->trace->cpus[cpu].tracks;

  open_item (builder, WK_ITEM_CPU, cpu, tracks[WK_TRACK_CPU_SCHED] == WK_NONE);
  for (WkTrackType type = WK_TRACK_CPU_FREQUENCY; type < WK_N_CPU_TRACKS; type++)
    if (tracks[type] != WK_NONE && !(is_limit (type) && tracks[WK_TRACK_CPU_FREQUENCY] != WK_NONE))
      add_leaf (builder, WK_ITEM_TRACK, tracks[type]);
  close_item (builder);
}

static void
add_cpus (Builder *builder)
{
  WkTree *tree = builder->tree;

  for (guint cpu = 0; cpu < tree->trace->n_cpus; cpu++)
    tree->n_cpus += cpu_has_tracks (&tree->trace->cpus[cpu]);
  if (tree->n_cpus == 0)
    return;

  open_item (builder, WK_ITEM_CPUS, 0, tree->n_cpus <= MAX_OPEN_CPUS);
  for (guint cpu = 0; cpu < tree->trace->n_cpus; cpu++)
    if (cpu_has_tracks (&tree->trace->cpus[cpu]))
      add_cpu (builder, cpu);
  close_item (builder);
}

/* Closes and opens the trace's own groups, so that what is added next is in @group. */
static void
enter_track_group (Builder *builder, WkGroupId group, gboolean expanded)
{
  WkGroupId path[WK_DEEPEST_GROUP];
  const guint depth = wk_group_path (builder->tree->trace, group, path);
  guint shared = 0;

  while (shared < MIN (depth, builder->depth) && path[shared] == builder->path[shared])
    shared++;
  for (; builder->depth > shared; builder->depth--)
    close_item (builder);
  for (; builder->depth < depth; builder->depth++)
    {
      builder->path[builder->depth] = path[builder->depth];
      open_item (builder, WK_ITEM_GROUP, path[builder->depth], expanded);
    }
}

/* A profile or a trace of kernel functions is about its deep stacks, so they start unfolded.
 * Beside scheduling, samples stay folded, or they would push the other threads out of sight. */
static void
add_member (Builder *builder, const WkMember *member, gboolean all_open)
{
  gboolean has_functions = member->kind == WK_ITEM_THREAD &&
                           wk_trace_thread_track (builder->tree->trace, member->id,
                                                  WK_TRACK_THREAD_FUNCTIONS) != WK_NONE;

  open_item (builder, member->kind, member->id,
             (all_open && has_functions) || (member->kind == WK_ITEM_THREAD &&
                                             member->is_profiled && builder->tree->n_cpus == 0));
  close_item (builder);
}

static void
add_group (Builder *builder, const WkGroup *group, const WkMember *members, gboolean all_open)
{
  guint n_busy = group->n_members;

  /* The log is one track, and needs no heading. */
  if (wk_group_is_log (group))
    {
      add_leaf (builder, members[0].kind, members[0].id);
      return;
    }
  while (n_busy > 0 && members[n_busy - 1].idle)
    n_busy--;
  if (n_busy == 0 || group->n_members - n_busy < MIN_IDLERS)
    n_busy = group->n_members;

  open_item (builder, group->kind, group->id,
             all_open || group->leads || (group->is_profiled && builder->opens_profiled));
  for (guint i = 0; i < group->n_members; i++)
    {
      enter_track_group (builder, members[i].track_group,
                         all_open || (group->leads && group->kind == WK_ITEM_GLOBALS));
      if (i == n_busy)
        open_item (builder, WK_ITEM_IDLERS, group->n_members - n_busy, FALSE);
      add_member (builder, &members[i], all_open);
    }
  enter_track_group (builder, 0, FALSE);
  if (n_busy < group->n_members)
    close_item (builder);
  close_item (builder);
}

static WkItemId *
new_item_map (guint32 length)
{
  WkItemId *map = g_new (WkItemId, length + 1);

  memset (map, 0xff, length * sizeof *map);
  return map;
}

static void
index_item (WkTree *tree, WkItemId id, GArray *tracks)
{
  const WkTrace *trace = tree->trace;
  const WkItem *item = &tree->items[id];

  g_array_set_size (tracks, 0);
  wk_tree_append_tracks (tree, id, tracks);
  for (guint i = 0; i < tracks->len; i++)
    tree->track_items[g_array_index (tracks, WkTrackId, i)] = id;

  if (item->kind == WK_ITEM_THREAD)
    {
      WkUpid upid = trace->threads[item->id].upid;

      tree->thread_items[item->id] = id;
      /* A kernel process has no group, so its thread stands for it. */
      if (upid != WK_NONE && tree->process_items[upid] == WK_NONE)
        tree->process_items[upid] = id;
    }
  else if (item->kind == WK_ITEM_PROCESS)
    tree->process_items[item->id] = id;
  else if (item->kind == WK_ITEM_TRACK && trace->tracks[item->id].type == WK_TRACK_PROCESS_FRAMES &&
           tree->frame_tracks->len < MAX_OVERVIEW_FRAME_TRACKS)
    g_array_append_vals (tree->frame_tracks, &item->id, 1);
}

static Builder
begin_tree (WkTrace *trace)
{
  WkTree *tree = g_atomic_rc_box_new0 (WkTree);

  tree->trace = wk_trace_ref (trace);
  return (Builder){ tree, g_array_new (FALSE, FALSE, sizeof (WkItem)), WK_NONE };
}

static WkTree *
finish_tree (Builder *builder)
{
  WkTree *tree = builder->tree;
  const WkTrace *trace = tree->trace;
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

  tree->n_items = builder->items->len;
  tree->items = (WkItem *) g_array_free (builder->items, FALSE);

  tree->track_items = new_item_map (trace->n_tracks);
  tree->thread_items = new_item_map (trace->n_threads);
  tree->process_items = new_item_map (trace->n_processes);
  tree->frame_tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
  for (WkItemId id = 0; id < tree->n_items; id++)
    {
      index_item (tree, id, tracks);
      wk_strip_measure_item (tree, id);
    }

  for (WkTrackId track = 0; track < trace->n_tracks && tree->origins == NULL; track++)
    if (wk_track_shows_code (trace, track))
      tree->origins = wk_origins_new (tree->trace, NULL);
  return tree;
}

WkTree *
wk_tree_new (WkTrace *trace, const GArray *threads, const GArray *processes)
{
  g_auto (WkOrder) order = wk_order_make (trace, threads, processes);
  Builder builder = begin_tree (trace);
  guint n_profiled = 0;

  for (guint i = 0; i < order.groups->len; i++)
    n_profiled += g_array_index (order.groups, WkGroup, i).is_profiled;
  builder.opens_profiled = n_profiled <= MAX_OPEN_PROFILED;

  add_cpus (&builder);
  for (guint i = 0; i < order.groups->len; i++)
    {
      const WkGroup *group = &g_array_index (order.groups, WkGroup, i);

      add_group (&builder, group, &g_array_index (order.members, WkMember, group->first_member),
                 threads != NULL || order.members->len <= MAX_ALL_OPEN);
    }
  return finish_tree (&builder);
}

/* ---- The Call Chart ---- */

static gboolean
holds_calls (const WkTrace *trace, WkTrackId track, const WkCallRequest *request)
{
  const guint64 types = request->source->kind == WK_SOURCE_SAMPLES
                            ? (guint64) 1 << WK_TRACK_THREAD_SAMPLED
                            : request->source->track_types;
  const WkLane *lane;

  if (track == WK_NONE || !(types >> trace->tracks[track].type & 1))
    return FALSE;
  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      const WkRows rows = wk_lane_rows_in (trace, lane, request->range);

      if (rows.first < rows.end)
        return TRUE;
    }
  return FALSE;
}

static void
add_to_chart (Builder *builder, const WkMember *member, const WkCallRequest *request)
{
  const WkTrace *trace = builder->tree->trace;
  guint16 shown = 0;

  if (member->kind == WK_ITEM_TRACK)
    shown = holds_calls (trace, member->id, request);
  for (guint i = 0; i < WK_N_THREAD_TRACKS && member->kind == WK_ITEM_THREAD; i++)
    shown |= (guint16) (holds_calls (trace, trace->threads[member->id].tracks[i], request) << i);
  if (shown == 0)
    return;

  open_item (builder, member->kind, member->id, TRUE);
  g_array_index (builder->items, WkItem, builder->parent).left_out = (guint16) ~shown;
  close_item (builder);
}

/* Returns the threads that @request names, with those of its processes; NULL for all. */
static GArray *
requested_threads (const WkTrace *trace, const WkCallRequest *request)
{
  g_autofree guint8 *threads = g_malloc0 (trace->n_threads + 1);
  g_autofree guint8 *processes = g_malloc0 (trace->n_processes + 1);
  GArray *all;

  if (request->threads == NULL && request->processes == NULL)
    return NULL;
  for (guint i = 0; request->threads != NULL && i < request->threads->len; i++)
    threads[g_array_index (request->threads, WkUtid, i)] = TRUE;
  for (guint i = 0; request->processes != NULL && i < request->processes->len; i++)
    processes[g_array_index (request->processes, WkUpid, i)] = TRUE;

  all = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (threads[utid] ||
        (trace->threads[utid].upid != WK_NONE && processes[trace->threads[utid].upid]))
      g_array_append_val (all, utid);
  return all;
}

WkTree *
wk_tree_new_chart (WkTrace *trace, const WkCallRequest *request, WkOrigins *origins)
{
  g_autoptr (GArray) threads = requested_threads (trace, request);
  g_auto (WkOrder) order = wk_order_make (trace, threads, request->processes);
  Builder builder = begin_tree (trace);

  builder.tree->is_chart = TRUE;
  builder.tree->origins = origins != NULL ? wk_origins_ref (origins) : NULL;
  for (guint i = 0; i < order.groups->len; i++)
    {
      const WkGroup *group = &g_array_index (order.groups, WkGroup, i);

      for (guint j = 0; j < group->n_members; j++)
        add_to_chart (&builder, &g_array_index (order.members, WkMember, group->first_member + j),
                      request);
    }
  return finish_tree (&builder);
}

/* ---- Any tree ---- */

WkTree *
wk_tree_ref (WkTree *tree)
{
  return g_atomic_rc_box_acquire (tree);
}

static void
clear_tree (gpointer data)
{
  WkTree *tree = data;

  g_free (tree->items);
  g_free (tree->track_items);
  g_free (tree->thread_items);
  g_free (tree->process_items);
  g_array_unref (tree->frame_tracks);
  g_clear_pointer (&tree->origins, wk_origins_unref);
  wk_trace_unref (tree->trace);
}

void
wk_tree_unref (WkTree *tree)
{
  g_atomic_rc_box_release_full (tree, clear_tree);
}

static void
append_track (GArray *tracks, WkTrackId track)
{
  if (track != WK_NONE)
    g_array_append_val (tracks, track);
}

void
wk_tree_append_tracks (const WkTree *tree, WkItemId id, GArray *tracks)
{
  const WkTrace *trace = tree->trace;
  const WkItem *item = &tree->items[id];

  switch (item->kind)
    {
    case WK_ITEM_PROCESS:
      append_track (tracks, trace->processes[item->id].load);
      break;
    case WK_ITEM_CPU:
      append_track (tracks, wk_trace_cpu_track (trace, item->id, WK_TRACK_CPU_SCHED));
      break;
    case WK_ITEM_THREAD:
      for (guint i = 0; i < WK_N_THREAD_TRACKS; i++)
        append_track (tracks, trace->threads[item->id].tracks[i]);
      break;
    case WK_ITEM_TRACK:
      append_track (tracks, item->id);
      if (trace->tracks[item->id].type == WK_TRACK_CPU_FREQUENCY)
        {
          guint cpu = trace->tracks[item->id].owner;

          append_track (tracks, wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_MIN_LIMIT));
          append_track (tracks, wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_MAX_LIMIT));
        }
      break;
    default:
      break;
    }
}

static WkItemId
event_item (const WkTree *tree, WkEventId event)
{
  const WkTrace *trace = tree->trace;

  if (event >= trace->n_events)
    return WK_NONE;

  WkUtid utid = wk_trace_event (trace, event).utid;
  if (utid < trace->n_threads && tree->thread_items[utid] != WK_NONE)
    return tree->thread_items[utid];

  /* The CPUs, if there are any, are the first group. */
  for (WkItemId id = 1; tree->n_cpus > 0 && id < tree->items[0].end; id = tree->items[id].end)
    if (tree->items[id].id == wk_trace_event (trace, event).cpu)
      return id;
  return WK_NONE;
}

WkItemId
wk_tree_selection_item (const WkTree *tree, const WkSelection *selection)
{
  const WkTrace *trace = tree->trace;
  guint32 id = selection->id;

  switch (selection->kind)
    {
    case WK_SELECTION_ROW:
      return id < trace->n_rows ? tree->track_items[wk_row_lane (trace, id)->track] : WK_NONE;
    case WK_SELECTION_EVENT:
      return event_item (tree, id);
    case WK_SELECTION_THREAD:
      return id < trace->n_threads ? tree->thread_items[id] : WK_NONE;
    case WK_SELECTION_PROCESS:
      return id < trace->n_processes ? tree->process_items[id] : WK_NONE;
    default:
      return WK_NONE;
    }
}
