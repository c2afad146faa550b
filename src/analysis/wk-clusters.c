/* CPUs that share a clock. The kernel reports a change once for each of them, microseconds apart,
 * so a bounded sample of one CPU's changes shows whether another has the same. */

#include "wk-derive.h"

#include <stdlib.h>

#include "wk-lookup.h"
#include "wk-three-way.h"

#define SAME_CHANGE WK_MSEC
#define SAMPLES 32
#define MATCHES_PER_MISS 4
/* Fewer changes may match by chance, as the opening values of a trace do. */
#define CONVINCING_CHANGES 4

typedef struct
{
  const WkLane *changes; /* the fullest of its CPUs' frequency lanes, or NULL */
  gint64 max_frequency;
  gint64 max_limit; /* or 0 */
  gint64 rank_by;
  guint id; /* in the order of their first CPUs */
  guint size;
} Group;

static guint32
lane_length (const WkLane *lane)
{
  return lane != NULL ? lane->end - lane->first : 0;
}

/* Returns 0 if the CPU has no such track. */
static gint64
highest_value (const WkTrace *trace, guint cpu, WkTrackType type)
{
  const WkLane *lane = wk_cpu_lane (trace, cpu, type);
  double highest = 0;

  for (guint32 n = 0; n < lane_length (lane); n++)
    {
      double value = wk_row_value (&trace->data[lane->first + n]);

      /* Drivers write the largest integer for "no limit". */
      if (value > highest && value < G_MAXINT32)
        highest = value;
    }
  return (gint64) highest;
}

/* Samples the lane with fewer changes, since a CPU misses those made while it is offline. */
static gboolean
change_together (const WkTrace *trace, const WkLane *a, const WkLane *b)
{
  const WkLane *few = lane_length (a) <= lane_length (b) ? a : b;
  const WkLane *many = few == a ? b : a;
  guint samples = MIN (lane_length (few), SAMPLES);
  guint matches = 0;
  guint misses = 0;

  for (guint i = 0; i < samples && misses * MATCHES_PER_MISS <= samples; i++)
    {
      WkRow row = few->first + (WkRow) ((guint64) i * lane_length (few) / samples);
      gint64 value = trace->data[row].counter.integer;
      WkRow other = wk_lane_first_from (trace, many, wk_row_start (trace, row) - SAME_CHANGE);
      /* A CPU that comes online reports the frequency that the others already have. */
      gboolean had_it = other > many->first && trace->data[other - 1].counter.integer == value;
      WkRow stop = MIN (many->end, other + SAMPLES);
      gboolean found = FALSE;

      for (; !found && other < stop &&
             wk_row_start (trace, other) <= wk_row_start (trace, row) + SAME_CHANGE;
           other++)
        found = trace->data[other].counter.integer == value;
      matches += found;
      misses += !found && !had_it;
    }
  return matches > 0 && misses * MATCHES_PER_MISS <= matches;
}

/* @changes and @max_limit are a CPU's. */
static gboolean
belongs_to (const WkTrace *trace, const Group *group, const WkLane *changes, gint64 max_limit)
{
  const gboolean limits_differ =
      max_limit > 0 && group->max_limit > 0 && max_limit != group->max_limit;

  if (limits_differ &&
      MIN (lane_length (changes), lane_length (group->changes)) < CONVINCING_CHANGES)
    return FALSE;
  return group->changes != NULL && change_together (trace, changes, group->changes);
}

static void
join (const WkTrace *trace, Group *group, WkCpu *cpus, guint cpu)
{
  const WkLane *changes = wk_cpu_lane (trace, cpu, WK_TRACK_CPU_FREQUENCY);

  cpus[cpu].cluster = (gint32) group->id;
  group->size++;
  group->max_frequency = MAX (group->max_frequency, cpus[cpu].max_frequency);
  if (lane_length (changes) > lane_length (group->changes))
    group->changes = changes;
}

/* Sets each .cluster to a place in @groups, and returns how many there are. Neighbours that ran
 * tasks but never changed frequency are taken for one group. */
static guint
form_groups (const WkTrace *trace, WkCpu *cpus, Group *groups)
{
  guint count = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const WkLane *changes = wk_cpu_lane (trace, cpu, WK_TRACK_CPU_FREQUENCY);
      const gint64 max_limit = highest_value (trace, cpu, WK_TRACK_CPU_MAX_LIMIT);
      const gint64 max_seen = highest_value (trace, cpu, WK_TRACK_CPU_FREQUENCY);
      guint id = count;

      cpus[cpu].cluster = -1;
      cpus[cpu].max_frequency = MAX (max_seen, max_limit);
      if (changes != NULL)
        {
          while (id > 0 && !belongs_to (trace, &groups[id - 1], changes, max_limit))
            id--;
          id = id > 0 ? id - 1 : count;
        }
      else if (wk_cpu_lane (trace, cpu, WK_TRACK_CPU_SCHED) == NULL)
        continue;
      else if (count > 0 && groups[count - 1].changes == NULL)
        id = count - 1;

      if (id == count)
        groups[count++].id = id;
      join (trace, &groups[id], cpus, cpu);
      groups[id].max_limit = MAX (groups[id].max_limit, max_limit);
    }
  return count;
}

/* Where most CPUs scale alone, as on x86, their highest frequencies tell only how busy each was. */
static gboolean
are_clusters (const Group *groups, guint count)
{
  guint alone = 0;
  guint shared = 0;

  for (guint i = 0; i < count; i++)
    {
      if (groups[i].changes == NULL)
        continue;
      if (groups[i].size == 1)
        alone++;
      else
        shared += groups[i].size;
    }
  return shared > 0 && shared >= alone;
}

/* CPUs are mostly numbered from little to big, and a short trace may not show a cluster's top. So
 * a group ranks below the one before it only if its frequency is known and clearly lower. */
static gint64
rank_after (const Group *group, gint64 before)
{
  gboolean is_lower = group->max_frequency > 0 && group->max_frequency < before - before / 10;

  return is_lower ? group->max_frequency : MAX (group->max_frequency, before);
}

static int
compare_groups (const void *a, const void *b)
{
  const Group *x = a;
  const Group *y = b;

  if (x->rank_by != y->rank_by)
    return x->rank_by < y->rank_by ? -1 : 1;
  return WK_THREE_WAY (x->id, y->id);
}

guint
wk_find_clusters (const WkTrace *trace, WkCpu *cpus)
{
  g_autofree Group *groups = g_new0 (Group, trace->n_cpus + 1);
  g_autofree guint *ranks = g_new0 (guint, trace->n_cpus + 1);
  guint count = form_groups (trace, cpus, groups);

  if (!are_clusters (groups, count))
    {
      for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
        cpus[cpu].cluster = -1;
      return 0;
    }

  for (guint i = 0; i < count; i++)
    groups[i].rank_by = rank_after (&groups[i], i > 0 ? groups[i - 1].rank_by : 0);
  qsort (groups, count, sizeof *groups, compare_groups);
  for (guint i = 0; i < count; i++)
    ranks[groups[i].id] = i;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      if (cpus[cpu].cluster < 0)
        continue;
      cpus[cpu].cluster = (gint32) ranks[cpus[cpu].cluster];
      cpus[cpu].max_frequency = groups[cpus[cpu].cluster].max_frequency;
    }
  return count;
}
