#include "wk-hit.h"

#include <glib/gi18n.h>

#include "wk-call-style.h"
#include "wk-jank.h"
#include "wk-labels.h"
#include "wk-paint.h"
#include "wk-text.h"

#define MAX_LINE_LENGTH 200

/* Takes @line. Whatever it holds, it stays one line of bounded length. */
static void
take_line (GString *text, char *line)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  wk_append_one_line (text, line, MAX_LINE_LENGTH);
  g_free (line);
}

#define add_line(text, ...) take_line (text, g_strdup_printf (__VA_ARGS__))

static void
add_duration (GString *text, const WkTrace *trace, WkRow row)
{
  WkTime duration = wk_row_duration (trace, row);

  if (duration < 0)
    add_line (text, "%s", _("Did not finish"));
  else if (duration == 0)
    add_line (text, "%s", _("Instant"));
  else
    add_line (text, "%s", wk_time_exact (duration).text);
}

static void
describe_task (GString *text, const WkHit *hit)
{
  WkUtid utid = hit->trace->data[hit->row].sched.utid;
  WkUpid upid = hit->trace->threads[utid].upid;

  take_line (text, wk_thread_label (hit->trace, utid));
  if (upid != WK_NONE && hit->trace->processes[upid].main_thread != utid)
    take_line (text, wk_process_label (hit->trace, upid));
  add_duration (text, hit->trace, hit->row);
}

static void
describe_state (GString *text, const WkHit *hit)
{
  const WkRowData *data = &hit->trace->data[hit->row];

  take_line (text, wk_row_label (hit->trace, hit->row));
  add_duration (text, hit->trace, hit->row);
  if (data->state == WK_STATE_RUNNING && data->thread.cpu >= 0)
    take_line (text, wk_cpu_label (hit->trace, (guint) data->thread.cpu));
  else if ((data->flags & WK_ROW_WOKEN) && (data->flags & WK_ROW_IRQ))
    add_line (text, "%s", _("Woken by an interrupt"));
  else if ((data->flags & WK_ROW_WOKEN) && data->thread.waker < hit->trace->n_threads)
    {
      g_autofree char *waker = wk_thread_label (hit->trace, data->thread.waker);

      /* Translators: %s is a thread. */
      add_line (text, _("Woken by %s"), waker);
    }
  else if ((data->flags & WK_ROW_IO_KNOWN) && data->thread.blocked_function != 0)
    /* Translators: %s is a function of the kernel. */
    add_line (text, _("Blocked in %s"),
                       wk_trace_string (hit->trace, data->thread.blocked_function));
}

static void
describe_slice (GString *text, const WkHit *hit)
{
  const WkTrackType type = hit->trace->tracks[hit->track].type;
  const gboolean is_actual = type == WK_TRACK_PROCESS_ACTUAL_FRAMES;
  const WkFrameReport *report = is_actual ? wk_row_frame_report (hit->trace, hit->row) : NULL;
  g_autofree char *label = wk_row_label (hit->trace, hit->row);

  /* Such a slice's name is a bare number. */
  if (wk_track_is_timeline (type))
    add_line (text, "%s %s", is_actual ? _("Actual frame") : _("Expected frame"), label);
  else
    take_line (text, g_steal_pointer (&label));
  add_duration (text, hit->trace, hit->row);
  if (report != NULL)
    take_line (text, wk_jank_label (report->jank));
}

static void
describe_log (GString *text, const WkHit *hit)
{
  take_line (text, wk_row_label (hit->trace, hit->row));
  add_line (text, "%s", wk_log_priority_title (hit->trace->data[hit->row].priority));
}

static void
describe_frame (GString *text, const WkHit *hit)
{
  const WkRowData *data = &hit->trace->data[hit->row];

  add_line (text, "%s", data->flags & WK_ROW_LATE ? _("Late frame") : _("Frame"));
  add_duration (text, hit->trace, hit->row);
  add_line (text, _("Budget: %s"), wk_time_brief (hit->trace->frames[data->frame].budget).text);
  if (!(data->flags & WK_ROW_DRAWN))
    add_line (text, "%s", _("Drew nothing"));
}

/* Adds what @track, which may be WK_NONE, stood at. */
static void
add_value (GString *text, const WkHit *hit, WkTrackId track)
{
  WkRow row = wk_lane_row_at (hit->trace, wk_trace_lane (hit->trace, track, 0), hit->time);

  if (row == WK_NONE)
    return;

  g_autofree char *name = wk_track_label (hit->trace, track);
  g_autofree char *value =
      wk_value_label (hit->trace, track, wk_row_value (&hit->trace->data[row]));

  /* Such a value names its track. */
  if (hit->trace->tracks[track].type == WK_TRACK_CPU_IDLE)
    add_line (text, "%s", value);
  else
    /* Translators: a track's name, and its value. */
    add_line (text, _("%s: %s"), name, value);
}

static void
describe_sample (GString *text, const WkHit *hit)
{
  const WkTrace *trace = hit->trace;
  const WkTrack *track = &trace->tracks[hit->track];
  g_autofree char *brief =
      wk_value_label (trace, hit->track, wk_row_value (&trace->data[hit->row]));
  g_autofree char *exact = wk_row_label (trace, hit->row);

  if (wk_track_unit (trace, hit->track) != NULL && !g_str_equal (brief, exact))
    add_line (text, "%s", brief);
  /* A frequency is given as its limits are; any other value also with all its digits. */
  if (track->type != WK_TRACK_CPU_FREQUENCY || text->len == 0)
    add_line (text, "%s", exact);
  take_line (text, wk_track_label (trace, hit->track));
  if (track->type != WK_TRACK_CPU_FREQUENCY)
    return;

  add_value (text, hit, wk_trace_limit_track (trace, track->owner, WK_TRACK_CPU_MIN_LIMIT));
  add_value (text, hit, wk_trace_limit_track (trace, track->owner, WK_TRACK_CPU_MAX_LIMIT));
  add_value (text, hit, wk_trace_cpu_track (trace, track->owner, WK_TRACK_CPU_IDLE));
}

static void (*const describers[]) (GString *text, const WkHit *hit) = {
  [WK_ROW_SCHED] = describe_task,  [WK_ROW_STATE] = describe_state,
  [WK_ROW_SLICE] = describe_slice, [WK_ROW_COUNTER] = describe_sample,
  [WK_ROW_LOAD] = describe_slice,  [WK_ROW_FRAME] = describe_frame,
  [WK_ROW_WAKE] = describe_slice,  [WK_ROW_LOG] = describe_log,
};

static void
describe_code (GString *text, const WkHit *hit, const WkOrigins *origins)
{
  const WkOrigin origin = wk_origins_get (origins, hit->trace->data[hit->row].slice.name, 0);

  take_line (text, wk_row_label (hit->trace, hit->row));
  if (hit->trace->tracks[hit->track].type == WK_TRACK_THREAD_SAMPLED)
    /* Translators: %s is a duration, which is only as exact as the samples are dense. */
    add_line (text, _("About %s, sampled"), wk_time_brief (wk_row_end (hit->trace, hit->row) -
                                                            wk_row_start (hit->trace, hit->row))
                                                 .text);
  else
    add_duration (text, hit->trace, hit->row);
  if (origin != WK_ORIGIN_UNKNOWN)
    add_line (text, "%s", wk_origin_title (origin));
}

static void
describe_header (GString *text, const WkStrip *strip)
{
  WkTime cpu_time = 0;

  take_line (text, wk_item_long_label (strip->trace, strip->item));
  if (strip->item->kind == WK_ITEM_THREAD)
    cpu_time = strip->trace->threads[strip->item->id].cpu_time;
  else if (strip->item->kind == WK_ITEM_PROCESS)
    cpu_time = strip->trace->processes[strip->item->id].cpu_time;
  if (cpu_time > 0)
    add_line (text, _("CPU time: %s"), wk_time_brief (cpu_time).text);
}

static void
describe_gap (GString *text, const WkTrace *trace, WkTime time)
{
  for (guint i = 0; i < trace->n_gaps && trace->gaps[i].range.start <= time; i++)
    if (time < trace->gaps[i].range.end)
      {
        add_line (text, "%s", _("No data"));
        add_line (text, _("Events of CPU %u were lost or overwritten here"),
                           (guint) trace->gaps[i].cpu);
        return;
      }
}

char *
wk_hit_tooltip (const WkScene *scene, const WkHit *hit)
{
  const WkTrace *trace = wk_scene_trace (scene);
  const WkStrip *strip = hit->pinned ? wk_arrangement_find_pinned (scene->arrangement, hit->item)
                                     : wk_arrangement_find (scene->arrangement, hit->item);
  GString *text = g_string_new (NULL);

  if (hit->kind == WK_HIT_ROW && hit->trace == trace && wk_track_shows_code (trace, hit->track))
    describe_code (text, hit, scene->spec.origins);
  else if (hit->kind == WK_HIT_ROW)
    describers[wk_row_kind (hit->trace, hit->row)](text, hit);
  else if (hit->kind == WK_HIT_TRACK)
    describe_gap (text, trace, hit->time);
  else if (hit->kind == WK_HIT_HEADER && strip != NULL)
    describe_header (text, strip);
  else if (hit->kind == WK_HIT_PIN && strip != NULL && strip->trace != trace)
    add_line (text, "%s", _("Remove Track"));
  else if (hit->kind == WK_HIT_PIN && strip != NULL)
    add_line (text, "%s", strip->pinned ? _("Unpin") : _("Pin to Top"));
  else if (hit->kind == WK_HIT_RULER || hit->kind == WK_HIT_OVERVIEW)
    {
      add_line (text, "%s", wk_ruler_time (trace, hit->time).text);
      add_line (text, "%s", wk_time_ftrace (hit->time).text);
    }
  return g_string_free (text, text->len == 0);
}

char *
wk_row_tooltip (WkTrace *trace, WkRow row)
{
  const WkHit hit = { .kind = WK_HIT_ROW,
                      .time = wk_row_start (trace, row),
                      .trace = trace,
                      .track = wk_row_lane (trace, row)->track,
                      .row = row };
  GString *text = g_string_new (NULL);

  describers[wk_row_kind (trace, row)](text, &hit);
  return g_string_free (text, FALSE);
}
