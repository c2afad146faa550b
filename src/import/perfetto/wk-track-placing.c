/* Descriptors make a tree of tracks. A thread's own track is the thread's slices. Any other is a
 * track of the nearest process above it, or a global one, and its ancestors are its groups.
 *
 * Siblings that merge share one track. Each has its own cookie, so their slices never nest. */

#include <math.h>

#include "wk-track-descriptors.h"

#define MOST_ANCESTORS 100

/* Links a track to its ancestors. Returns FALSE if one may yet be described. A loop is cut. */
static gboolean
settle (WkDescriptors *all, WkDescriptor *track, gboolean is_final, guint depth)
{
  WkDescriptor *parent;
  gboolean is_known;

  if (track->is_settled)
    return TRUE;
  if (track->parent_uuid == 0 || track->is_process || track->tid != WK_NO_ID ||
      depth == MOST_ANCESTORS)
    return track->is_settled = TRUE;
  parent = wk_descriptors_find (all, track->parent_uuid);
  if (parent == NULL)
    return track->is_settled = is_final;

  track->is_visited = TRUE;
  is_known = parent->is_visited || settle (all, parent, is_final, depth + 1);
  track->is_visited = FALSE;
  if (parent->is_settled)
    {
      track->pid = parent->pid;
      track->parent = parent->level < MOST_ANCESTORS ? parent : parent->parent;
      track->level = track->parent->level + 1;
    }
  return track->is_settled = is_known;
}

/* Returns NULL if the track or an ancestor may yet be described. */
static inline WkDescriptor *
find_track (WkDescriptors *all, guint64 uuid, gboolean is_final)
{
  WkDescriptor *track = wk_descriptors_find (all, uuid);

  if (G_UNLIKELY (track == NULL) && (is_final || uuid == 0))
    track = wk_descriptors_ensure (all, uuid);
  return track != NULL && (track->is_settled || settle (all, track, is_final, 0)) ? track : NULL;
}

static gint64
merge_key (const WkDescriptor *track, WkKeyFamily family, WkGroupId group, WkStringId name)
{
  const guint64 home = (guint64) group << 32 | (guint32) track->pid;

  if (track->merging == WK_MERGE_NEVER || track->tid != WK_NO_ID)
    return wk_key (family, home, WK_MERGE_NEVER, track->uuid);
  if (track->merging == WK_MERGE_BY_KEY)
    return wk_key (family, home, WK_MERGE_BY_KEY, track->merge_key);
  return wk_key (family, home, WK_MERGE_BY_NAME, name);
}

/* The group of @track's children. A track with no name makes none. */
static WkGroupId
group_of (WkDescriptors *all, const WkPacket *packet, WkDescriptor *track)
{
  WkStringId name;
  WkGroupId above;
  gint64 key;

  if (track == NULL || track->is_process)
    return 0;
  if (track->group != 0)
    return track->group;
  above = group_of (all, packet, track->parent);
  name = track->tid != WK_NO_ID ? track->label : track->name;
  if (name == 0)
    return above;
  key = merge_key (track, WK_KEY_GROUP, above, name);
  if (wk_id_map_get (&all->merged, key) == WK_ID_MAP_ABSENT)
    wk_id_map_set (&all->merged, key, wk_builder_declare_group (packet->builder, name, above));
  return track->group = wk_id_map_get (&all->merged, key);
}

/* A track with no name is called after its first slice. */
static guint32
slices_of (WkDescriptors *all, const WkPacket *packet, WkDescriptor *track, WkStringId first)
{
  WkTrackSpec spec = { track->pid != WK_NO_ID ? WK_TRACK_PROCESS_SLICES : WK_TRACK_GLOBAL_SLICES,
                       track->pid, track->name };
  gint64 key;

  if (track->slices != 0)
    return track->slices;
  if (spec.name == 0 && !track->is_process && track->uuid != 0)
    spec.name = first;
  spec.group = group_of (all, packet, track->parent);
  key = merge_key (track, WK_KEY_TRACK, spec.group, spec.name);
  if (wk_id_map_get (&all->merged, key) == WK_ID_MAP_ABSENT)
    wk_id_map_set (&all->merged, key, wk_builder_declare_track (packet->builder, &spec));
  return track->slices = wk_id_map_get (&all->merged, key);
}

static void
place_span (WkDescriptors *all, const WkPacket *packet, WkRecord *record, WkDescriptor *track)
{
  if (track == NULL || track->tid != WK_NO_ID)
    record->track = WK_TRACK_THREAD_SLICES;
  else
    {
      record->span.thread_time = -1;
      if (record->kind != WK_RECORD_SPAN_END)
        record->track = slices_of (all, packet, track, record->span.name);
    }
  if (track == NULL || (track->tid != WK_NO_ID && !track->is_apart) ||
      (record->kind == WK_RECORD_SPAN && record->span.duration > 0))
    return;
  record->flags |= WK_RECORD_COOKIE;
  record->span.cookie = wk_key (WK_KEY_TRACK, track->uuid, 0, 0);
}

static void
place_counter (WkDescriptors *all, const WkPacket *packet, WkDraft *draft, WkDescriptor *track)
{
  WkRecord *record = &draft->record;

  if (track->is_incremental && draft->sum.has_real)
    {
      record->flags |= WK_RECORD_REAL;
      record->counter.real = draft->sum.real + (double) draft->sum.integer;
    }
  else if (track->is_incremental)
    record->counter.integer = draft->sum.integer;

  if (!(record->flags & WK_RECORD_REAL))
    record->counter.integer = wk_scale (record->counter.integer, track->multiplier);
  else if (!isfinite (record->counter.real *= (double) track->multiplier))
    {
      wk_packet_count (packet, WK_FAULT_BAD_PAYLOAD, 1, NULL);
      record->kind = WK_RECORD_RAW;
    }

  if (track->counter == 0 && !(track->is_thread_time && draft->use == WK_USE_EXTRA_COUNTER))
    {
      const WkTrackSpec spec = {
        track->pid != WK_NO_ID ? WK_TRACK_PROCESS_EVENT_COUNTER : WK_TRACK_GLOBAL_COUNTER,
        track->pid,
        track->name != 0 ? track->name : record->counter.name,
        track->unit,
        group_of (all, packet, track->parent),
      };

      track->counter = wk_builder_declare_track (packet->builder, &spec);
    }
  record->track = track->counter;
  record->counter.name = 0;
}

/* A thread's clock comes with nearly every event. It times the slice, and is no track. */
static void
give_thread_time (WkRecord *span, WkRecord *counter)
{
  const gboolean is_edge = span->kind == WK_RECORD_SPAN_BEGIN || span->kind == WK_RECORD_SPAN_END;

  if (is_edge && span->track == WK_TRACK_THREAD_SLICES && !(counter->flags & WK_RECORD_REAL))
    span->span.thread_time = MAX (-1, counter->counter.integer);
  counter->kind = WK_RECORD_RAW;
}

static void
place_in_process (WkDraft *draft, gint32 pid)
{
  WkRecord *record = &draft->record;

  if (record->kind == WK_RECORD_COUNTER)
    {
      record->track = pid != WK_NO_ID ? WK_TRACK_PROCESS_EVENT_COUNTER : WK_TRACK_GLOBAL_COUNTER;
      record->counter.owner = pid;
      return;
    }
  record->track = pid != WK_NO_ID ? WK_TRACK_PROCESS_SLICES : WK_TRACK_GLOBAL_SLICES;
  record->span.pid = pid;
  if (draft->use == WK_USE_LOCAL_ID)
    record->span.cookie = wk_key (WK_KEY_ASYNC, record->span.cookie, pid, 0);
}

static inline void
place (WkDescriptors *all, const WkPacket *packet, WkDraft *draft, WkRecord *first)
{
  WkDescriptor *track = draft->track;
  WkRecord *record = &draft->record;

  if (track != NULL && track->tid != WK_NO_ID)
    {
      record->pid = track->pid;
      record->tid = track->tid;
    }
  const gint32 pid = track != NULL && track->pid != WK_NO_ID ? track->pid : record->pid;

  if (draft->use == WK_USE_SLICES || draft->use == WK_USE_STATES)
    place_span (all, packet, record, track);
  else if (draft->use == WK_USE_PROCESS || draft->use == WK_USE_LOCAL_ID)
    place_in_process (draft, pid);
  else if (draft->use == WK_USE_THREAD_NAME && record->tid != WK_NO_ID && record->span.name != 0)
    wk_builder_name_thread (packet->builder, record->tid, record->span.name);
  else if (draft->use == WK_USE_PROCESS_NAME && pid != WK_NO_ID && record->span.name != 0)
    wk_builder_name_process (packet->builder, pid, record->span.name);
  if (track == NULL)
    return;

  if (draft->use == WK_USE_COUNTER || draft->use == WK_USE_EXTRA_COUNTER)
    place_counter (all, packet, draft, track);
  if (draft->use == WK_USE_EXTRA_COUNTER && track->is_thread_time)
    give_thread_time (first, record);
  if (draft->use == WK_USE_STATES)
    {
      const gboolean begins = record->kind == WK_RECORD_SPAN_BEGIN;

      if (!begins && !track->has_state)
        record->kind = WK_RECORD_RAW;
      track->has_state = begins;
    }
}

static void
add_event (WkDescriptors *all, const WkPacket *packet, WkDraft *drafts, guint count)
{
  for (WkDraft *draft = drafts; draft < drafts + count; draft++)
    place (all, packet, draft, &drafts->record);
  if (drafts->use == WK_USE_THREAD_NAME || drafts->use == WK_USE_PROCESS_NAME)
    return;
  for (guint i = 0; i < count; i++)
    if (i == 0 || drafts[i].record.kind != WK_RECORD_RAW)
      wk_packet_add (packet, &drafts[i].record);
}

/* Returns FALSE if the event must wait. Only begins and ends depend on their order. */
static inline gboolean
find_tracks (WkDescriptors *all, WkDraft *drafts, guint count, gboolean is_final)
{
  for (WkDraft *draft = drafts; draft < drafts + count; draft++)
    {
      const gboolean has_order = draft->use == WK_USE_SLICES || draft->use == WK_USE_STATES;

      draft->track = draft->has_track ? find_track (all, draft->uuid, is_final) : NULL;
      if (draft->has_track && !is_final &&
          (draft->track == NULL ||
           (has_order && wk_id_map_get (&all->late, draft->uuid) != WK_ID_MAP_ABSENT)))
        return FALSE;
    }
  return TRUE;
}

void
wk_descriptors_place (WkDescriptors *all, const WkPacket *packet, WkDraft *drafts, guint count)
{
  if (G_LIKELY (find_tracks (all, drafts, count, FALSE)))
    add_event (all, packet, drafts, count);
  else if (all->waiting.buffer != NULL ||
           wk_file_writer_open (&all->waiting, wk_packet_folder (packet), wk_packet_error (packet)))
    {
      wk_id_map_set (&all->late, drafts->uuid, TRUE);
      wk_file_writer_append (&all->waiting, drafts, count * sizeof *drafts);
    }
}

static void
add_waiting (WkDescriptors *all, const WkPacket *packet)
{
  g_autoptr (GArray) event = g_array_new (FALSE, FALSE, sizeof (WkDraft));
  WkMapping mapping = { 0 };

  if (all->waiting.buffer == NULL ||
      !wk_file_writer_map (&all->waiting, &mapping, wk_packet_error (packet)))
    return;
  const WkDraft *drafts = mapping.data;
  const gsize count = mapping.size / sizeof *drafts;

  for (gsize i = 0; i < count; i++)
    {
      g_array_append_val (event, drafts[i]);
      if (i + 1 < count && (drafts[i + 1].record.flags & WK_RECORD_SAME_EVENT))
        continue;
      find_tracks (all, (WkDraft *) event->data, event->len, TRUE);
      add_event (all, packet, (WkDraft *) event->data, event->len);
      g_array_set_size (event, 0);
    }
  wk_mapping_clear (&mapping);
}

void
wk_descriptors_finish (WkDescriptors *all, const WkPacket *packet)
{
  add_waiting (all, packet);
  for (guint i = 0; i < all->tracks->len; i++)
    {
      const WkDescriptor *track = g_ptr_array_index (all->tracks, i);

      if (track->rank != 0 && track->tid != WK_NO_ID && all->ranks_threads)
        wk_builder_rank_thread (packet->builder, track->tid, track->rank);
      else if (track->rank != 0 && track->is_process && all->ranks_processes)
        wk_builder_rank_process (packet->builder, track->pid, track->rank);
    }
}
