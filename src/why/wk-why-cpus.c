#include "wk-why-private.h"

typedef struct
{
  WkFollower sched;
  WkFollower frequency;
  WkFollower limit;
  WkFollower online;
} Cpu;

struct WkCpuWatch
{
  const WkTrace *trace;
  Cpu *cpus;
};

WkRow
wk_follow (const WkTrace *trace, WkFollower *follower, WkTime time, WkTime *until)
{
  const WkLane *lane = follower->lane;
  WkRow row = follower->next;

  if (lane == NULL)
    return WK_NONE;
  if (row < lane->end && wk_row_end (trace, row) <= time)
    row++;
  if ((row < lane->end && wk_row_end (trace, row) <= time) ||
      (row > lane->first && wk_row_end (trace, row - 1) > time))
    {
      row = wk_lane_first_from (trace, lane, time + 1);
      row -= row > lane->first && wk_row_end (trace, row - 1) > time;
    }
  follower->next = row;
  if (row == lane->end)
    return WK_NONE;
  *until = MIN (*until, wk_row_start (trace, row) > time ? wk_row_start (trace, row)
                                                         : wk_row_end (trace, row));
  return wk_row_start (trace, row) > time ? WK_NONE : row;
}

WkCpuWatch *
wk_cpu_watch_new (const WkTrace *trace)
{
  WkCpuWatch *watch = g_new (WkCpuWatch, 1);

  watch->trace = trace;
  watch->cpus = g_new (Cpu, trace->n_cpus);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    watch->cpus[cpu] = (Cpu){
      wk_follower (wk_cpu_lane (trace, cpu, WK_TRACK_CPU_SCHED)),
      wk_follower (wk_cpu_lane (trace, cpu, WK_TRACK_CPU_FREQUENCY)),
      wk_follower (
          wk_trace_lane (trace, wk_trace_limit_track (trace, cpu, WK_TRACK_CPU_MAX_LIMIT), 0)),
      wk_follower (wk_cpu_lane (trace, cpu, WK_TRACK_CPU_ONLINE)),
    };
  return watch;
}

void
wk_cpu_watch_free (WkCpuWatch *watch)
{
  g_free (watch->cpus);
  g_free (watch);
}

/* Returns @otherwise where the counter has no value. */
static gint64
value_at (const WkTrace *trace, WkFollower *counter, WkTime time, WkTime *until, gint64 otherwise)
{
  const WkRow row = wk_follow (trace, counter, time, until);

  return row != WK_NONE ? trace->data[row].counter.integer : otherwise;
}

static WkUtid
task_at (const WkTrace *trace, Cpu *cpu, WkTime time, WkTime *until)
{
  const WkRow row = wk_follow (trace, &cpu->sched, time, until);

  return row != WK_NONE ? trace->data[row].sched.utid : WK_NONE;
}

/* Whether a CPU other than the step's, in a cluster from @least_cluster up, is online and idle. */
static gboolean
finds_idle (WkCpuWatch *watch, WkStep *step, gint32 least_cluster)
{
  const WkTrace *trace = watch->trace;
  const WkTime time = step->range.start;
  WkTime all_busy_until = step->range.end;

  for (guint i = 0; i < trace->n_cpus; i++)
    {
      Cpu *cpu = &watch->cpus[i];
      WkTime until = step->range.end;

      if (i == (guint) step->cpu || trace->cpus[i].cluster < least_cluster)
        continue;
      if (task_at (trace, cpu, time, &until) == WK_UTID_IDLE &&
          value_at (trace, &cpu->online, time, &until, 1) != 0)
        {
          step->range.end = until;
          return TRUE;
        }
      all_busy_until = MIN (all_busy_until, until);
    }
  step->range.end = all_busy_until;
  return FALSE;
}

static void
fill_running (WkCpuWatch *watch, WkStep *step)
{
  const WkTrace *trace = watch->trace;
  const WkCpu *known = &trace->cpus[step->cpu];
  Cpu *cpu = &watch->cpus[step->cpu];
  WkRange *range = &step->range;
  const gint64 limit = value_at (trace, &cpu->limit, range->start, &range->end, 0);

  step->frequency = value_at (trace, &cpu->frequency, range->start, &range->end, 0);
  /* A limit above the frequency that the governor chose holds nothing back. */
  if (limit < known->max_frequency && (step->frequency == 0 || step->frequency >= limit))
    step->limit = limit;
  if (known->cluster >= 0 && (guint) known->cluster + 1 < trace->summary->n_clusters &&
      finds_idle (watch, step, known->cluster + 1))
    step->flags |= WK_STEP_BIGGER_IDLE;
}

static void
fill_runnable (WkCpuWatch *watch, WkStep *step)
{
  const WkTrace *trace = watch->trace;
  WkRange *range = &step->range;

  step->on_cpu = task_at (trace, &watch->cpus[step->cpu], range->start, &range->end);
  if (step->on_cpu == WK_UTID_IDLE)
    return;
  for (guint i = 0; i < trace->n_cpus; i++)
    if (value_at (trace, &watch->cpus[i].online, range->start, &range->end, 1) == 0)
      step->flags |= WK_STEP_OFFLINE;
  if (finds_idle (watch, step, G_MININT32))
    step->flags |= WK_STEP_OTHER_IDLE;
}

void
wk_cpu_watch_fill (WkCpuWatch *watch, WkStep *step)
{
  if (step->kind == WK_STEP_RUNNING)
    fill_running (watch, step);
  else
    fill_runnable (watch, step);
}
