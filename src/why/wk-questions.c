/* Which threads' time answers for a selection. */

#include "wk-frame-links.h"
#include "wk-phases.h"
#include "wk-why-private.h"

static void
add_leg (WkQuestion *question, WkUtid utid, WkTime end, WkCause cause, WkTime *start)
{
  if (end <= *start)
    return;
  question->legs[question->n_legs++] = (WkLeg){ utid, { *start, end }, cause };
  *start = end;
}

WkQuestion
wk_question_of_span (WkUtid utid, WkRange range)
{
  WkQuestion question = { .frame = WK_NONE };

  add_leg (&question, utid, range.end, WK_N_CAUSES, &range.start);
  return question;
}

/* Who is taken to have made a frame that only the frame timeline knows. system_server draws on
 * other threads than its main one. */
static WkUtid
presumed_ui_thread (const WkTrace *trace, WkUpid upid)
{
  const WkProcess *process = &trace->processes[upid];

  return g_str_equal (wk_trace_string (trace, process->name), "system_server")
             ? WK_NONE
             : process->main_thread;
}

WkQuestion
wk_question_of_frame (const WkTrace *trace, WkRow row)
{
  const WkFrame *frame = wk_row_frame (trace, row);
  const WkUtid ui_thread = frame->ui_slice == frame->actual
                               ? presumed_ui_thread (trace, frame->upid)
                               : wk_row_thread (trace, frame->ui_slice);
  const WkTime ui_end = MIN (frame->end, wk_row_end (trace, frame->ui_slice));
  WkQuestion question = { .frame = row };
  WkUtid last = ui_thread;
  WkTime time = frame->start;

  if (ui_thread == WK_NONE)
    return question;
  if (frame->render_slice != WK_NONE)
    {
      last = wk_row_thread (trace, frame->render_slice);
      add_leg (&question, ui_thread, MIN (ui_end, wk_row_start (trace, frame->render_slice)),
               WK_N_CAUSES, &time);
      add_leg (&question, last, MIN (frame->end, wk_row_end (trace, frame->render_slice)),
               WK_N_CAUSES, &time);
    }
  add_leg (&question, ui_thread, ui_end, WK_N_CAUSES, &time);
  /* A frame of the timeline lasts until the GPU has drawn it, or even until it is shown. */
  if (frame->actual != WK_NONE)
    add_leg (&question, last, frame->app_end, WK_CAUSE_GPU_FENCE, &time);
  if (frame->display != WK_NONE)
    {
      const WkUtid compositor =
          trace->processes[wk_row_track (trace, frame->display)->owner].main_thread;

      add_leg (&question, compositor != WK_NONE ? compositor : last, frame->end,
               WK_CAUSE_COMPOSITOR, &time);
    }
  return question;
}

/* Returns WK_NONE unless all threads' tracks among them are one thread's. */
static WkUtid
only_thread (const WkTrace *trace, const GArray *tracks)
{
  WkUtid found = WK_NONE;

  for (guint i = 0; tracks != NULL && i < tracks->len; i++)
    {
      const WkTrack *track = &trace->tracks[g_array_index (tracks, WkTrackId, i)];

      if (wk_track_info (track->type)->scope != WK_SCOPE_THREAD)
        continue;
      if (found != WK_NONE && found != track->owner)
        return WK_NONE;
      found = track->owner;
    }
  return found;
}

static WkQuestion
question_of_timeline (const WkTrace *trace, WkRow row)
{
  WkFrameLinks links;

  if (!wk_frame_links_find (trace, row, &links) || links.work.count == 0)
    return (WkQuestion){ .frame = WK_NONE };
  for (guint i = 0; i < links.work.count; i++)
    {
      const WkRow frame = wk_slice_frame (trace, links.work.rows[i]);

      if (frame != WK_NONE)
        return wk_question_of_frame (trace, frame);
    }
  return wk_question_of_span (wk_row_thread (trace, links.work.rows[0]), wk_row_range (trace, row));
}

static WkQuestion
question_of_row (const WkTrace *trace, WkRow row)
{
  const WkUtid utid = wk_row_thread (trace, row);
  const WkStartup *startup = wk_row_startup (trace, row);

  if (startup != NULL)
    return wk_question_of_startup (trace, startup);
  if (wk_row_kind (trace, row) == WK_ROW_FRAME)
    return wk_question_of_frame (trace, row);
  if (wk_track_is_timeline (wk_row_track (trace, row)->type))
    return question_of_timeline (trace, row);
  if (utid == WK_NONE || utid == WK_UTID_IDLE)
    return (WkQuestion){ .frame = WK_NONE };
  return wk_question_of_span (utid, wk_row_range (trace, row));
}

gboolean
wk_question_of_selection (const WkTrace *trace, const WkSelection *selection, WkQuestion *question)
{
  const WkUtid utid =
      selection->kind == WK_SELECTION_REGION ? only_thread (trace, selection->tracks) : WK_NONE;

  *question = (WkQuestion){ .frame = WK_NONE };
  if (selection->kind == WK_SELECTION_ROW && selection->id < trace->n_rows)
    *question = question_of_row (trace, selection->id);
  else if (utid != WK_NONE)
    *question = wk_question_of_span (utid, selection->range);
  return question->n_legs > 0;
}

WkRange
wk_question_range (const WkQuestion *question)
{
  if (question->n_legs == 0)
    return (WkRange){ 0 };
  return (WkRange){ question->legs[0].range.start, question->legs[question->n_legs - 1].range.end };
}
