/* A counter's value holds until its next sample, or to the end of the trace. */

#include "wk-builder-private.h"

#define NANOSECONDS 1e9

/* The difference is taken before any rounding: a cumulative count may have more digits than a
 * double. */
static double
change_between (const WkRowData *before, const WkRowData *after)
{
  if ((before->flags | after->flags) & WK_ROW_REAL)
    return wk_row_value (after) - wk_row_value (before);
  if (after->counter.integer < before->counter.integer)
    return -1;
  return (double) ((guint64) after->counter.integer - (guint64) before->counter.integer);
}

/* @row is the sample that the counter's latest one ended. */
static void
add_rate (WkBuilder *builder, const WkTrackSpec *spec, WkCounter *counter, WkWholeRow row)
{
  const double change = change_between (&row.data, &counter->sample.data);

  if (change < 0 || row.end == row.start)
    return;
  if (counter->rate_lane == WK_NONE)
    {
      WkTrackId id = wk_lanes_add_track (builder->sink.lanes, WK_TRACK_RATE, 0, spec->name);
      WkTrack *track = wk_lanes_track (builder->sink.lanes, id);

      track->unit = spec->rate_unit;
      track->group = spec->rate_group;
      track->source = counter->track;
      counter->rate_lane = wk_lanes_add_lane (builder->sink.lanes, id, WK_NONE);
    }
  row.data = (WkRowData){ counter->sample.data.event, WK_ROW_REAL };
  row.data.counter.real = change * spec->rate_scale * NANOSECONDS / (double) (row.end - row.start);
  wk_lanes_add_row (builder->sink.lanes, counter->rate_lane, &row);
}

/* @track is a WkRecord.track, here and below. */
static WkCounter *
add_counter (WkBuilder *builder, guint32 track, guint32 owner, WkStringId name)
{
  const WkTrackId id = wk_builder_add_track (builder, track, owner, name);
  const WkCounter added = { id, wk_lanes_add_lane (builder->sink.lanes, id, WK_NONE),
                            .rate_lane = WK_NONE };
  const guint place = builder->counters->len;

  if (track < WK_N_CPU_TRACKS)
    wk_builder_core (builder, owner);
  wk_id_map_set (&builder->named_tracks, wk_builder_track_key (track, owner, name), place);
  return &g_array_index (g_array_append_val (builder->counters, added), WkCounter, place);
}

/* With WK_RECORD_REAL, @value is the bits of a double. Rows are filled field by field:
 * reading a whole one that was just written in parts stalls the processor. */
static void
add_sample (WkBuilder *builder,
            guint32 track,
            guint32 owner,
            WkStringId name,
            const WkRecord *record,
            gint64 value)
{
  const WkTrackSpec *spec = wk_builder_track_spec (builder, track);
  const guint64 place =
      wk_id_map_get (&builder->named_tracks, wk_builder_track_key (track, owner, name));
  const WkWholeRow *ended = NULL;
  WkCounter *counter;

  if (G_UNLIKELY (place == WK_ID_MAP_ABSENT))
    counter = add_counter (builder, track, owner, name);
  else
    {
      WkWholeRow *row;

      counter = &g_array_index (builder->counters, WkCounter, place);
      ended = row = wk_lanes_new_row (builder->sink.lanes, counter->lane);
      *row = counter->sample;
      row->end = record->time;
    }
  counter->sample.start = record->time;
  counter->sample.data.event = builder->event;
  counter->sample.data.flags = record->flags & WK_RECORD_REAL ? WK_ROW_REAL : 0;
  counter->sample.data.counter.integer = value;
  if (spec != NULL && spec->rate_unit != 0 && ended != NULL)
    add_rate (builder, spec, counter, *ended);
}

/* The pid names only the counter's process: drivers put any number there, so it says nothing about
 * the thread that wrote it. */
void
wk_handle_counter (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  guint32 owner = wk_builder_track_owner (builder, record->track, record->counter.owner);

  add_sample (builder, record->track, owner, record->counter.name, record, record->counter.integer);
}

void
wk_handle_limits (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  add_sample (builder, WK_TRACK_CPU_MIN_LIMIT, record->limits.cpu, 0, record, record->limits.min);
  add_sample (builder, WK_TRACK_CPU_MAX_LIMIT, record->limits.cpu, 0, record, record->limits.max);
}

/* Hotplug is a ladder of states whose numbers differ from kernel to kernel, so only the direction
 * tells. On the way down, the CPU is offline from the first step that another CPU takes for it. */
void
wk_handle_hotplug_step (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkCore *core = wk_builder_core (builder, record->hotplug.cpu);
  const gint32 state = record->hotplug.state;
  gboolean going_down = state < record->hotplug.step || state < core->hotplug_state ||
                        (state == core->hotplug_state && core->online == 0);
  gint32 online =
      state > 0 && (!going_down || (record->cpu == record->hotplug.cpu && core->online != 0));

  if (online != core->online)
    add_sample (builder, WK_TRACK_CPU_ONLINE, record->hotplug.cpu, 0, record, online);
  core->online = online;
  core->hotplug_state = state;
}

/* A memory's id is a hash of its address, which the kernel uses again once the owner is gone. */
static WkUpid
find_memory_owner (const WkBuilder *builder, gint64 id)
{
  const guint64 upid = wk_id_map_get (&builder->memory_owners, id);

  if (upid == WK_ID_MAP_ABSENT ||
      wk_id_map_get (&builder->processes_by_pid,
                     g_array_index (builder->processes, WkProcess, upid).pid) != upid)
    return WK_NONE;
  return upid;
}

/* One task may change another's memory, as in reclaim. Whose it is was learnt from an earlier event
 * in which the owner changed it. */
void
wk_handle_rss (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  const WkUpid upid = record->rss.is_own ? wk_process_of_task (builder, task)
                                         : find_memory_owner (builder, record->rss.memory_id);

  if (record->rss.is_own)
    wk_id_map_set (&builder->memory_owners, record->rss.memory_id, upid);
  if (upid == WK_NONE)
    wk_builder_fault (builder, WK_FAULT_MEMORY_UNOWNED);
  else
    add_sample (builder, WK_TRACK_PROCESS_MEMORY, upid, record->rss.name, record,
                record->rss.bytes);
}

void
wk_counters_finish (WkBuilder *builder)
{
  for (guint i = 0; i < builder->counters->len; i++)
    {
      WkCounter *counter = &g_array_index (builder->counters, WkCounter, i);

      counter->sample.end = builder->summary.bounds.end;
      wk_lanes_add_row (builder->sink.lanes, counter->lane, &counter->sample);
    }
}
