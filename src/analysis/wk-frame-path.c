#include "wk-frame-path.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-binder-calls.h"
#include "wk-frame-links.h"
#include "wk-landmarks.h"
#include "wk-roles.h"
#include "wk-touches.h"
#include "wk-vsync.h"

#define FENCE_MADE "Trace GPU completion fence "
#define FENCE_AWAITED "waiting for GPU completion"

/* How long after one stage the next may begin. */
#define STAGE_REACH WK_SEC
/* SurfaceFlinger composes straight after it has taken the buffers. */
#define COMPOSE_REACH (2 * WK_MSEC)
#define BEAT_REACH 64
#define CALL_REACH 16

typedef struct
{
  const WkTrace *trace;
  const WkFrame *frame;
  WkStage *stages;
  const WkLane *beats; /* VSYNC-sf, or NULL */
  const WkLane *layer; /* the counter of the layer's queued buffers, or NULL */
  WkRow taken;         /* its sample at which SurfaceFlinger took this frame's */
} Finder;

static void
set_stage (Finder *finder, WkStageKind kind, WkRow row)
{
  if (row != WK_NONE)
    finder->stages[kind] = (WkStage){ row, wk_row_range (finder->trace, row) };
}

static void
set_tick (Finder *finder, WkStageKind kind, const WkLane *ticks, WkTime until)
{
  const WkRow row = wk_lane_last_until (finder->trace, ticks, until);
  const WkTime time = row != WK_NONE ? wk_row_start (finder->trace, row) : 0;

  if (row != WK_NONE && until - time <= STAGE_REACH)
    finder->stages[kind] = (WkStage){ row, { time, time } };
}

static WkRow
find_inside (const WkTrace *trace, WkRow slice, const char *prefix)
{
  return wk_thread_find_slice (trace, wk_row_thread (trace, slice), WK_ANY_DEPTH,
                               wk_row_range (trace, slice), prefix, FALSE);
}

/* ---- The app ---- */

static void
find_work (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const WkFrame *frame = finder->frame;
  const WkRows draws = wk_frame_draw_candidates (trace, frame);
  const WkRole role = wk_role_of_name (wk_slice_name (trace, frame->ui_slice));

  if (role == WK_ROLE_QUEUE_BUFFER)
    set_stage (finder, WK_STAGE_QUEUE_BUFFER, frame->ui_slice);
  if (role != WK_ROLE_DO_FRAME)
    return;
  set_stage (finder, WK_STAGE_UI, frame->ui_slice);
  set_stage (finder, WK_STAGE_RENDER, frame->render_slice);
  if (frame->render_slice == WK_NONE)
    set_stage (finder, WK_STAGE_QUEUE_BUFFER, find_inside (trace, frame->ui_slice, "queueBuffer"));
  for (WkRow draw = draws.first; draw < draws.end; draw++)
    if (wk_frame_owns_draw (trace, frame, draw))
      {
        WkRange *range = &finder->stages[WK_STAGE_RENDER].range;

        range->start = MIN (range->start, wk_row_start (trace, draw));
        set_stage (finder, WK_STAGE_QUEUE_BUFFER, find_inside (trace, draw, "queueBuffer"));
      }
}

/* A fence that has signalled already is marked otherwise, and nobody waits for it. */
static WkRow
find_fence_wait (const WkTrace *trace, WkUpid upid, WkRow buffer)
{
  const WkUtid waiter = wk_process_find_thread (trace, upid, "GPU completion");
  const WkRow made = find_inside (trace, buffer, FENCE_MADE);
  WkRange range = { wk_row_start (trace, buffer), wk_row_end (trace, buffer) + COMPOSE_REACH };
  g_autofree char *name = NULL;
  WkRow wait;

  if (made == WK_NONE)
    return wk_thread_find_slice (trace, waiter, 1, range, FENCE_AWAITED, FALSE);
  range.end += STAGE_REACH;
  name = g_strconcat (FENCE_AWAITED " ", wk_slice_name (trace, made) + strlen (FENCE_MADE), NULL);
  wait = wk_thread_find_slice (trace, waiter, 1, range, name, FALSE);
  return wait != WK_NONE && g_str_equal (wk_slice_name (trace, wait), name) ? wait : WK_NONE;
}

/* ---- The buffer queue ---- */

/* A layer's name ends in "#" and a number. Its counters of statistics go on after that. */
static gboolean
is_layer (const char *name)
{
  const char *mark = name != NULL ? strrchr (name, '#') : NULL;

  return mark != NULL && mark[1] != '\0' && mark[1 + strspn (mark + 1, "0123456789")] == '\0';
}

/* Returns what the name of the frame's layer holds: the timeline's name for it, or the package. */
static char *
layer_hint (const WkTrace *trace, const WkFrame *frame)
{
  const char *name = wk_trace_string (trace, trace->processes[frame->upid].name);

  if (frame->actual == WK_NONE)
    return g_strndup (name, strcspn (name, ":"));
  name = wk_trace_string (trace, wk_row_frame_report (trace, frame->actual)->layer);
  return g_strdup (wk_layer_bare_name (name));
}

/* A layer with the app's name may get the buffer by a later message. Any other must rise during
 * the call itself. */
static void
find_queue (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const WkStage *call = &finder->stages[WK_STAGE_QUEUE_BUFFER];
  g_autofree char *hint = layer_hint (trace, finder->frame);
  gboolean found_named = FALSE;
  WkRow queued = WK_NONE;

  for (WkTrackId track = 0; call->row != WK_NONE && track < trace->n_tracks; track++)
    {
      const char *name = wk_counter_name (trace, track);
      gboolean is_named;
      WkRow rise;

      if (!is_layer (name) || trace->tracks[track].owner == finder->frame->upid ||
          (finder->beats != NULL &&
           trace->tracks[track].owner != trace->tracks[finder->beats->track].owner))
        continue;
      is_named = *hint != '\0' && strstr (name, hint) != NULL;
      rise = wk_first_edge (
          trace, wk_trace_lane (trace, track, 0), WK_RISE,
          (WkRange){ call->range.start, call->range.end + (is_named ? finder->frame->budget : 0) });
      if (rise == WK_NONE || is_named < found_named ||
          (queued != WK_NONE && is_named == found_named &&
           wk_row_start (trace, rise) >= wk_row_start (trace, queued)))
        continue;
      queued = rise;
      found_named = is_named;
      finder->layer = wk_trace_lane (trace, track, 0);
    }
  if (queued == WK_NONE)
    return;
  set_stage (finder, WK_STAGE_BUFFER_QUEUE, queued);
  finder->taken = wk_queue_exit (trace, finder->layer, queued);
  if (finder->taken != WK_NONE)
    finder->stages[WK_STAGE_BUFFER_QUEUE].range.end = wk_row_start (trace, finder->taken);
}

/* ---- SurfaceFlinger ---- */

static void
find_compositor_by_token (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  WkFrameLinks app;
  WkFrameLinks display;

  if (finder->frame->actual == WK_NONE ||
      !wk_frame_links_find (trace, finder->frame->actual, &app) || app.displays.count == 0)
    return;
  set_stage (finder, WK_STAGE_COMPOSITOR,
             finder->frame->display != WK_NONE ? finder->frame->display : app.displays.rows[0]);
  if (!wk_frame_links_find (trace, finder->stages[WK_STAGE_COMPOSITOR].row, &display) ||
      display.work.count == 0)
    return;
  set_stage (finder, WK_STAGE_COMPOSITOR, display.work.rows[0]);
  finder->stages[WK_STAGE_COMPOSITOR].range.end =
      wk_row_end (trace, display.work.rows[display.work.count - 1]);
}

/* It takes the buffers in one slice and composes them in the next, unless one does both. */
static void
find_compositor_by_counter (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const WkUtid utid = trace->processes[trace->tracks[finder->layer->track].owner].main_thread;
  const WkLane *lane = wk_thread_lane (trace, utid, WK_TRACK_THREAD_SLICES);
  const WkRow row = wk_lane_row_at (trace, lane, wk_row_start (trace, finder->taken));

  set_stage (finder, WK_STAGE_COMPOSITOR, row);
  if (row != WK_NONE && row + 1 < lane->end &&
      wk_row_start (trace, row + 1) - wk_row_end (trace, row) < COMPOSE_REACH &&
      (g_str_has_prefix (wk_slice_name (trace, row + 1), "composite") ||
       find_inside (trace, row + 1, "handleMessageRefresh") != WK_NONE ||
       find_inside (trace, row + 1, "onMessageRefresh") != WK_NONE))
    finder->stages[WK_STAGE_COMPOSITOR].range.end = wk_row_end (trace, row + 1);
}

/* The composer's own slice if a call leads there, else SurfaceFlinger's around the call. */
static WkRow
find_present (const WkTrace *trace, const WkStage *compositor)
{
  static const char *const names[] = { "HWCSession::PresentDisplay", "presentDisplay" };
  const WkUtid utid = wk_row_thread (trace, compositor->row);
  const WkRows calls = wk_lane_rows_in (trace, wk_thread_lane (trace, utid, WK_TRACK_THREAD_BINDER),
                                        compositor->range);
  WkRow found = WK_NONE;
  WkBinderCall call;

  for (WkRow row = calls.first; row < calls.end && row - calls.first < CALL_REACH; row++)
    if (wk_binder_call_of (trace, row, &call) && call.served != WK_NONE)
      for (guint i = 0; found == WK_NONE && i < G_N_ELEMENTS (names); i++)
        found = find_inside (trace, call.served, names[i]);
  if (found != WK_NONE)
    return found;
  return wk_thread_find_slice (trace, utid, WK_ANY_DEPTH, compositor->range,
                               "presentAndGetReleaseFences", FALSE);
}

/* ---- Verdicts ---- */

/* VSYNC-sf stops while there is nothing to compose, so the beats that it left out are put back. */
static WkTime
previous_beat (const Finder *finder, WkTime beat)
{
  const WkTime period = MAX (finder->frame->budget, 1);
  const WkRow tick = wk_lane_last_until (finder->trace, finder->beats, beat - 1 - period / 4);

  if (tick != WK_NONE && beat - wk_row_start (finder->trace, tick) < period + period / 2)
    return wk_row_start (finder->trace, tick);
  return beat - period;
}

static WkVisibility
judge_by_queue (const Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const WkRow queued = finder->stages[WK_STAGE_BUFFER_QUEUE].row;
  const WkRow tick =
      finder->taken != WK_NONE
          ? wk_lane_last_until (trace, finder->beats, wk_row_start (trace, finder->taken))
          : WK_NONE;
  WkTime beat = tick != WK_NONE ? wk_row_start (trace, tick) : 0;

  for (guint i = 0; tick != WK_NONE && i < BEAT_REACH; i++)
    {
      WkRow sample;

      beat = previous_beat (finder, beat);
      if (beat < finder->frame->start)
        return WK_VISIBILITY_HIDDEN;
      sample = wk_lane_last_until (trace, finder->layer, beat);
      if (sample == WK_NONE && queued != finder->layer->first)
        break;
      if (sample != WK_NONE ? wk_row_value (&trace->data[sample]) <= 0
                            : wk_row_value (&trace->data[queued]) <= 1)
        return WK_VISIBILITY_VISIBLE;
    }
  return WK_VISIBILITY_UNKNOWN;
}

static WkVisibility
judge_visibility (const Finder *finder)
{
  const WkFrame *frame = finder->frame;
  const WkFrameReport *report =
      frame->actual != WK_NONE ? wk_row_frame_report (finder->trace, frame->actual) : NULL;

  if (!(frame->flags & WK_ROW_LATE))
    return WK_VISIBILITY_UNKNOWN;
  if (report != NULL &&
      (report->present == WK_PRESENT_ON_TIME || report->present == WK_PRESENT_EARLY))
    return WK_VISIBILITY_HIDDEN;
  /* Behind a stuffed queue every frame is shown late, whether or not the display misses a beat. */
  if (report != NULL && report->present == WK_PRESENT_LATE &&
      (frame->display != WK_NONE || !(report->jank & WK_JANK_BUFFER_STUFFING)))
    return WK_VISIBILITY_VISIBLE;
  return judge_by_queue (finder);
}

/* When the UI thread had done its part: it may then sleep until RenderThread is free. */
static WkTime
handover_time (const WkTrace *trace, const WkStage *ui, const WkStage *render)
{
  const WkTime time = MIN (ui->range.end, render->range.start);
  const WkRow state = wk_lane_row_at (
      trace, wk_thread_lane (trace, wk_row_thread (trace, ui->row), WK_TRACK_THREAD_STATE),
      time - 1);

  if (state != WK_NONE && (trace->data[state].state & WK_STATE_SLEEPING))
    return MAX (ui->range.start, wk_row_start (trace, state));
  return time;
}

static WkStageKind
find_late_stage (const WkTrace *trace, const WkFrame *frame, const WkStage *stages)
{
  const WkStage *ui = &stages[WK_STAGE_UI];
  const WkStage *render = &stages[WK_STAGE_RENDER];
  WkTime times[WK_N_STAGES] = { 0 };
  WkStageKind longest = WK_STAGE_UI;

  if (frame->display != WK_NONE)
    {
      const guint32 jank = wk_row_frame_report (trace, frame->actual)->jank;

      return jank & WK_JANK_DISPLAY_HAL ? WK_STAGE_HWC : WK_STAGE_COMPOSITOR;
    }
  if (ui->row == WK_NONE)
    return WK_N_STAGES;

  times[WK_STAGE_QUEUE_BUFFER] = wk_stage_length (&stages[WK_STAGE_QUEUE_BUFFER]);
  times[WK_STAGE_UI] = wk_stage_length (ui);
  if (render->row != WK_NONE)
    {
      const WkTime handover = handover_time (trace, ui, render);

      times[WK_STAGE_UI] = handover - ui->range.start + MAX (0, ui->range.end - render->range.end);
      times[WK_STAGE_RENDER] = render->range.end - handover;
    }
  times[render->row != WK_NONE ? WK_STAGE_RENDER : WK_STAGE_UI] -= times[WK_STAGE_QUEUE_BUFFER];
  /* Only the timeline's deadline runs from the vsync, and takes in the GPU. */
  if (frame->actual != WK_NONE)
    {
      times[WK_STAGE_APP_VSYNC] = frame->start_delay;
      times[WK_STAGE_GPU] = frame->app_end - MAX (ui->range.end, render->range.end);
    }
  for (WkStageKind kind = 0; kind < WK_N_STAGES; kind++)
    if (times[kind] > times[longest])
      longest = kind;
  return longest;
}

static Finder
find_buffer (const WkTrace *trace, const WkFrame *frame, WkStage *stages)
{
  Finder finder = { trace, frame, stages, wk_find_counter (trace, "VSYNC-sf"), .taken = WK_NONE };

  for (WkStageKind kind = 0; kind < WK_N_STAGES; kind++)
    stages[kind] = (WkStage){ WK_NONE };
  find_work (&finder);
  find_queue (&finder);
  return finder;
}

void
wk_frame_path_find (const WkTrace *trace, WkRow row, WkFramePath *path)
{
  const WkFrame *frame = wk_row_frame (trace, row);
  WkStage *stages = path->stages;
  Finder finder = find_buffer (trace, frame, stages);

  set_stage (&finder, WK_STAGE_INPUT, wk_frame_delivery (trace, row));
  if (stages[WK_STAGE_UI].row != WK_NONE && frame->start_delay >= 0)
    set_tick (&finder, WK_STAGE_APP_VSYNC, wk_vsync_ticks (trace),
              MIN (frame->start, frame->start - frame->start_delay + COMPOSE_REACH));
  if (stages[WK_STAGE_QUEUE_BUFFER].row != WK_NONE)
    set_stage (&finder, WK_STAGE_GPU,
               find_fence_wait (trace, frame->upid, stages[WK_STAGE_QUEUE_BUFFER].row));

  find_compositor_by_token (&finder);
  if (stages[WK_STAGE_COMPOSITOR].row == WK_NONE && finder.taken != WK_NONE)
    find_compositor_by_counter (&finder);
  if (stages[WK_STAGE_COMPOSITOR].row != WK_NONE)
    {
      const WkStage *compositor = &stages[WK_STAGE_COMPOSITOR];

      /* The display's frame may begin at the vsync that was planned, just before the tick. */
      if (wk_row_thread (trace, compositor->row) != WK_NONE)
        set_tick (&finder, WK_STAGE_SF_VSYNC, finder.beats, compositor->range.start);
      set_stage (&finder, WK_STAGE_HWC, find_present (trace, compositor));
    }
  else if (finder.taken != WK_NONE)
    set_tick (&finder, WK_STAGE_SF_VSYNC, finder.beats, wk_row_start (trace, finder.taken));

  path->late = frame->flags & WK_ROW_LATE ? find_late_stage (trace, frame, stages) : WK_N_STAGES;
  path->visibility = judge_visibility (&finder);
}

WkVisibility
wk_frame_visibility (const WkTrace *trace, const WkFrame *frame)
{
  WkStage stages[WK_N_STAGES];
  Finder finder;

  if (!(frame->flags & WK_ROW_LATE))
    return WK_VISIBILITY_UNKNOWN;
  finder = find_buffer (trace, frame, stages);
  return judge_visibility (&finder);
}

const char *
wk_stage_title (WkStageKind kind)
{
  static const char *const titles[WK_N_STAGES] = {
    [WK_STAGE_INPUT] = N_ ("Input"),
    [WK_STAGE_APP_VSYNC] = N_ ("App’s vsync"),
    [WK_STAGE_UI] = N_ ("UI thread"),
    [WK_STAGE_RENDER] = N_ ("Rendering"),
    [WK_STAGE_QUEUE_BUFFER] = N_ ("Queueing the buffer"),
    [WK_STAGE_GPU] = N_ ("GPU"),
    [WK_STAGE_BUFFER_QUEUE] = N_ ("Buffer queue"),
    [WK_STAGE_SF_VSYNC] = N_ ("SurfaceFlinger’s vsync"),
    [WK_STAGE_COMPOSITOR] = N_ ("SurfaceFlinger"),
    [WK_STAGE_HWC] = N_ ("Hardware composer"),
  };

  return _(titles[kind]);
}
