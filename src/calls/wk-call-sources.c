#include "wk-call-sources.h"

#include <glib/gi18n.h>

#include "wk-facts.h"
#include "wk-id-map.h"
#include "wk-three-way.h"

#define BIT(type) ((guint64) 1 << (type))

G_STATIC_ASSERT (WK_N_TRACK_TYPES <= 64);

static const WkMeasure measures[WK_N_MEASURES] = {
  { WK_MEASURE_WALL, "wall", N_ ("Wall time"), WK_UNIT_NANOSECONDS },
  { WK_MEASURE_THREAD, "thread", N_ ("Thread time"), WK_UNIT_NANOSECONDS },
  { WK_MEASURE_SAMPLES, "samples", N_ ("Samples"), WK_UNIT_SAMPLES },
  { WK_MEASURE_EVENTS, "events", N_ ("Event count"), WK_UNIT_EVENTS },
  { WK_MEASURE_WEIGHT, "weight", N_ ("Weight"), WK_UNIT_WEIGHT },
  { WK_MEASURE_UNRELEASED, "unreleased", N_ ("Unreleased bytes"), WK_UNIT_BYTES },
  { WK_MEASURE_UNRELEASED_COUNT, "unreleased-count", N_ ("Unreleased allocations"), WK_UNIT_COUNT },
  { WK_MEASURE_ALLOCATED, "allocated", N_ ("Allocated bytes"), WK_UNIT_BYTES },
  { WK_MEASURE_ALLOCATED_COUNT, "allocated-count", N_ ("Allocations"), WK_UNIT_COUNT },
  { WK_MEASURE_SIZE, "size", N_ ("Size"), WK_UNIT_BYTES },
  { WK_MEASURE_OBJECTS, "objects", N_ ("Objects"), WK_UNIT_COUNT },
};

/* A thread's tracks cover the same time, so each kind is a source of its own. The best first. */
static const struct
{
  const char *id;
  const char *title;
  guint64 track_types;
} timed_sources[] = {
  { "kernel-functions", N_ ("Kernel functions"),
    BIT (WK_TRACK_THREAD_FUNCTIONS) | BIT (WK_TRACK_CPU_FUNCTIONS) },
  { "slices", N_ ("Timed calls"), BIT (WK_TRACK_THREAD_SLICES) },
  { "async", N_ ("Async slices"),
    BIT (WK_TRACK_PROCESS_ASYNC) | BIT (WK_TRACK_PROCESS_SLICES) | BIT (WK_TRACK_GLOBAL_SLICES) },
  { "syscalls", N_ ("System calls"), BIT (WK_TRACK_THREAD_SYSCALLS) },
  { "binder", N_ ("Binder"), BIT (WK_TRACK_THREAD_BINDER) },
  { "workqueue", N_ ("Workqueue"), BIT (WK_TRACK_THREAD_WORKQUEUE) },
};

static const struct
{
  const char *id;
  const char *title;
  WkCallSourceKind kind;
  WkMeasureKind first_measure;
  guint n_measures;
} profile_sources[] = {
  [WK_PROFILE_SAMPLES] = { "samples", N_ ("Samples"), WK_SOURCE_SAMPLES, WK_MEASURE_SAMPLES, 1 },
  [WK_PROFILE_STACKS] = { "stacks", N_ ("Stacks"), WK_SOURCE_STACKS, WK_MEASURE_WEIGHT, 1 },
  [WK_PROFILE_NATIVE_HEAP] = { "native-heap", N_ ("Native heap"), WK_SOURCE_NATIVE_HEAP,
                               WK_MEASURE_UNRELEASED, 4 },
  [WK_PROFILE_JAVA_HEAP] = { "java-heap", N_ ("Java heap"), WK_SOURCE_JAVA_HEAP, WK_MEASURE_SIZE,
                             2 },
};

static void
free_source (gpointer data)
{
  WkCallSource *source = data;

  g_free (source->id);
  g_free (source->title);
  g_free (source->dumps);
  g_free (source);
}

static WkMeasure *
add_measure (WkCallSource *source, WkMeasureKind kind)
{
  WkMeasure *measure = &source->measures[source->n_measures++];

  *measure = measures[kind];
  measure->title = _(measure->title);
  return measure;
}

/* ---- Profiles ---- */

static const char *
event_of (const WkTrace *trace, const WkCallSource *source)
{
  return wk_trace_string (trace, trace->profiles[source->profile].name);
}

/* Its period is in nanoseconds. Modifiers may follow the name: "cpu-clock:u". */
static gboolean
is_clock (const char *event)
{
  return g_str_has_prefix (event, "cpu-clock") || g_str_has_prefix (event, "task-clock");
}

static WkCallSource *
new_profile_source (const WkTrace *trace, guint32 id)
{
  const WkProfile *profile = &trace->profiles[id];
  const char *name = wk_trace_string (trace, profile->name);
  const char *title = _(profile_sources[profile->kind].title);
  WkCallSource *source = g_new0 (WkCallSource, 1);

  source->id =
      g_strconcat (profile_sources[profile->kind].id, *name != '\0' ? ":" : "", name, NULL);
  source->title = *name != '\0' ? g_strdup_printf ("%s (%s)", title, name) : g_strdup (title);
  source->kind = profile_sources[profile->kind].kind;
  source->profile = id;
  for (guint i = 0; i < profile_sources[profile->kind].n_measures; i++)
    add_measure (source, profile_sources[profile->kind].first_measure + i);
  if (source->kind == WK_SOURCE_STACKS)
    source->measures[0].decimals = profile->decimals;
  return source;
}

static void
add_periods (const WkTrace *trace, WkCallSource *source)
{
  WkMeasure *measure = add_measure (source, WK_MEASURE_EVENTS);

  if (is_clock (event_of (trace, source)))
    measure->title = _("CPU time");
  else if (g_str_equal (event_of (trace, source), "off-cpu"))
    measure->title = _("Time off the CPU");
  else
    return;
  measure->unit = WK_UNIT_NANOSECONDS;
}

static void
add_dump (WkCallSource *source, const WkSample *sample, WkIdMap *latest)
{
  const guint64 key = (guint64) sample->profile << 32 | sample->owner;
  const guint64 last = wk_id_map_get (latest, key);

  if (last != WK_ID_MAP_ABSENT && source->dumps[last].time == sample->time)
    return;
  /* The array doubles whenever its length is a power of two. */
  if ((source->n_dumps & (source->n_dumps - 1)) == 0)
    source->dumps = g_renew (WkHeapDump, source->dumps, MAX (1, (gsize) source->n_dumps * 2));
  source->dumps[source->n_dumps] = (WkHeapDump){ sample->time, sample->owner };
  wk_id_map_set (latest, key, source->n_dumps++);
}

/* Finds the dumps of heaps, and which samples have periods. @sources is by profile. */
static void
survey_samples (const WkTrace *trace, WkCallSource *const *sources)
{
  g_auto (WkIdMap) latest = { 0 };
  guint n_open = 0;

  for (guint32 id = 0; id < trace->n_profiles; id++)
    n_open += sources[id]->kind != WK_SOURCE_STACKS;
  for (guint32 id = 0; id < trace->n_samples && n_open > 0; id++)
    {
      const WkSample *sample = &trace->samples[id];
      WkCallSource *source = sources[sample->profile];

      if (wk_call_source_is_heap (source))
        add_dump (source, sample, &latest);
      else if (source->kind == WK_SOURCE_SAMPLES && source->n_measures == 1 && sample->weight > 1)
        {
          add_periods (trace, source);
          n_open--;
        }
    }
}

/* Of several events, one that stands for time on a CPU is the likeliest to be wanted. */
static gboolean
stands_for_cpu (const char *event)
{
  return is_clock (event) || strstr (event, "cycles") != NULL;
}

static int
compare_profiles (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkTrace *trace = user_data;
  const WkCallSource *first = *(WkCallSource *const *) a;
  const WkCallSource *second = *(WkCallSource *const *) b;
  const int by_event =
      stands_for_cpu (event_of (trace, second)) - stands_for_cpu (event_of (trace, first));
  const guint32 first_count = trace->profiles[first->profile].n_samples;
  const guint32 second_count = trace->profiles[second->profile].n_samples;

  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  return by_event != 0 ? by_event : WK_THREE_WAY (second_count, first_count);
}

/* A profile is recorded on purpose, so any comes before the slices. */
static void
add_profiles (const WkTrace *trace, GPtrArray *sources)
{
  g_autofree WkCallSource **all = g_new0 (WkCallSource *, trace->n_profiles + 1);

  for (guint32 id = 0; id < trace->n_profiles; id++)
    all[id] = new_profile_source (trace, id);
  survey_samples (trace, all);
  for (guint32 id = 0; id < trace->n_profiles; id++)
    if (trace->profiles[id].n_samples > 0)
      g_ptr_array_add (sources, all[id]);
    else
      free_source (all[id]);
  g_ptr_array_sort_with_data (sources, compare_profiles, (gpointer) trace);
}

/* ---- Slices ---- */

static gboolean
has_thread_time (const WkTrace *trace)
{
  for (guint32 i = 0; i < trace->n_slice_extras; i++)
    if (trace->slice_extras[i].thread_dur >= 0)
      return TRUE;
  return FALSE;
}

/* An ART trace may have the thread clock alone. */
static void
add_clocks (const WkTrace *trace, WkCallSource *source)
{
  const WkProperty *clock = wk_trace_property (trace, WK_PROPERTY_FACT, "art_clock");
  const gboolean has_thread =
      source->track_types == BIT (WK_TRACK_THREAD_SLICES) && has_thread_time (trace);

  if (!has_thread || clock == NULL ||
      !g_str_equal (wk_trace_string (trace, clock->value), "thread-cpu"))
    add_measure (source, WK_MEASURE_WALL);
  if (has_thread)
    add_measure (source, WK_MEASURE_THREAD);
}

static void
add_timed (const WkTrace *trace, GPtrArray *sources)
{
  guint64 present = 0;

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    present |= BIT (trace->tracks[id].type);
  for (guint i = 0; i < G_N_ELEMENTS (timed_sources); i++)
    if (present & timed_sources[i].track_types)
      {
        WkCallSource *source = g_new0 (WkCallSource, 1);

        source->id = g_strdup (timed_sources[i].id);
        source->title = g_strdup (_(timed_sources[i].title));
        source->kind = WK_SOURCE_TIMED;
        source->track_types = timed_sources[i].track_types;
        source->profile = WK_NONE;
        add_clocks (trace, source);
        g_ptr_array_add (sources, source);
      }
}

/* ---- The list ---- */

GPtrArray *
wk_call_sources_new (const WkTrace *trace)
{
  GPtrArray *sources = g_ptr_array_new_with_free_func (free_source);

  add_profiles (trace, sources);
  add_timed (trace, sources);
  return sources;
}

const WkCallSource *
wk_call_sources_find (const GPtrArray *sources, const char *id)
{
  for (guint i = 0; i < sources->len; i++)
    if (g_strcmp0 (((const WkCallSource *) sources->pdata[i])->id, id) == 0)
      return sources->pdata[i];
  return NULL;
}

const WkMeasure *
wk_call_source_measure (const WkCallSource *source, const char *id)
{
  for (guint i = 0; i < source->n_measures; i++)
    if (g_strcmp0 (source->measures[i].id, id) == 0)
      return &source->measures[i];
  return NULL;
}

/* A process may have a track for each heap, so the time of its first instant tells which. */
static gboolean
has_dump_on (const WkCallSource *source,
             const WkTrace *trace,
             const WkTrack *track,
             gboolean at_start)
{
  const WkTime time = wk_row_start (trace, trace->lanes[track->first_lane].first);

  for (guint i = 0; i < source->n_dumps; i++)
    if (source->dumps[i].upid == track->owner && (!at_start || source->dumps[i].time == time))
      return TRUE;
  return FALSE;
}

const WkCallSource *
wk_call_sources_of_track (const GPtrArray *sources, const WkTrace *trace, WkTrackId id)
{
  const WkTrack *track = id < trace->n_tracks ? &trace->tracks[id] : NULL;
  const WkCallSource *fallback = NULL;

  for (guint i = 0; track != NULL && i < sources->len; i++)
    {
      const WkCallSource *source = sources->pdata[i];

      if ((source->track_types & BIT (track->type)) ||
          (track->type == WK_TRACK_THREAD_SAMPLED && source->kind == WK_SOURCE_SAMPLES) ||
          (track->type == WK_TRACK_PROCESS_HEAP && has_dump_on (source, trace, track, TRUE)))
        return source;
      if (fallback == NULL && track->type == WK_TRACK_PROCESS_HEAP &&
          has_dump_on (source, trace, track, FALSE))
        fallback = source;
    }
  return fallback;
}
