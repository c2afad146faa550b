/* What a trace states outside of time: its threads, processes, tracks and properties. */

#include "wk-builder-private.h"

void
wk_declarations_init (WkBuilder *builder)
{
  builder->givens = g_array_new (FALSE, FALSE, sizeof (WkGiven));
  builder->groups = g_array_new (FALSE, TRUE, sizeof (WkTrackGroup));
  builder->track_specs = g_array_new (FALSE, FALSE, sizeof (WkTrackSpec));
  builder->properties = g_array_new (FALSE, FALSE, sizeof (WkProperty));
  g_array_set_size (builder->groups, 1);
}

void
wk_declarations_clear (WkBuilder *builder)
{
  wk_id_map_clear (&builder->declared_pids);
  wk_id_map_clear (&builder->declared_tids);
  wk_id_map_clear (&builder->private_tids);
  wk_id_map_clear (&builder->private_threads);
  wk_id_map_clear (&builder->givens_by_id);
  wk_id_map_clear (&builder->properties_by_name);
  g_array_unref (builder->givens);
  g_array_unref (builder->groups);
  g_array_unref (builder->track_specs);
  g_array_unref (builder->properties);
}

/* ---- Threads and processes ---- */

static gboolean
can_be_kernels (gint64 id)
{
  return id > 0 && id <= G_MAXINT32;
}

static gint32
next_private_id (WkBuilder *builder)
{
  return WK_NO_ID - ++builder->n_private;
}

gint32
wk_builder_declare_process (WkBuilder *builder, gint64 pid)
{
  guint64 known;
  WkProcess *process;
  WkUpid upid;
  gint32 id;

  if (can_be_kernels (pid))
    return (gint32) pid;
  known = wk_id_map_get (&builder->declared_pids, pid);
  if (known != WK_ID_MAP_ABSENT)
    return (gint32) known;

  id = next_private_id (builder);
  wk_id_map_set (&builder->declared_pids, pid, (guint32) id);
  upid = wk_process_for (builder, id);
  process = &g_array_index (builder->processes, WkProcess, upid);
  process->pid = pid;
  process->name = wk_id_text (pid);
  return id;
}

static gint32
declare_private_thread (WkBuilder *builder, gint32 process, gint64 tid)
{
  guint64 number = wk_id_map_get (&builder->private_tids, tid);
  guint64 key;
  guint64 known;
  WkTask *task;
  gint32 id;

  if (number == WK_ID_MAP_ABSENT)
    {
      number = builder->private_tids.count;
      wk_id_map_set (&builder->private_tids, tid, number);
    }
  key = number << 32 | (guint32) process;
  known = wk_id_map_get (&builder->private_threads, key);
  if (known != WK_ID_MAP_ABSENT)
    return (gint32) known;

  id = next_private_id (builder);
  wk_id_map_set (&builder->private_threads, key, (guint32) id);
  task = wk_task_new (builder, id, -1);
  task->is_private = TRUE;
  task->thread.tid = tid;
  task->thread.name = wk_id_text (tid);
  wk_task_bind (builder, task, process, WK_BOND_COLUMN);
  return id;
}

gint32
wk_builder_declare_thread (WkBuilder *builder, gint64 pid, gint64 tid)
{
  const gint32 process = wk_builder_declare_process (builder, pid);
  guint64 claimant;

  if (process < 0 || !can_be_kernels (tid))
    return declare_private_thread (builder, process, tid);
  claimant = wk_id_map_get (&builder->declared_tids, tid);
  if (claimant == WK_ID_MAP_ABSENT)
    {
      wk_id_map_set (&builder->declared_tids, tid, process);
      if (wk_id_map_get (&builder->listed_threads, tid) == WK_ID_MAP_ABSENT)
        wk_builder_list_thread (builder, (gint32) tid, process, 0);
    }
  else if (claimant != (guint64) process)
    return declare_private_thread (builder, process, tid);
  return (gint32) tid;
}

WkUtid
wk_builder_find_thread (WkBuilder *builder, gint32 tid)
{
  return wk_task_for (builder, tid, 0)->utid;
}

static WkGiven *
given_to (WkBuilder *builder, gint32 id, gboolean is_thread)
{
  const guint64 key = (guint64) is_thread << 32 | (guint32) id;
  guint64 place = wk_id_map_get (&builder->givens_by_id, key);

  if (place == WK_ID_MAP_ABSENT)
    {
      WkGiven added = { id, is_thread };

      place = builder->givens->len;
      g_array_append_val (builder->givens, added);
      wk_id_map_set (&builder->givens_by_id, key, place);
    }
  return &g_array_index (builder->givens, WkGiven, place);
}

void
wk_builder_name_process (WkBuilder *builder, gint32 pid, WkStringId name)
{
  given_to (builder, pid, FALSE)->name = name;
}

void
wk_builder_suggest_process_name (WkBuilder *builder, gint32 pid, WkStringId name)
{
  if (name != 0)
    given_to (builder, pid, FALSE)->suggested = name;
}

void
wk_builder_name_thread (WkBuilder *builder, gint32 tid, WkStringId name)
{
  given_to (builder, tid, TRUE)->name = name;
}

void
wk_builder_label_process (WkBuilder *builder, gint32 pid, WkStringId labels)
{
  given_to (builder, pid, FALSE)->labels = labels;
}

void
wk_builder_rank_process (WkBuilder *builder, gint32 pid, gint32 sort_index)
{
  given_to (builder, pid, FALSE)->sort_index = sort_index;
}

void
wk_builder_rank_thread (WkBuilder *builder, gint32 tid, gint32 sort_index)
{
  given_to (builder, tid, TRUE)->sort_index = sort_index;
}

/* ---- Tracks ---- */

WkGroupId
wk_builder_declare_group (WkBuilder *builder, WkStringId name, WkGroupId parent)
{
  const WkTrackGroup group = { name, parent };

  g_array_append_val (builder->groups, group);
  return builder->groups->len - 1;
}

guint32
wk_builder_declare_track (WkBuilder *builder, const WkTrackSpec *spec)
{
  g_array_append_vals (builder->track_specs, spec, 1);
  return WK_N_TRACK_TYPES + builder->track_specs->len - 1;
}

guint32
wk_builder_track_owner (WkBuilder *builder, guint32 track, gint32 id)
{
  WkScope scope = track < WK_N_TRACK_TYPES ? wk_track_info (track)->scope : WK_SCOPE_GLOBAL;

  if (scope == WK_SCOPE_PROCESS)
    return wk_process_for (builder, id);
  return scope == WK_SCOPE_GLOBAL ? 0 : id;
}

WkTrackId
wk_builder_add_track (WkBuilder *builder, guint32 track, guint32 owner, WkStringId name)
{
  const WkTrackSpec *spec = wk_builder_track_spec (builder, track);
  WkLanes *lanes = builder->sink.lanes;
  WkTrackId id;

  if (spec == NULL)
    return wk_lanes_add_track (lanes, track, owner, name);
  id = wk_lanes_add_track (lanes, spec->type,
                           wk_builder_track_owner (builder, spec->type, spec->pid), spec->name);
  wk_lanes_track (lanes, id)->unit = spec->unit;
  wk_lanes_track (lanes, id)->group = spec->group;
  return id;
}

/* ---- Properties ---- */

static WkProperty *
property_for (WkBuilder *builder, WkPropertyKind kind, const char *name)
{
  const WkProperty added = { kind, wk_string_pool_add_string (builder->strings, name) };
  const guint64 key = (guint64) kind << 32 | added.name;
  guint64 place = wk_id_map_get (&builder->properties_by_name, key);

  if (place == WK_ID_MAP_ABSENT)
    {
      place = builder->properties->len;
      g_array_append_val (builder->properties, added);
      wk_id_map_set (&builder->properties_by_name, key, place);
    }
  return &g_array_index (builder->properties, WkProperty, place);
}

void
wk_builder_set_fact (WkBuilder *builder, const char *name, WkStringId value)
{
  property_for (builder, WK_PROPERTY_FACT, name)->value = value;
}

void
wk_builder_add_source (WkBuilder *builder, const char *name, guint64 packets)
{
  property_for (builder, WK_PROPERTY_SOURCE, name)->packets += packets;
}

gboolean
wk_builder_has_source (const WkBuilder *builder, const char *name)
{
  const guint64 key =
      (guint64) WK_PROPERTY_SOURCE << 32 | wk_string_pool_add_string (builder->strings, name);

  return wk_id_map_get (&builder->properties_by_name, key) != WK_ID_MAP_ABSENT;
}
