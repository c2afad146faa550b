/* Merges each thread's samples into spans: runs of samples that share a frame.
 *
 * How long a sample stands for, and which event a thread's spans show, is known only at the end.
 * Until then the samples, and the times at which their threads left the CPU, wait in a file. */

#include "wk-builder-private.h"
#include "wk-bulk.h"

/* Gaps are tallied in classes, 2 to the this in each power of two. */
#define CLASS_BITS 3
#define N_CLASSES (64 << CLASS_BITS)

#define LONGEST_INTERVAL (100 * WK_MSEC)
#define ASSUMED_INTERVAL WK_MSEC

/* A smaller weight of a clock's sample is a count, not a period. */
#define SHORTEST_PERIOD WK_USEC

#define STEPS_BETWEEN_CHECKS 1024

typedef struct
{
  WkTime time;
  gint64 weight;
  WkUtid utid;
  WkCallsiteId callsite;
  WkEventId event;
  guint32 profile; /* or WK_NONE where the thread left the CPU */
} Step;

/* A thread's spans show the event of the highest rank that it has. */
typedef enum
{
  RANK_OFF_CPU, /* never that event, but shown between its samples */
  RANK_OTHER,
  RANK_CYCLES,
  RANK_CLOCK,
} Rank;

typedef struct
{
  Rank rank;
  guint32 n_samples;
  WkTime interval;
} Series;

typedef struct
{
  WkStack stack; /* its keys are callsites */
  guint32 profile;
  WkTime latest;   /* of its samples, or -1 */
  WkTime interval; /* of its latest sample on a CPU */
  WkTime end;      /* of the time that its latest sample stands for */
  WkTime deadline; /* a sample from then on starts new spans */
  gboolean is_off_cpu;
} Thread;

typedef struct
{
  WkBuilder *builder;
  WkStackSink sink;
  const Step *steps;
  gsize n_steps;
  const WkCallsite *callsites;
  guint32 *depths; /* by callsite, from 0 */
  Series *series;  /* by profile */
  Thread *threads; /* by utid */
  GArray *path;
} Merging;

void
wk_sampled_spans_add (WkBuilder *builder, WkTask *task, const WkSample *sample)
{
  /* The idle task is on many CPUs at once. */
  if (task->utid == WK_UTID_IDLE)
    return;
  task->is_being_sampled = TRUE;
  WK_FILE_WRITER_PUT (&builder->sampled_steps, Step,
                      (Step){ sample->time, sample->weight, task->utid, sample->callsite,
                              sample->event, sample->profile });
}

void
wk_handle_off_cpu (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  if (task == NULL || !task->is_being_sampled)
    return;
  task->is_being_sampled = FALSE;
  WK_FILE_WRITER_PUT (&builder->sampled_steps, Step,
                      (Step){ .time = record->time, .utid = task->utid, .profile = WK_NONE });
}

/* ---- Which samples, and how long each lasts ---- */

static Rank
rank_of (const char *event)
{
  if (g_str_equal (event, WK_OFF_CPU_EVENT))
    return RANK_OFF_CPU;
  if (g_str_has_prefix (event, "cpu-clock") || g_str_has_prefix (event, "task-clock"))
    return RANK_CLOCK;
  return strstr (event, "cycles") != NULL ? RANK_CYCLES : RANK_OTHER;
}

static gboolean
is_better (const Series *series, const Series *other)
{
  return series->rank != other->rank ? series->rank > other->rank
                                     : series->n_samples > other->n_samples;
}

static void
choose_profiles (Merging *merging)
{
  for (const Step *step = merging->steps; step < merging->steps + merging->n_steps; step++)
    {
      guint32 *chosen = &merging->threads[step->utid].profile;

      if (step->profile != WK_NONE &&
          (*chosen == WK_NONE ||
           is_better (&merging->series[step->profile], &merging->series[*chosen])))
        *chosen = step->profile;
    }
}

static guint64
class_of (guint32 profile, WkTime gap)
{
  const guint shift = MAX (63 - __builtin_clzll (gap), CLASS_BITS) - CLASS_BITS;

  return (guint64) profile * N_CLASSES + (shift << CLASS_BITS) + (gap >> shift);
}

/* An event's interval is the commonest gap between two samples of a thread. The rate of sampling
 * makes a sharp peak among the gaps, where a median would follow the threads' sleeps. */
static void
find_intervals (Merging *merging, guint n_profiles)
{
  g_auto (WkIdMap) counts = { 0 };
  g_auto (WkIdMap) sums = { 0 };
  g_autofree guint64 *most = g_new0 (guint64, n_profiles);

  for (const Step *step = merging->steps; step < merging->steps + merging->n_steps; step++)
    {
      Thread *thread = &merging->threads[step->utid];
      const WkTime gap = thread->latest >= 0 ? step->time - thread->latest : 0;
      guint64 class;
      guint64 count;
      guint64 sum;

      if (step->profile != thread->profile)
        continue;
      thread->latest = step->time;
      if (gap <= 0 || gap > LONGEST_INTERVAL)
        continue;
      class = class_of (step->profile, gap);
      count = wk_id_map_get (&counts, class);
      sum = (count != WK_ID_MAP_ABSENT ? wk_id_map_get (&sums, class) : 0) + gap;
      count = count != WK_ID_MAP_ABSENT ? count + 1 : 1;
      wk_id_map_set (&counts, class, count);
      wk_id_map_set (&sums, class, sum);
      if (count > most[step->profile])
        {
          most[step->profile] = count;
          merging->series[step->profile].interval = (WkTime) (sum / count);
        }
    }
}

/* ---- Spans ---- */

static void
close_down_to (Merging *merging, Thread *thread, guint depth, WkTime time)
{
  while (thread->stack.depth > depth)
    wk_stack_end (&thread->stack, &merging->sink, time);
}

static void
open_frames (Merging *merging, Thread *thread, const Step *step)
{
  WkStack *stack = &thread->stack;
  GArray *path = g_array_set_size (merging->path, 0);
  WkCallsiteId at = step->callsite;

  if (at != WK_NONE && merging->depths[at] >= WK_MOST_OPEN_SLICES)
    wk_summary_count (&merging->builder->summary, WK_FAULT_TOO_DEEP,
                      merging->depths[at] + 1 - WK_MOST_OPEN_SLICES, step->event);
  for (; at != WK_NONE; at = merging->callsites[at].parent)
    {
      const guint depth = merging->depths[at];

      if (depth < stack->depth && stack->open[depth].key == at)
        break;
      if (depth < WK_MOST_OPEN_SLICES)
        g_array_append_val (path, at);
    }
  close_down_to (merging, thread, at != WK_NONE ? merging->depths[at] + 1 : 0, step->time);

  if (stack->n_lanes == 0 && path->len > 0)
    {
      stack->track =
          wk_lanes_add_track (merging->sink.lanes, WK_TRACK_THREAD_SAMPLED, step->utid, 0);
      wk_lanes_track (merging->sink.lanes, stack->track)->source = thread->profile;
    }
  for (guint i = path->len; i-- > 0;)
    {
      at = g_array_index (path, WkCallsiteId, i);
      wk_stack_begin (stack, &merging->sink, step->time, merging->callsites[at].name, at,
                      step->event);
    }
}

static void
take_step (Merging *merging, const Step *step)
{
  Thread *thread = &merging->threads[step->utid];
  const WkTime left = merging->builder->summary.bounds.end + 1 - step->time;
  const Series *series;

  if (step->profile == WK_NONE)
    {
      if (!thread->is_off_cpu)
        close_down_to (merging, thread, 0, MIN (thread->end, step->time));
      return;
    }
  series = &merging->series[step->profile];
  if (step->profile != thread->profile && series->rank != RANK_OFF_CPU)
    return;
  if (step->time >= thread->deadline)
    close_down_to (merging, thread, 0, thread->end);
  open_frames (merging, thread, step);

  thread->is_off_cpu = series->rank == RANK_OFF_CPU;
  if (!thread->is_off_cpu)
    thread->interval = series->rank == RANK_CLOCK && step->weight >= SHORTEST_PERIOD
                           ? MIN (step->weight, left)
                           : series->interval;
  thread->end = step->time + CLAMP (thread->is_off_cpu ? step->weight : thread->interval, 0, left);
  if (__builtin_add_overflow (thread->end, thread->interval, &thread->deadline))
    thread->deadline = G_MAXINT64;
}

static gboolean
merge (Merging *merging, GCancellable *cancellable, GError **error)
{
  for (gsize i = 0; i < merging->n_steps; i++)
    {
      take_step (merging, &merging->steps[i]);
      if (i % STEPS_BETWEEN_CHECKS == 0 &&
          (g_cancellable_set_error_if_cancelled (cancellable, error) ||
           !wk_lanes_check (merging->sink.lanes, error)))
        return FALSE;
    }
  for (WkUtid utid = 0; utid < merging->builder->tasks->len; utid++)
    close_down_to (merging, &merging->threads[utid], 0, merging->threads[utid].end);
  return TRUE;
}

static Series *
list_series (WkStringPool *strings, const GArray *profiles)
{
  Series *series = g_new (Series, profiles->len);

  for (guint i = 0; i < profiles->len; i++)
    {
      const WkProfile *profile = &g_array_index (profiles, WkProfile, i);
      g_autofree char *event = wk_string_pool_dup (strings, profile->name);

      series[i] = (Series){ rank_of (event), profile->n_samples, ASSUMED_INTERVAL };
    }
  return series;
}

static guint32 *
list_depths (const WkCallsite *callsites, guint32 count)
{
  guint32 *depths = wk_bulk_new0 (guint32, count);

  for (guint32 i = 0; i < count; i++)
    if (callsites[i].parent != WK_NONE)
      depths[i] = depths[callsites[i].parent] + 1;
  return depths;
}

gboolean
wk_sampled_spans_finish (WkBuilder *builder,
                         const GArray *profiles,
                         const WkCallsite *callsites,
                         guint32 n_callsites,
                         GCancellable *cancellable,
                         GError **error)
{
  WkSummary uncounted = { 0 }; /* spans are no slices */
  Merging merging = { .builder = builder, .sink = { builder->sink.lanes, &uncounted } };
  WkMapping steps;
  gboolean done;

  if (wk_file_writer_size (&builder->sampled_steps) == 0 || builder->summary.clock == WK_CLOCK_NONE)
    return TRUE;
  if (!wk_file_writer_map (&builder->sampled_steps, &steps, error))
    return FALSE;
  merging.steps = steps.data;
  merging.n_steps = steps.size / sizeof (Step);
  merging.callsites = callsites;
  merging.depths = list_depths (callsites, n_callsites);
  merging.series = list_series (builder->strings, profiles);
  merging.threads = g_new (Thread, builder->tasks->len);
  merging.path = g_array_new (FALSE, FALSE, sizeof (WkCallsiteId));
  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    merging.threads[utid] = (Thread){ .profile = WK_NONE, .latest = -1 };

  choose_profiles (&merging);
  find_intervals (&merging, profiles->len);
  done = merge (&merging, cancellable, error);

  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    wk_stack_clear (&merging.threads[utid].stack);
  g_array_unref (merging.path);
  g_free (merging.threads);
  g_free (merging.series);
  wk_bulk_free (merging.depths);
  wk_mapping_clear (&steps);
  return done;
}
