/* What may slow any app down, and what limits trust in the trace. */

#include "wk-notices.h"
#include "wk-phrases.h"
#include "wk-sentences.h"
#include "wk-survey.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

/* Two frames at 60 Hz. */
#define LONG_MESSAGE (32 * WK_MSEC)
/* A storm is this many wakeups of one thread by another, on average so close, with no lull. */
#define STORM_WAKEUPS 500
#define STORM_SPACING WK_MSEC
#define STORM_LULL (10 * WK_MSEC)
#define MOST_STORMS 3
/* The recorder is mentioned if it cost the user this much, or took this part of one CPU. */
#define OVERHEAD_LOST (2 * WK_MSEC)
#define OVERHEAD_PART 20
/* A section that was open for less when the trace ended was just in progress. */
#define LONG_UNFINISHED (500 * WK_MSEC)

static void
keep (WkSurvey *survey, WkFinding *finding)
{
  g_ptr_array_add (survey->findings->all, finding);
}

/* ---- Frequency limits ---- */

static void
survey_limit (WkSurvey *survey, guint cpu, WkTrackId track)
{
  const WkTrace *trace = survey->trace;
  const WkRows rows = wk_track_all_rows (trace, track);
  const gint64 highest = trace->cpus[cpu].max_frequency;
  g_autoptr (WkFinding) finding = wk_finding_new (WK_FINDING_FREQUENCY_LIMIT, WK_NONE);
  g_autofree char *label = wk_cpu_label (trace, cpu);
  g_autofree char *from = wk_frequency_text (highest);
  g_autofree char *to = NULL;
  gint64 lowest = highest;

  for (WkRow row = rows.first; row < rows.end; row++)
    if (trace->data[row].counter.integer < highest)
      {
        lowest = MIN (lowest, trace->data[row].counter.integer);
        wk_finding_count_row (finding, trace, row);
      }
  if (finding->total == 0)
    return;
  to = wk_frequency_text (lowest);
  finding->cause = WK_CAUSE_FREQUENCY_LIMIT;
  finding->lost = wk_lost_to (&survey->lost_to_limit, wk_limit_key (trace, cpu));
  /* Translators: a CPU. The limit holds for all CPUs of its cluster. */
  finding->title = g_strdup_printf (_("Frequency limit on the cluster of %s"), label);
  /* Translators: a duration, and two frequencies. */
  finding->detail =
      g_strdup_printf (_("For %s its maximum was lowered from %s, to as little as %s."),
                          wk_time_brief (finding->total).text, from, to);
  keep (survey, g_steal_pointer (&finding));
}

void
wk_survey_limits (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  g_auto (WkIdMap) seen = { 0 };

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const WkTrackId track = wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_MAX_LIMIT);

      if (track == WK_NONE || wk_id_map_get (&seen, wk_limit_key (trace, cpu)) != WK_ID_MAP_ABSENT)
        continue;
      wk_id_map_set (&seen, wk_limit_key (trace, cpu), TRUE);
      survey_limit (survey, cpu, track);
    }
}

/* ---- Long messages ---- */

void
wk_survey_messages (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  /* Matrix reports only what held a main thread up. */
  const gboolean is_reported = trace->n_matrix_reports > 0;

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkLane *lane = wk_thread_lane (trace, utid, WK_TRACK_THREAD_SLICES);
      g_autoptr (WkFinding) finding = NULL;
      g_autofree char *thread = NULL;

      if (lane == NULL || !(is_reported || wk_is_core_thread (trace, utid)))
        continue;
      finding = wk_finding_new (WK_FINDING_LONG_MESSAGE, trace->threads[utid].upid);
      for (WkRow row = lane->first; row < lane->end; row++)
        if (wk_row_duration (trace, row) >= LONG_MESSAGE)
          {
            wk_finding_count_row (finding, trace, row);
            wk_time_add (&finding->lost, wk_lost_to (&survey->lost_in_message, row));
          }
      if (finding->count == 0)
        continue;
      if (is_reported || wk_survey_ranks_by (survey, utid))
        finding->lost = finding->total;
      thread = wk_thread_label (trace, utid);
      finding->title = g_strdup_printf (
          is_reported ? ngettext ("%u slow call on %s", "%u slow calls on %s", finding->count)
                      : ngettext ("%u long message on system_server’s thread %s",
                                  "%u long messages on system_server’s thread %s", finding->count),
          finding->count, thread);
      finding->detail = wk_survey_explain_longest (survey, finding);
      keep (survey, g_steal_pointer (&finding));
    }
}

/* ---- Wakeup storms ---- */

typedef struct
{
  WkUtid waker;
  WkUtid wakee;
  WkRow first;
  WkRow last;
  guint count;
} Burst;

static void
end_burst (const WkTrace *trace, const Burst *burst, GArray *storms)
{
  if (burst->count >= STORM_WAKEUPS &&
      wk_row_start (trace, burst->last) - wk_row_start (trace, burst->first) <=
          burst->count * STORM_SPACING)
    g_array_append_vals (storms, burst, 1);
}

/* @bursts has room for every thread, and holds none of this waker's. */
static void
find_storms (const WkTrace *trace, WkUtid waker, Burst *bursts, GArray *storms)
{
  const WkRows rows =
      wk_track_all_rows (trace, wk_trace_thread_track (trace, waker, WK_TRACK_THREAD_WAKES));
  g_autoptr (GArray) wakees = g_array_new (FALSE, FALSE, sizeof (WkUtid));

  for (WkRow row = rows.first; rows.end - rows.first >= STORM_WAKEUPS && row < rows.end; row++)
    {
      const WkUtid wakee = trace->data[row].wakee;
      Burst *burst = &bursts[wakee];

      if (trace->data[row].flags & WK_ROW_IRQ)
        continue;
      if (burst->waker != waker)
        g_array_append_val (wakees, wakee);
      else if (wk_row_start (trace, row) - wk_row_start (trace, burst->last) <= STORM_LULL)
        {
          burst->last = row;
          burst->count++;
          continue;
        }
      else
        end_burst (trace, burst, storms);
      *burst = (Burst){ waker, wakee, row, row, 1 };
    }
  for (guint i = 0; i < wakees->len; i++)
    end_burst (trace, &bursts[g_array_index (wakees, WkUtid, i)], storms);
}

static int
largest_first (gconstpointer a, gconstpointer b)
{
  const guint first = ((const Burst *) a)->count;
  const guint second = ((const Burst *) b)->count;

  return WK_THREE_WAY (second, first);
}

static int
earliest_first (gconstpointer a, gconstpointer b)
{
  const WkTime first = ((const WkRange *) a)->start;
  const WkTime second = ((const WkRange *) b)->start;

  return WK_THREE_WAY (first, second);
}

/* @ranges are sorted and do not overlap. */
static WkTime
lost_within (const WkRival *rival, const GArray *ranges)
{
  const WkRange *all = (const WkRange *) ranges->data;
  const WkTime end = rival->start + rival->lost;
  WkTime lost = 0;
  guint low = 0;

  for (guint high = ranges->len; low < high;)
    {
      const guint middle = low + (high - low) / 2;

      if (all[middle].end <= rival->start)
        low = middle + 1;
      else
        high = middle;
    }
  for (; low < ranges->len && all[low].start < end; low++)
    lost += wk_range_overlap (all[low], rival->start, end);
  return lost;
}

/* Sorts @ranges, which are those of the bursts of @pair. */
static WkTime
lost_to_pair (const WkSurvey *survey, const Burst *pair, GArray *ranges)
{
  WkTime lost = 0;

  g_array_sort (ranges, earliest_first);
  for (guint i = 0; i < survey->rivals->len; i++)
    {
      const WkRival *rival = &g_array_index (survey->rivals, WkRival, i);

      if (rival->utid == pair->waker || rival->utid == pair->wakee)
        wk_time_add (&lost, lost_within (rival, ranges));
    }
  return lost;
}

/* Takes every burst between the two threads of the one at @place, and empties it. */
static void
add_storm (WkSurvey *survey, GArray *storms, guint place)
{
  const WkTrace *trace = survey->trace;
  const Burst pair = g_array_index (storms, Burst, place);
  WkFinding *finding = wk_finding_new (WK_FINDING_WAKEUP_STORM, trace->threads[pair.waker].upid);
  g_autofree char *waker = wk_thread_label (trace, pair.waker);
  g_autofree char *wakee = wk_thread_label (trace, pair.wakee);
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WkRange));
  guint wakeups = 0;

  for (guint i = place; i < storms->len; i++)
    {
      Burst *burst = &g_array_index (storms, Burst, i);
      const WkRange range = { wk_row_start (trace, burst->first),
                              wk_row_start (trace, burst->last) };

      if (MIN (burst->waker, burst->wakee) != MIN (pair.waker, pair.wakee) ||
          MAX (burst->waker, burst->wakee) != MAX (pair.waker, pair.wakee))
        continue;
      if (burst->waker == pair.waker)
        {
          wk_finding_count (finding, (WkSelection){ WK_SELECTION_REGION, .range = range }, range);
          g_array_append_val (ranges, range);
          wakeups += burst->count;
        }
      burst->count = 0;
    }
  finding->lost = lost_to_pair (survey, &pair, ranges);
  finding->is_overhead = wk_is_recorder (trace, pair.waker) || wk_is_recorder (trace, pair.wakee);
  finding->title = finding->is_overhead
      ? g_strdup_printf (_("Tracing overhead: %s keeps waking %s"), waker, wakee)
      : g_strdup_printf (_("Wakeup storm: %s keeps waking %s"), waker, wakee);
  finding->detail = g_strdup_printf (ngettext ("%u wakeup in %s.", "%u wakeups in %s.", wakeups),
                                     wakeups, wk_time_brief (finding->total).text);
  keep (survey, finding);
}

void
wk_survey_storms (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  g_autofree Burst *bursts = g_new0 (Burst, trace->n_threads);
  g_autoptr (GArray) storms = g_array_new (FALSE, FALSE, sizeof (Burst));
  guint listed = 0;

  for (WkUtid utid = WK_UTID_IDLE + 1; utid < trace->n_threads; utid++)
    find_storms (trace, utid, bursts, storms);
  g_array_sort (storms, largest_first);
  for (guint i = 0; i < storms->len && listed < MOST_STORMS; i++)
    if (g_array_index (storms, Burst, i).count > 0)
      {
        add_storm (survey, storms, i);
        listed++;
      }
}

/* ---- The recorder ---- */

void
wk_survey_overhead (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  const WkRange bounds = trace->summary->bounds;
  g_autoptr (WkFinding) finding = wk_finding_new (WK_FINDING_OVERHEAD, WK_NONE);
  g_autofree guint8 *records = g_new0 (guint8, trace->n_threads);
  g_autofree char *label = NULL;
  WkInstance busiest = { { WK_SELECTION_THREAD, WK_NONE }, bounds };

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkTime time = trace->threads[utid].cpu_time;

      records[utid] = time > 0 && wk_is_recorder (trace, utid);
      if (!records[utid])
        continue;
      if (finding->count++ == 0 || time > trace->threads[busiest.selection.id].cpu_time)
        busiest.selection.id = utid;
      wk_time_add (&finding->total, time);
    }
  for (guint i = 0; i < survey->rivals->len; i++)
    if (records[g_array_index (survey->rivals, WkRival, i).utid])
      wk_time_add (&finding->lost, g_array_index (survey->rivals, WkRival, i).lost);
  if (finding->lost < OVERHEAD_LOST &&
      finding->total <= (bounds.end - bounds.start) / OVERHEAD_PART)
    return;

  label = wk_thread_label (trace, busiest.selection.id);
  g_array_append_val (finding->instances, busiest);
  finding->is_overhead = TRUE;
  finding->cause = WK_CAUSE_CPU_CONTENTION;
  finding->title = g_strdup (_("Tracing overhead: the recorder’s own threads"));
  /* Translators: two durations, and a thread. */
  finding->detail = g_strdup_printf (
      _("They took %s of CPU time, of which %s went to %s."), wk_time_brief (finding->total).text,
         wk_time_brief (trace->threads[busiest.selection.id].cpu_time).text, label);
  keep (survey, g_steal_pointer (&finding));
}

/* ---- What the trace lacks ---- */

/* The system marks lasting states, such as which app has the focus, with async sections. */
static gboolean
should_finish (const WkSurvey *survey, const WkTrack *track)
{
  const WkTrace *trace = survey->trace;

  if (track->type == WK_TRACK_PROCESS_ASYNC)
    return trace->processes[track->owner].app_rank > 0 && wk_survey_covers (survey, track->owner);
  return track->type == WK_TRACK_THREAD_SLICES && !wk_is_recorder (trace, track->owner) &&
         wk_survey_covers (survey, trace->threads[track->owner].upid);
}

void
wk_survey_unfinished (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  g_autoptr (WkFinding) finding = wk_finding_new (WK_FINDING_UNFINISHED, WK_NONE);
  const WkInstance *longest;

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkRow row = lane->end - 1;

      if ((trace->data[row].flags & (WK_ROW_UNFINISHED | WK_ROW_CUT)) == WK_ROW_UNFINISHED &&
          wk_row_end (trace, row) - wk_row_start (trace, row) >= LONG_UNFINISHED &&
          should_finish (survey, &trace->tracks[lane->track]))
        wk_finding_count_row (finding, trace, row);
    }
  if (finding->count == 0)
    return;
  for (guint i = 0; i < finding->instances->len; i++)
    {
      WkInstance *instance = &g_array_index (finding->instances, WkInstance, i);
      const WkUtid utid = wk_row_thread (trace, instance->selection.id);
      g_autofree char *name = wk_slice_stem (trace, instance->selection.id);
      g_autofree char *owner =
          utid != WK_NONE
              ? wk_thread_label (trace, utid)
              : wk_process_label (trace, wk_row_track (trace, instance->selection.id)->owner);

      /* Translators: a slice, and its thread or process. */
      instance->text = g_strdup_printf (_("“%s” in %s"), name, owner);
    }
  longest = &g_array_index (finding->instances, WkInstance, 0);
  finding->title = g_strdup_printf (ngettext ("%u long section did not finish",
                                              "%u long sections did not finish", finding->count),
                                    finding->count);
  finding->detail = g_strdup_printf (
      _("%s had been open for %s when the trace ended. It may be stuck, or lack its end."),
         longest->text, wk_time_brief (longest->range.end - longest->range.start).text);
  keep (survey, g_steal_pointer (&finding));
}

/* Matrix never records start times, so a log without them is whole. */
static gboolean
is_loss (const WkTrace *trace, const WkNotice *notice)
{
  return notice->kind == WK_NOTICE_WARNING &&
         !(trace->n_matrix_reports > 0 && g_str_equal (notice->id, "no_timestamps"));
}

void
wk_survey_losses (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  g_autoptr (GArray) notices = wk_trace_notices (trace);
  g_autoptr (GString) detail = g_string_new (NULL);
  WkFinding *finding;

  for (guint i = 0; i < notices->len; i++)
    if (is_loss (trace, &g_array_index (notices, WkNotice, i)))
      wk_append_sentence (detail, "%s", g_array_index (notices, WkNotice, i).text);
  if (detail->len == 0)
    return;
  finding = wk_finding_new (WK_FINDING_LOST_DATA, WK_NONE);
  for (guint i = 0; i < trace->n_gaps; i++)
    wk_finding_count (finding, (WkSelection){ WK_SELECTION_REGION, .range = trace->gaps[i].range },
                      trace->gaps[i].range);
  finding->cause = WK_CAUSE_UNKNOWN;
  finding->lost = survey->lost_unknown;
  finding->title = g_strdup (_("The trace is incomplete"));
  finding->detail = g_strdup (detail->str);
  keep (survey, finding);
}
