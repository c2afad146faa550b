#include "wk-json-flows.h"

/* A slice with many arrows is not searched from end to end for each. */
#define MOST_CHILDREN_PASSED 64

static WkTime
start_of (const WkJsonFlows *flows, WkRow row)
{
  return wk_export_job_time (flows->job, wk_row_start (flows->job->trace, row));
}

static gboolean
leaves (const WkJsonFlows *flows, WkRow row)
{
  guint count;
  const WkFlow *out = wk_row_flows_out (flows->job->trace, row, &count);

  for (guint i = 0; i < count; i++)
    if (flows->has_row (out[i].to, flows->user_data))
      return TRUE;
  return FALSE;
}

/* Returns the slice whose arrow to @row `bind_id` names, or WK_NONE. */
static WkRow
bound_source (const WkJsonFlows *flows, WkRow row)
{
  guint count;
  const WkFlow *in = wk_row_flows_in (flows->job->trace, row, &count);

  for (guint i = 0; i < count; i++)
    if (flows->has_row (in[i].from, flows->user_data) &&
        start_of (flows, in[i].from) <= start_of (flows, row))
      return leaves (flows, row) ? WK_NONE : in[i].from;
  return WK_NONE;
}

void
wk_json_flows_append_binding (const WkJsonFlows *flows, WkRow row)
{
  WkRow source;

  if (flows->job->trace->n_flows == 0)
    return;
  if (leaves (flows, row))
    g_string_append_printf (flows->job->text, ",\"bind_id\":\"0x%x\",\"flow_out\":true", row + 1);
  else if ((source = bound_source (flows, row)) != WK_NONE)
    g_string_append_printf (flows->job->text, ",\"bind_id\":\"0x%x\",\"flow_in\":true", source + 1);
}

/* Finds the first time, from *@time on, at which @row is its thread's innermost slice. */
static gboolean
find_own_time (const WkJsonFlows *flows, WkRow row, WkTime *time)
{
  const WkExportJob *job = flows->job;
  const WkTrace *trace = job->trace;
  const WkLane *lane = wk_row_lane (trace, row);
  const WkLane *below = wk_trace_lane (trace, lane->track, lane->level + 1);
  const WkTime end = wk_export_job_time (job, wk_row_end (trace, row));

  if (trace->tracks[lane->track].type != WK_TRACK_THREAD_SLICES)
    return FALSE;
  *time = MAX (*time, start_of (flows, row));
  for (guint i = 0; i < MOST_CHILDREN_PASSED && *time < end; i++)
    {
      const WkRow child =
          wk_lane_row_at (trace, below, CLAMP (*time, job->range.start - 1, job->range.end - 1));

      if (child == WK_NONE || trace->data[child].slice.parent != row ||
          wk_export_job_time (job, wk_row_end (trace, child)) <= *time)
        return TRUE;
      *time = wk_export_job_time (job, wk_row_end (trace, child));
    }
  return FALSE;
}

gboolean
wk_json_flows_place (const WkJsonFlows *flows, const WkFlow *flow, WkRange *times)
{
  if (bound_source (flows, flow->to) == flow->from)
    return FALSE;
  times->start = G_MININT64;
  if (find_own_time (flows, flow->from, &times->start))
    {
      times->end = times->start;
      if (find_own_time (flows, flow->to, &times->end))
        return TRUE;
    }
  flows->job->result.left_out[WK_LEFT_OUT_ARROWS]++;
  return FALSE;
}
