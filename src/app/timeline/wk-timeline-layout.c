/* Lays each new trace out on a worker, and carries the user's place over from its preview. */

#include "wk-carry.h"
#include "wk-task.h"
#include "wk-timeline-private.h"

/* Returns the scroll position at which the track that was on top in the preview is there again. */
static double
carry_scroll (WkTimeline *self)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->shown);
  const WkTrace *from = wk_scene_trace (self->shown);
  const WkTrace *to = wk_session_get_trace (self->session);
  WkHit top = wk_scene_hit (self->shown, geometry->plot_x / 2.0, geometry->tracks_y, NULL);
  WkSelection owner = wk_carry_selection (from, to, &top.selection);
  WkItemId item = wk_layout_selection_item (self->layout, &owner);

  if (item == WK_NONE && top.trace == from && top.track != WK_NONE)
    item = wk_layout_track_item (self->layout, wk_carry_track (from, to, top.track));
  if (self->scroll < 1 || item == WK_NONE || top.item == WK_NONE)
    return self->scroll;

  return self->scroll + wk_layout_item_box (self->layout, item).y -
         wk_layout_item_box (self->replaced_layout, top.item).y;
}

static void
on_laid_out (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkTimeline *self = WK_TIMELINE (source);
  WkLayout *layout = g_task_propagate_pointer (G_TASK (result), NULL);
  double scroll = 0;

  if (layout == NULL)
    return;

  self->layout = layout;
  if (self->replaced_layout != NULL)
    {
      scroll = self->shown != NULL ? carry_scroll (self) : 0;
      g_clear_pointer (&self->replaced_layout, wk_layout_free);
    }

  if (self->filter != NULL)
    wk_timeline_apply_filter (self);
  self->view = wk_session_get_view (self->session);
  self->scroll = scroll;
  wk_timeline_repaint (self);
  gtk_adjustment_set_value (self->adjustment, scroll);
  if (self->reveal_when_laid_out)
    wk_timeline_reveal_track (self);
  g_signal_emit_by_name (self, "rearranged");
  g_signal_emit_by_name (self, "laid-out");
}

typedef struct
{
  WkTrace *trace;
  WkLayout *old; /* (nullable) */
} LayoutJob;

static void
free_layout_job (gpointer data)
{
  LayoutJob *job = data;

  wk_trace_unref (job->trace);
  g_clear_pointer (&job->old, wk_layout_free);
  g_free (job);
}

static void
lay_out (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const LayoutJob *job = data;
  WkLayout *layout = wk_layout_new (job->trace);

  if (job->old != NULL)
    wk_layout_carry_over (layout, job->old);
  /* This arranges it, which the GTK thread would otherwise do. */
  wk_layout_height (layout);
  g_task_return_pointer (task, layout, (GDestroyNotify) wk_layout_free);
}

void
wk_timeline_forget_picture (WkTimeline *self)
{
  g_clear_pointer (&self->replaced_layout, wk_layout_free);
  g_clear_pointer (&self->layout, wk_layout_free);
  g_clear_pointer (&self->shown, wk_scene_unref);
  g_clear_pointer (&self->picture, gsk_render_node_unref);
}

void
wk_timeline_follow_trace (WkTimeline *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  LayoutJob *job;

  wk_cancellable_drop (&self->laying_out);
  wk_timeline_unpin_path (self);
  g_clear_pointer (&self->scene, wk_scene_unref);
  self->drag.kind = WK_DRAG_NONE;
  if (self->menu != NULL)
    gtk_popover_popdown (GTK_POPOVER (self->menu));

  /* A preview's picture stays up until there is one of the whole trace. */
  if (wk_session_get_replaced_trace (self->session) == NULL)
    wk_timeline_forget_picture (self);
  else if (self->layout != NULL)
    self->replaced_layout = g_steal_pointer (&self->layout);
  wk_timeline_update_hover (self);
  if (trace == NULL || self->chart_menu != NULL)
    return;

  job = g_new (LayoutJob, 1);
  job->trace = wk_trace_ref (trace);
  job->old = self->replaced_layout != NULL ? wk_layout_copy (self->replaced_layout) : NULL;
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->laying_out), on_laid_out, NULL),
               lay_out, job, free_layout_job);
}
