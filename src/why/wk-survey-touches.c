/* Touches that waited long for their frame to begin. The time of late frames and of startups is
 * counted with those, so it is not lost a second time here. */

#include "wk-survey.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"
#include "wk-touches.h"

#define DEFAULT_BEAT (WK_SEC / 60)
/* A touch may wait for the next vsync, and for one more if it came too late for that one's batch.
 */
#define ALLOWED_BEATS 2

/* Appends the parts of @wait that are counted elsewhere. */
static void
list_counted (const WkTrace *trace, WkUpid upid, WkRange wait, GArray *counted)
{
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, trace->processes[upid].frames, level));
       level++)
    {
      const WkRows rows = wk_lane_rows_in (trace, lane, wait);

      for (WkRow row = rows.first; row < rows.end; row++)
        if ((trace->data[row].flags & WK_ROW_LATE) && (trace->data[row].flags & WK_ROW_DRAWN))
          {
            const WkRange span = wk_row_range (trace, row);

            g_array_append_val (counted, span);
          }
    }
  for (guint i = 0; i < trace->n_startups; i++)
    if (trace->startups[i].upid == upid)
      g_array_append_vals (counted, &trace->startups[i].range, 1);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const WkTime first = ((const WkRange *) a)->start;
  const WkTime second = ((const WkRange *) b)->start;

  return WK_THREE_WAY (first, second);
}

static WkTime
uncounted_time (const WkTrace *trace, WkUpid upid, WkRange wait)
{
  g_autoptr (GArray) counted = g_array_new (FALSE, FALSE, sizeof (WkRange));
  WkTime time = wait.end - wait.start;

  list_counted (trace, upid, wait, counted);
  g_array_sort (counted, compare_starts);
  for (guint i = 0; i < counted->len && wait.start < wait.end; i++)
    {
      const WkRange span = g_array_index (counted, WkRange, i);

      time -= wk_range_overlap (wait, span.start, span.end);
      wait.start = MAX (wait.start, span.end);
    }
  return time;
}

/* InputDispatcher until it sent the touch, and the app's main thread from there. */
static WkQuestion
question_of_wait (const WkInputRoute *route, const WkTouch *touch, WkRange wait)
{
  const WkUtid main_thread = route->trace->processes[route->upid].main_thread;
  WkQuestion question = { .frame = WK_NONE };

  if (route->dispatcher != WK_NONE && touch->sent > wait.start)
    {
      const WkTime sent = MIN (touch->sent, wait.end);

      question = wk_question_of_span (route->dispatcher, (WkRange){ wait.start, sent });
      wait.start = sent;
    }
  if (wait.start < wait.end)
    question.legs[question.n_legs++] = (WkLeg){ main_thread, wait, WK_N_CAUSES };
  return question;
}

static void
finish (WkSurvey *survey, WkFinding *finding, const GArray *questions)
{
  g_autofree char *process = wk_process_label (survey->trace, finding->upid);
  g_autoptr (WkExplanation) explanation = wk_explain (
      survey->trace, (const WkQuestion *) questions->data, questions->len, survey->cancellable);

  finding->title =
      g_strdup_printf (ngettext ("%u slow touch in %s", "%u slow touches in %s", finding->count),
                       finding->count, process);
  if (explanation != NULL)
    finding->cause = explanation->cause;
  /* Translators: a duration, and the clauses that explain it. */
  finding->detail = explanation != NULL
      ? g_strdup_printf (_("Input waited %s for an answer: %s."),
                            wk_time_brief (explanation->duration).text, explanation->gist)
      : g_strdup ("");
  g_ptr_array_add (survey->findings->all, finding);
}

static void
survey_app (WkSurvey *survey, WkUpid upid)
{
  const WkTrace *trace = survey->trace;
  g_autoptr (WkFinding) finding = wk_finding_new (WK_FINDING_TOUCH, upid);
  g_autoptr (GArray) questions = g_array_new (FALSE, FALSE, sizeof (WkQuestion));
  WkRange rest = wk_trace_range (trace);
  WkTime counted_until = rest.start;
  WkInputRoute route;
  WkRow delivery;

  wk_input_route_init (&route, trace, upid);
  while (!wk_survey_is_cancelled (survey) &&
         (delivery = wk_input_route_next (&route, rest)) != WK_NONE)
    {
      const WkTouch touch = wk_input_route_follow (&route, delivery);
      const WkFrame *frame = touch.frame != WK_NONE ? wk_row_frame (trace, touch.frame) : NULL;
      /* An async delivery may last until the input method has seen the event, or never end. */
      const WkTime handled = wk_row_duration (trace, delivery) >= 0
                                 ? wk_row_end (trace, delivery)
                                 : wk_row_start (trace, delivery);
      const WkRange wait = { MAX (counted_until, MIN (touch.range.start, touch.sent)),
                             frame != NULL ? frame->start : handled };
      const WkTime allowed = ALLOWED_BEATS * (frame != NULL ? frame->budget : DEFAULT_BEAT);
      const WkTime lost =
          wait.end - wait.start > allowed ? uncounted_time (trace, upid, wait) - allowed : 0;
      WkQuestion question;

      rest.start = wk_row_start (trace, delivery) + 1;
      if (lost <= 0)
        continue;
      question = question_of_wait (&route, &touch, wait);
      counted_until = wait.end;
      wk_time_add (&finding->lost, lost);
      wk_finding_count (finding, (WkSelection){ WK_SELECTION_ROW, delivery }, wait);
      wk_survey_add_path (survey, &question, lost);
      g_array_append_val (questions, question);
    }
  if (finding->count > 0)
    finish (survey, g_steal_pointer (&finding), questions);
}

void
wk_survey_touches (WkSurvey *survey)
{
  for (WkUpid upid = 0; upid < survey->trace->n_processes; upid++)
    if (survey->trace->processes[upid].app_rank > 0 &&
        survey->trace->processes[upid].main_thread != WK_NONE && wk_survey_covers (survey, upid))
      survey_app (survey, upid);
}
