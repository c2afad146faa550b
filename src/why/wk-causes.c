/* Which cause a step counts towards: what the thread that was asked about saw, whatever lay at the
 * far end of its wait. */

#include <glib/gi18n.h>
#include <string.h>

#include "wk-binder-calls.h"
#include "wk-roles.h"
#include "wk-time-sum.h"
#include "wk-why-private.h"

/* How many ancestors of a slice may tell what it is a part of. */
#define ANCESTOR_REACH 4

/* The runtime's, the graphics stack's and the drivers' names. The first that starts a name counts.
 */
static const struct
{
  const char *prefix;
  WkActivity activity;
} activities[] = {
  { "GC: ", WK_ACTIVITY_GC },
  { "Lock contention on GC ", WK_ACTIVITY_GC },
  { "WaitForGcToComplete", WK_ACTIVITY_GC },
  { "Full suspend check", WK_ACTIVITY_GC },
  { "Mutator threads suspended", WK_ACTIVITY_GC },
  { "JIT compiling", WK_ACTIVITY_JIT },
  { "Compiling", WK_ACTIVITY_JIT },
  { "Lock contention on ", WK_ACTIVITY_LOCK },
  { "monitor contention ", WK_ACTIVITY_LOCK },
  { "Contending for pthread mutex", WK_ACTIVITY_LOCK },
  { "dequeueBuffer", WK_ACTIVITY_BUFFER },
  { "waitForBufferRelease", WK_ACTIVITY_BUFFER },
  { "waitForFreeSlotThenRelock", WK_ACTIVITY_BUFFER },
  { "waiting for HWC release", WK_ACTIVITY_BUFFER },
  { "AcquireNextImageKHR", WK_ACTIVITY_BUFFER },
  { "waitForever", WK_ACTIVITY_FENCE },
  { "waitOnFences", WK_ACTIVITY_FENCE },
  { "waiting for GPU completion", WK_ACTIVITY_FENCE },
  { "eglClientWaitSync", WK_ACTIVITY_FENCE },
  { "vkWaitForFences", WK_ACTIVITY_FENCE },
  { "glFinish", WK_ACTIVITY_FENCE },
  /* Unless the name of a fence says otherwise, these sleep only until the GPU has caught up. */
  { "eglSwapBuffers", WK_ACTIVITY_FENCE },
  { "QueuePresentKHR", WK_ACTIVITY_FENCE },
};

static WkActivity
activity_of_name (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (activities); i++)
    if (name[0] == activities[i].prefix[0] && g_str_has_prefix (name, activities[i].prefix))
      return activities[i].activity;
  /* A collection is named by its reason and its collector: "Alloc concurrent copying GC". */
  return g_str_has_suffix (name, " GC") ? WK_ACTIVITY_GC : WK_ACTIVITY_OTHER;
}

WkActivity
wk_slice_activity (const WkTrace *trace, WkRow slice)
{
  for (guint i = 0; slice != WK_NONE && i < ANCESTOR_REACH; i++)
    {
      const WkActivity activity = activity_of_name (wk_slice_name (trace, slice));

      if (activity != WK_ACTIVITY_OTHER)
        return activity;
      slice = trace->data[slice].slice.parent;
    }
  return WK_ACTIVITY_OTHER;
}

/* The deepest slice of the chain's thread at @place. */
static WkRow
slice_at (const WkStep *step, guint place)
{
  return place + 1 < step->length ? step->chain[place + 1].slice : step->slice;
}

static WkRow
enclosing_draw (const WkTrace *trace, WkRow slice)
{
  while (slice != WK_NONE && wk_role_of_name (wk_slice_name (trace, slice)) != WK_ROLE_DRAW_FRAME)
    slice = trace->data[slice].slice.parent;
  return slice;
}

static WkCause
cause_of_running (const WkTrace *trace, const WkStep *step, WkActivity activity)
{
  if (activity == WK_ACTIVITY_GC)
    return WK_CAUSE_GC;
  if (step->limit != 0)
    return WK_CAUSE_FREQUENCY_LIMIT;
  if ((step->flags & WK_STEP_BIGGER_IDLE) && trace->cpus[step->cpu].cluster == 0)
    return WK_CAUSE_LITTLE_CORE;
  return WK_CAUSE_OWN_WORK;
}

static WkCause
cause_of_waiting (const WkTrace *trace, const WkStep *step, guint place, WkActivity activity)
{
  const WkVia via = place + 1 < step->length ? step->chain[place + 1].via : WK_VIA_NONE;
  WkBinderCall call;

  if (activity == WK_ACTIVITY_BUFFER)
    return WK_CAUSE_BUFFER_WAIT;
  if (via == WK_VIA_BINDER)
    return WK_CAUSE_BINDER;
  if (activity == WK_ACTIVITY_GC ||
      (via != WK_VIA_NONE &&
       wk_slice_activity (trace, slice_at (step, place + 1)) == WK_ACTIVITY_GC))
    return WK_CAUSE_GC;
  if (via == WK_VIA_LOCK || activity == WK_ACTIVITY_LOCK)
    return WK_CAUSE_LOCK;
  if (via == WK_VIA_NONE && step->kind == WK_STEP_IO)
    return WK_CAUSE_IO;
  if (activity == WK_ACTIVITY_FENCE)
    return WK_CAUSE_GPU_FENCE;
  /* No thread of the server has taken the call, so there is none to follow. */
  if (wk_thread_awaits_reply (trace, step->chain[place].utid, step->range.start, &call))
    return WK_CAUSE_BINDER;
  return via == WK_VIA_NONE ? WK_CAUSE_SLEEP : WK_CAUSE_WAIT;
}

/* As the chain's thread at @place saw it. */
static WkCause
cause_at (const WkTrace *trace, const WkStep *step, guint place)
{
  const WkActivity activity = wk_slice_activity (trace, slice_at (step, place));

  if (place + 1 == step->length && step->kind == WK_STEP_RUNNING)
    return cause_of_running (trace, step, activity);
  if (place + 1 == step->length && step->kind == WK_STEP_RUNNABLE)
    return WK_CAUSE_CPU_CONTENTION;
  if (place + 1 == step->length && step->kind == WK_STEP_UNKNOWN)
    return WK_CAUSE_UNKNOWN;
  return cause_of_waiting (trace, step, place, activity);
}

/* A frame that only the timeline knows has no DrawFrame, so its RenderThread goes by its name. */
static WkUtid
renderer_of (const WkTrace *trace, const WkFrame *frame, const WkStep *step)
{
  const WkThread *awaited = step->length > 1 ? &trace->threads[step->chain[1].utid] : NULL;

  if (frame->render_slice != WK_NONE)
    return wk_row_thread (trace, frame->render_slice);
  if (frame->ui_slice == frame->actual && awaited != NULL && awaited->upid == frame->upid &&
      g_str_equal (wk_trace_string (trace, awaited->name), "RenderThread"))
    return step->chain[1].utid;
  return WK_NONE;
}

WkCause
wk_step_cause (const WkTrace *trace, const WkStep *step, WkRow row)
{
  const WkFrame *frame = row != WK_NONE ? wk_row_frame (trace, row) : NULL;
  const WkUtid renderer = frame != NULL ? renderer_of (trace, frame, step) : WK_NONE;
  /* The UI thread's wait for RenderThread is no wait for a stranger: both make the frame. */
  const guint place =
      step->length > 1 && step->chain[1].utid == renderer && step->chain[1].via == WK_VIA_WAKEUP;

  if (frame != NULL && step->chain[place].utid == renderer)
    {
      const WkRow draw = enclosing_draw (trace, slice_at (step, place));

      if (draw != WK_NONE && draw < frame->render_slice && !wk_frame_owns_draw (trace, frame, draw))
        return WK_CAUSE_PREVIOUS_FRAME;
    }
  return cause_at (trace, step, place);
}

static gboolean
add_to_total (const WkStep *step, gpointer totals)
{
  wk_time_add (&((WkTime *) totals)[step->cause], step->range.end - step->range.start);
  return TRUE;
}

WkCause
wk_cause_to_blame (const WkTime totals[WK_N_CAUSES])
{
  WkCause largest = WK_CAUSE_UNKNOWN;

  /* The app met its deadline, so none of its time is to blame. */
  if (totals[WK_CAUSE_COMPOSITOR] > 0)
    return WK_CAUSE_COMPOSITOR;
  for (WkCause cause = 0; cause < WK_N_CAUSES; cause++)
    if (totals[cause] > totals[largest])
      largest = cause;
  return largest;
}

WkCause
wk_why_cause (const WkTrace *trace, const WkQuestion *question, WkTime totals[WK_N_CAUSES])
{
  WkTime sums[WK_N_CAUSES] = { 0 };

  wk_why_walk (trace, question, add_to_total, sums);
  if (totals != NULL)
    memcpy (totals, sums, sizeof sums);
  return wk_cause_to_blame (sums);
}

/* ---- Names ---- */

static const struct
{
  const char *id;
  const char *title;
} causes[WK_N_CAUSES] = {
  [WK_CAUSE_OWN_WORK] = { "own_work", N_ ("Own work") },
  [WK_CAUSE_LITTLE_CORE] = { "little_core", N_ ("Work on a little core") },
  [WK_CAUSE_FREQUENCY_LIMIT] = { "frequency_limit", N_ ("Work at a limited frequency") },
  [WK_CAUSE_CPU_CONTENTION] = { "cpu_contention", N_ ("Waiting for a CPU") },
  [WK_CAUSE_LOCK] = { "lock", N_ ("Waiting for a lock") },
  [WK_CAUSE_BINDER] = { "binder", N_ ("Binder calls") },
  [WK_CAUSE_WAIT] = { "wait", N_ ("Waiting for another thread") },
  [WK_CAUSE_IO] = { "io", N_ ("Waiting for I/O") },
  [WK_CAUSE_SLEEP] = { "sleep", N_ ("Sleep") },
  [WK_CAUSE_GC] = { "gc", N_ ("Garbage collection") },
  [WK_CAUSE_GPU_FENCE] = { "gpu_fence", N_ ("Waiting for the GPU") },
  [WK_CAUSE_BUFFER_WAIT] = { "buffer_wait", N_ ("Waiting for a free buffer") },
  [WK_CAUSE_PREVIOUS_FRAME] = { "previous_frame", N_ ("Waiting for the previous frame") },
  [WK_CAUSE_COMPOSITOR] = { "compositor", N_ ("SurfaceFlinger or the display") },
  [WK_CAUSE_UNKNOWN] = { "unknown", N_ ("Cause unknown") },
};

const char *
wk_cause_id (WkCause cause)
{
  return causes[cause].id;
}

const char *
wk_cause_title (WkCause cause)
{
  return _(causes[cause].title);
}

const char *
wk_step_kind_id (WkStepKind kind)
{
  static const char *const ids[WK_N_STEP_KINDS] = { "running",         "runnable", "io",
                                                    "uninterruptible", "sleep",    "idle",
                                                    "unknown" };

  return ids[kind];
}

const char *
wk_via_id (WkVia via)
{
  static const char *const ids[] = { "", "lock", "binder", "wakeup" };

  return ids[via];
}
