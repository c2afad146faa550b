/* Samples, stacks and heaps: summed by callsite, and then merged by name. */

#include "wk-id-map.h"
#include "wk-merger.h"
#include "wk-samples.h"

/* What a heap holds at the range's end was allocated at any time before. */
static WkRows
samples_to_read (const WkCalls *calls)
{
  const WkTrace *trace = calls->info.trace;
  const WkMeasureKind measure = calls->info.measure.kind;
  const gboolean is_held = calls->info.kind == WK_SOURCE_JAVA_HEAP ||
                           measure == WK_MEASURE_UNRELEASED ||
                           measure == WK_MEASURE_UNRELEASED_COUNT;

  if (calls->info.kind == WK_SOURCE_STACKS)
    return (WkRows){ 0, trace->n_samples };
  return (WkRows){ is_held ? 0 : wk_first_sample_from (trace, calls->range.start),
                   wk_first_sample_from (trace, calls->range.end) };
}

static gboolean
reads_sample (const WkCalls *calls, const WkSample *sample)
{
  const WkCallSourceKind kind = calls->info.kind;

  return sample->profile == calls->profile &&
         (kind == WK_SOURCE_STACKS ||
          wk_is_chosen (kind == WK_SOURCE_SAMPLES ? calls->owners.threads : calls->owners.heaps,
                        sample->owner));
}

static gint64
value_of (const WkSample *sample, WkMeasureKind measure)
{
  switch (measure)
    {
    case WK_MEASURE_SAMPLES:
    case WK_MEASURE_UNRELEASED_COUNT:
    case WK_MEASURE_OBJECTS:
      return sample->count;
    case WK_MEASURE_ALLOCATED:
      return MAX (0, sample->weight);
    case WK_MEASURE_ALLOCATED_COUNT:
      return MAX (0, sample->count);
    default:
      return sample->weight;
    }
}

/* For a walk backwards in time: whether @time is the first that @latest has seen of @owner. */
static gboolean
is_latest_dump (WkIdMap *latest, guint32 owner, WkTime time)
{
  /* Times are offset so that none reads as absent. */
  const guint64 stamp = (guint64) time + WK_TIME_MAX;

  if (wk_id_map_get (latest, owner) == WK_ID_MAP_ABSENT)
    wk_id_map_set (latest, owner, stamp);
  return wk_id_map_get (latest, owner) == stamp;
}

/* @sums is by callsite, with one more for samples that have no stack. */
static gboolean
sum_samples (WkMerger *merger, gint64 *sums, GError **error)
{
  WkCalls *calls = merger->calls;
  const WkTrace *trace = calls->info.trace;
  const WkRows samples = samples_to_read (calls);
  g_auto (WkIdMap) latest = { 0 };

  for (guint32 id = samples.end; id-- > samples.first;)
    {
      const WkSample *sample = &trace->samples[id];
      gint64 *sum = &sums[MIN (sample->callsite, trace->n_callsites)];

      if (wk_calls_cancelled (id, merger->cancellable, error))
        return FALSE;
      if (!reads_sample (calls, sample) || (calls->info.kind == WK_SOURCE_JAVA_HEAP &&
                                            !is_latest_dump (&latest, sample->owner, sample->time)))
        continue;
      calls->info.n_read++;
      merger->overflowed |=
          __builtin_add_overflow (*sum, value_of (sample, calls->info.measure.kind), sum);
    }
  return TRUE;
}

gboolean
wk_merge_profile (WkMerger *merger, GError **error)
{
  const WkTrace *trace = merger->calls->info.trace;
  const guint32 count = trace->n_callsites;
  wk_autobulk gint64 *sums = wk_bulk_new0 (gint64, count + 1);
  /* By callsite: first whether any value lies at or under it, then its path. */
  wk_autobulk WkPathId *paths = wk_bulk_new0 (WkPathId, count + 1);

  if (!sum_samples (merger, sums, error))
    return FALSE;
  for (WkCallsiteId id = count; id-- > 0;)
    if (sums[id] > 0 || paths[id])
      paths[id] = paths[MIN (trace->callsites[id].parent, count)] = TRUE;

  paths[count] = WK_ROOT_PATH;
  for (WkCallsiteId id = 0; id < count; id++)
    {
      const WkCallsite *callsite = &trace->callsites[id];

      if (id % WK_CALLS_CHECK_EVERY == 0 && !wk_merger_check (merger, error))
        return FALSE;
      if (!paths[id])
        continue;
      paths[id] = wk_merger_enter (merger, paths[MIN (callsite->parent, count)], callsite->name,
                                   callsite->module);
      wk_merger_count (merger, paths[id], MAX (0, sums[id]));
    }
  if (sums[count] > 0)
    wk_merger_count (merger, wk_merger_enter (merger, WK_ROOT_PATH, 0, 0), sums[count]);
  return TRUE;
}

/* ---- Stepping ---- */

/* Returns a flag for each callsite, and one more for no stack: whether it holds @name. */
static guint8 *
find_holders (const WkTrace *trace, WkStringId name)
{
  guint8 *holds = g_new0 (guint8, trace->n_callsites + 1);

  for (WkCallsiteId id = 0; id < trace->n_callsites; id++)
    holds[id] = trace->callsites[id].name == name ||
                holds[MIN (trace->callsites[id].parent, trace->n_callsites)];
  holds[trace->n_callsites] = name == 0;
  return holds;
}

static WkRow
span_of (const WkTrace *trace, const WkSample *sample, WkStringId name)
{
  const WkTrackId track = wk_trace_thread_track (trace, sample->owner, WK_TRACK_THREAD_SAMPLED);
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      const WkRows rows =
          wk_lane_rows_in (trace, lane, (WkRange){ sample->time, sample->time + 1 });

      for (WkRow row = rows.first; row < rows.end; row++)
        if (trace->data[row].slice.name == name)
          return row;
    }
  return WK_NONE;
}

gboolean
wk_step_to_sample (const WkCalls *calls,
                   WkStringId name,
                   gboolean forwards,
                   WkCallPlace *place,
                   GCancellable *cancellable)
{
  const WkTrace *trace = calls->info.trace;
  const WkRows samples = samples_to_read (calls);
  g_autofree guint8 *holds = find_holders (trace, name);
  /* The first sample that is not behind the place. */
  const gint64 edge = place->id != WK_NONE ? (gint64) place->id + forwards
                                           : wk_first_sample_from (trace, place->range.start);

  for (gint64 id = forwards ? MAX (edge, samples.first) : MIN (edge, samples.end) - 1;
       id >= samples.first && id < samples.end && !wk_calls_cancelled (id, cancellable, NULL);
       id += forwards ? 1 : -1)
    {
      const WkSample *sample = &trace->samples[id];

      if (reads_sample (calls, sample) && holds[MIN (sample->callsite, trace->n_callsites)])
        {
          *place = (WkCallPlace){ { sample->time, sample->time },
                                  id,
                                  span_of (trace, sample, name),
                                  sample->event,
                                  sample->owner };
          return TRUE;
        }
    }
  return FALSE;
}

/* ---- The classes of a Java heap ---- */

static int
compare_classes (gconstpointer a, gconstpointer b, gpointer trace)
{
  const WkHeapClass *first = a;
  const WkHeapClass *second = b;

  if (first->retained != second->retained)
    return first->retained > second->retained ? -1 : 1;
  return strcmp (wk_trace_string (trace, first->name), wk_trace_string (trace, second->name));
}

GArray *
wk_heap_classes_new (const WkTrace *trace, const WkCallRequest *request)
{
  GArray *classes = g_array_new (FALSE, FALSE, sizeof (WkHeapClass));
  g_auto (WkIdMap) latest = { 0 };
  g_auto (WkOwners) owners = { 0 };

  wk_owners_init (&owners, trace, request);
  for (guint32 id = trace->n_heap_classes; id-- > 0;)
    {
      const WkHeapClass *class = &trace->heap_classes[id];

      if (class->time < request->range.end && wk_is_chosen (owners.heaps, class->upid) &&
          is_latest_dump (&latest, class->upid, class->time))
        g_array_append_vals (classes, class, 1);
    }
  g_array_sort_with_data (classes, compare_classes, (gpointer) trace);
  return classes;
}
