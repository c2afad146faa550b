/* What the user waited for: late frames and startups. */

#include <string.h>

#include "wk-frame-path.h"
#include "wk-landmarks.h"
#include "wk-phases.h"
#include "wk-sentences.h"
#include "wk-survey.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

/* Late starts are mentioned from one part in so many of the frames' own time. */
#define NOTABLE_DELAY 8

/* ---- Late frames ---- */

typedef struct
{
  WkFinding *finding;
  GArray *questions; /* of the frames that were late by themselves */
  WkTime delays;     /* before those began */
  gboolean is_unmarked;
} Group;

/* Only the frame timeline counts the time before a frame began against it. */
static WkTime
delay_of (const WkFrame *frame)
{
  return wk_frame_excess (frame) - (frame->end - frame->start - frame->budget);
}

/* Names the longest slice that the gist does not, and what the trace lacks. */
static void
add_largest_unknown (GString *detail, const WkExplanation *explanation)
{
  const WkReason *reasons = (WkReason *) explanation->reasons->data;
  const WkReason *largest = NULL;

  for (guint i = 0; i < explanation->reasons->len; i++)
    if (reasons[i].cause == WK_CAUSE_UNKNOWN && reasons[i].evidence.kind == WK_SELECTION_ROW &&
        (i + 1 == explanation->reasons->len || reasons[i + 1].depth <= reasons[i].depth) &&
        (largest == NULL || reasons[i].time > largest->time) &&
        strstr (explanation->gist, reasons[i].text) == NULL)
      largest = &reasons[i];
  if (largest != NULL)
    /* Translators: a duration, and what it was spent on. */
    wk_append_sentence (detail, _("That includes %s %s."), wk_time_brief (largest->time).text,
                                   largest->text);
  if (explanation->notes->len > 0)
    wk_append_sentence (detail, "%s", (const char *) explanation->notes->pdata[0]);
}

static void
explain_group (const WkSurvey *survey,
               const Group *group,
               const WkExplanation *explanation,
               GString *detail)
{
  const WkQuestion *questions = (WkQuestion *) group->questions->data;
  const guint count = group->questions->len;
  const WkCause cause = group->finding->cause;
  const WkUtid drawer = questions->legs[0].utid;

  if (explanation == NULL || explanation->duration == 0)
    {
      wk_append_sentence (detail, _("The trace does not show which thread drew. Record the atrace categories “gfx” and “view”."));
      return;
    }
  /* Translators: a count, a duration, and the clauses that explain it. */
  wk_append_sentence (detail, ngettext ("%u frame took %s: %s.", "%u frames took %s: %s.", count),
                      count, wk_time_brief (explanation->duration).text, explanation->gist);
  if (questions->n_legs > 0 && !wk_is_main_thread (survey->trace, drawer))
    {
      g_autofree char *label = wk_thread_label (survey->trace, drawer);

      wk_append_sentence (detail, _("The thread that draws is %s."), label);
    }
  if (cause == WK_CAUSE_UNKNOWN)
    add_largest_unknown (detail, explanation);
  else if (count > 1)
    wk_append_sentence (detail, _("On average, this cause took %s of a frame’s %s."),
                                   wk_time_brief (explanation->totals[cause] / count).text,
                                   wk_time_brief (explanation->duration / count).text);
  if (group->delays > explanation->duration / NOTABLE_DELAY)
    wk_append_sentence (detail, _("Another %s passed between vsync and the start of the work."),
                                   wk_time_brief (group->delays).text);
  if (group->is_unmarked && cause != WK_CAUSE_UNKNOWN)
    wk_append_sentence (detail,
                        _("The trace does not show which thread drew, so this follows the main "
                            "thread. Record the atrace categories “gfx” and “view”."));
}

static const char *
name_cause (WkCause cause, const WkExplanation *explanation)
{
  if (cause == WK_CAUSE_UNKNOWN && explanation != NULL && !explanation->has_scheduling)
    return _("Cause unknown, as the trace has no scheduling");
  return wk_cause_title (cause);
}

static void
finish_group (WkSurvey *survey, Group *group)
{
  WkFinding *finding = group->finding;
  const guint followers = finding->count - group->questions->len;
  g_autofree char *process = wk_process_label (survey->trace, finding->upid);
  g_autoptr (WkExplanation) explanation =
      wk_explain (survey->trace, (WkQuestion *) group->questions->data, group->questions->len,
                  survey->cancellable);
  GString *detail = g_string_new (NULL);

  /* Translators: a count, a process, and a cause such as "Own work". */
  finding->title = g_strdup_printf (
      ngettext ("%u late frame in %s: %s", "%u late frames in %s: %s", finding->count),
      finding->count, process, name_cause (finding->cause, explanation));
  explain_group (survey, group, explanation, detail);
  if (followers > 0)
    wk_append_sentence (
        detail,
        ngettext ("%u more was late because it had to wait for the frame before it.",
                  "%u more were late because they had to wait for the frames before them.",
                  followers),
        followers);
  finding->detail = g_string_free (detail, FALSE);
  g_ptr_array_add (survey->findings->all, finding);
  g_array_unref (group->questions);
}

static int
compare_frames (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkRowData *data = user_data;
  const guint32 first = data[*(const WkRow *) a].frame;
  const guint32 second = data[*(const WkRow *) b].frame;

  return WK_THREE_WAY (first, second);
}

/* A frame that drew nothing kept nobody waiting, unless it was stuck when the trace ended.
 * Returns: (element-type WkRow): by start. */
static GArray *
list_late_frames (WkSurvey *survey, WkUpid upid)
{
  const WkTrace *trace = survey->trace;
  const WkRows rows = wk_track_all_rows (trace, trace->processes[upid].frames);
  const WkRowFlags stuck = WK_ROW_LATE | WK_ROW_UNFINISHED;
  GArray *late = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      if (!(trace->data[row].flags & WK_ROW_DRAWN) && (trace->data[row].flags & stuck) != stuck)
        continue;
      survey->findings->n_frames++;
      if (trace->data[row].flags & WK_ROW_LATE)
        g_array_append_val (late, row);
    }
  survey->findings->n_late_frames += late->len;
  g_array_sort_with_data (late, compare_frames, (gpointer) trace->data);
  return late;
}

/* It waited for RenderThread to finish the one before, or was held up so that only its start was
 * late. */
static gboolean
follows (const WkFrame *frame, WkCause cause, WkTime previous_end)
{
  if (cause == WK_CAUSE_PREVIOUS_FRAME)
    return frame->start <= previous_end;
  return frame->start - delay_of (frame) < previous_end && delay_of (frame) > 0 &&
         frame->end - frame->start <= frame->budget;
}

static void
survey_process (WkSurvey *survey, WkUpid upid)
{
  const WkTrace *trace = survey->trace;
  g_autoptr (GArray) late = list_late_frames (survey, upid);
  Group groups[WK_N_CAUSES] = { 0 };
  WkTime previous_end = -WK_TIME_MAX;
  Group *group = NULL;

  for (guint i = 0; i < late->len && !wk_survey_is_cancelled (survey); i++)
    {
      const WkRow row = g_array_index (late, WkRow, i);
      const WkFrame *frame = wk_row_frame (trace, row);
      const WkQuestion question = wk_question_of_frame (trace, row);
      const WkCause cause = wk_why_cause (trace, &question, NULL);
      /* Late frames may overlap, but the user loses each moment only once. */
      const WkTime lost =
          MAX (0, frame->end - MAX (frame->end - wk_frame_excess (frame), previous_end));

      /* A run of frames that each waited for the one before goes to the frame that began it. */
      if (group == NULL || !follows (frame, cause, previous_end))
        {
          group = &groups[cause];
          if (group->finding == NULL)
            *group = (Group){ wk_finding_new (WK_FINDING_LATE_FRAMES, upid),
                              g_array_new (FALSE, FALSE, sizeof (WkQuestion)) };
          group->finding->cause = cause;
          wk_time_add (&group->delays, delay_of (frame));
          group->is_unmarked |= frame->ui_slice == frame->actual;
          g_array_append_val (group->questions, question);
        }
      previous_end = MAX (previous_end, frame->end);
      wk_time_add (&group->finding->lost, lost);
      wk_finding_count_row (group->finding, trace, row);
      wk_survey_add_path (survey, &question, lost);
    }
  for (WkCause cause = 0; cause < WK_N_CAUSES; cause++)
    if (groups[cause].finding != NULL)
      finish_group (survey, &groups[cause]);
}

void
wk_survey_frames (WkSurvey *survey)
{
  for (WkUpid upid = 0; upid < survey->trace->n_processes; upid++)
    if (survey->trace->processes[upid].frames != WK_NONE && wk_survey_covers (survey, upid))
      survey_process (survey, upid);
  if (survey->findings->n_frames > 0)
    survey->findings->by_main_threads = FALSE;
}

/* ---- Startups ---- */

static WkSelection
select_phase (const WkTrace *trace, const WkStartup *startup, const WkPhase *phase)
{
  WkSelection region = { WK_SELECTION_REGION, .range = phase->range };

  if (phase->question.n_legs == 0)
    return region;
  if (startup->frame != WK_NONE && wk_row_start (trace, startup->frame) == phase->range.start)
    return (WkSelection){ WK_SELECTION_ROW, startup->frame };
  region.tracks = wk_thread_shown_tracks (trace, phase->question.legs[0].utid);
  return region;
}

static void
add_phases (const WkSurvey *survey, const WkStartup *startup, WkFinding *finding)
{
  WkPhase phases[WK_MOST_PHASES];
  const guint count = wk_startup_phases (survey->trace, startup, phases);

  for (const WkPhase *phase = phases; phase < phases + count; phase++)
    {
      g_autoptr (WkExplanation) explanation =
          wk_explain (survey->trace, &phase->question, 1, survey->cancellable);
      WkInstance instance = { select_phase (survey->trace, startup, phase), phase->range };

      instance.text = explanation != NULL && explanation->duration > 0
          ? g_strdup_printf (_("%s: %s"), phase->title, explanation->gist)
          : g_strdup (phase->title);
      g_array_append_val (finding->instances, instance);
    }
}

static void
add_startup (WkSurvey *survey, const WkStartup *startup)
{
  const WkTrace *trace = survey->trace;
  const WkQuestion question = wk_question_of_startup (trace, startup);
  g_autoptr (WkExplanation) explanation = wk_explain (trace, &question, 1, survey->cancellable);
  WkFinding *finding = wk_finding_new (WK_FINDING_STARTUP, startup->upid);
  const WkTime duration = startup->range.end - startup->range.start;

  finding->count = 1;
  finding->lost = finding->total = duration;
  finding->title = wk_startup_label (trace, startup);
  if (explanation != NULL && explanation->duration > 0)
    {
      finding->cause = explanation->cause;
      finding->detail =
          g_strdup_printf (_("%s in all: %s."), wk_time_brief (duration).text, explanation->gist);
    }
  else
    finding->detail = g_strdup (_("The app’s own threads are not in the trace. Record the "
                                      "atrace categories “am”, “view” and “sched”."));
  add_phases (survey, startup, finding);
  wk_survey_add_path (survey, &question, duration);
  survey->findings->longest_startup = MAX (survey->findings->longest_startup, duration);
  g_ptr_array_add (survey->findings->all, finding);
  survey->findings->by_main_threads = FALSE;
}

/* The slice is system_server's, and only its name tells whose launch it is. */
static gboolean
covers_launch (const WkSurvey *survey, WkRow launch)
{
  const WkTrace *trace = survey->trace;
  const char *package = wk_slice_name (trace, launch) + strlen (WK_LAUNCHING);

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (wk_survey_covers (survey, upid) && wk_process_runs_package (trace, upid, package))
      return TRUE;
  return wk_survey_covers (survey, wk_row_track (trace, launch)->owner);
}

/* A launch that the trace ends in has no phases to explain, but took at least that long. */
static void
count_unfinished_launches (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrack *track = &trace->tracks[lane->track];
      const WkRow row = lane->end - 1;

      if (track->type == WK_TRACK_PROCESS_ASYNC && wk_row_duration (trace, row) < 0 &&
          g_str_has_prefix (wk_slice_name (trace, row), WK_LAUNCHING) &&
          covers_launch (survey, row))
        survey->findings->longest_startup = MAX (
            survey->findings->longest_startup, wk_row_end (trace, row) - wk_row_start (trace, row));
    }
}

void
wk_survey_startups (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;

  count_unfinished_launches (survey);
  for (guint i = 0; i < trace->n_startups && !wk_survey_is_cancelled (survey); i++)
    if (wk_survey_covers (survey, trace->startups[i].upid))
      add_startup (survey, &trace->startups[i]);
}
