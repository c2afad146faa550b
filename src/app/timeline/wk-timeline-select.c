/* The selection: stepping, following arrows and revealing. */

#include <glib/gi18n.h>

#include "wk-labels.h"
#include "wk-navigate.h"
#include "wk-timeline-private.h"
#include "wk-walk.h"

/* What Up and Down scroll by while no row is selected, in pages. */
#define SCROLL_STEP 0.1

static void
select_result (WkTimeline *self, WkHit hit)
{
  wk_trace_ref (hit.trace);
  wk_session_select_result (self->session, hit.trace, hit.row);
  self->result = hit;
  wk_timeline_describe (self);
}

void
wk_timeline_select_hit (WkTimeline *self, const WkHit *hit)
{
  if (hit->kind == WK_HIT_ROW && hit->trace != wk_session_get_trace (self->session))
    select_result (self, *hit);
  else
    wk_session_select (self->session, &hit->selection);
}

/* Returns the trace, the session's or a query's, whose @row is selected; else NULL. */
static WkTrace *
get_selected_row (WkTimeline *self, WkRow *row)
{
  const WkSelection *selection = wk_session_get_selection (self->session);

  *row = self->result.trace != NULL ? self->result.row : selection->id;
  if (self->result.trace != NULL)
    return self->result.trace;
  return selection->kind == WK_SELECTION_ROW ? wk_session_get_trace (self->session) : NULL;
}

gboolean
wk_timeline_get_selected_range (WkTimeline *self, WkRange *range)
{
  WkRow row;
  const WkTrace *trace = get_selected_row (self, &row);

  if (trace == NULL)
    return wk_session_get_selected_range (self->session, range);
  *range = wk_row_range (trace, row);
  return TRUE;
}

char *
wk_timeline_dup_selected_name (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  WkRow row;
  const WkTrace *trace = get_selected_row (self, &row);

  if (trace != NULL)
    return wk_row_label (trace, row);

  trace = wk_session_get_trace (self->session);
  switch (selection->kind)
    {
    case WK_SELECTION_THREAD:
      return wk_thread_label (trace, selection->id);
    case WK_SELECTION_PROCESS:
      return wk_process_label (trace, selection->id);
    case WK_SELECTION_EVENT:
      return g_strdup (wk_event_name (trace, selection->id));
    default:
      return NULL;
    }
}

void
wk_timeline_zoom_to_selection (WkTimeline *self)
{
  WkRange range;

  if (!wk_timeline_get_selected_range (self, &range))
    return;

  wk_timeline_reveal_track (self);
  wk_session_remember (self->session);
  wk_session_set_view (self->session, wk_view_fit (range, wk_session_get_bounds (self->session)));
}

/* ---- Revealing ---- */

/* What made a frame late is on the main thread below it, so @box grows to take that in. */
static WkBox
with_main_thread (WkTimeline *self, const WkSelection *selection, WkBox box)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  WkBox thread;

  if (box.height == 0 || selection->kind != WK_SELECTION_ROW ||
      wk_row_kind (trace, selection->id) != WK_ROW_FRAME)
    return box;

  thread = wk_layout_item_box (
      self->layout,
      wk_layout_thread_item (self->layout, wk_selection_get_thread (trace, selection)));
  if (thread.y > box.y && thread.y - box.y < gtk_adjustment_get_page_size (self->adjustment))
    box.height = thread.y + thread.height - box.y;
  return box;
}

void
wk_timeline_reveal_track (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  WkBox box;

  self->reveal_when_laid_out = self->layout == NULL;
  if (self->layout == NULL || selection->kind == WK_SELECTION_NONE ||
      selection->kind == WK_SELECTION_REGION)
    return;

  box = with_main_thread (self, selection, wk_layout_reveal (self->layout, selection));
  wk_timeline_repaint (self);
  if (box.height > 0)
    wk_timeline_ease_to_box (self, box);
}

void
wk_timeline_scroll_to_selection (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  WkBox box;

  if (self->layout == NULL || selection->kind == WK_SELECTION_NONE ||
      selection->kind == WK_SELECTION_REGION)
    return;
  box = wk_layout_reveal (self->layout, selection);
  wk_timeline_repaint (self);
  if (box.height > 0)
    gtk_adjustment_set_value (
        self->adjustment,
        box.y - MAX (0, gtk_adjustment_get_page_size (self->adjustment) - box.height) / 2);
}

static void
on_reveal (WkTimeline *self)
{
  WkRange view = wk_session_get_view (self->session);
  WkRange range;

  wk_timeline_reveal_track (self);

  /* What fills half of the view is in plain sight, however far it goes on. */
  if (wk_timeline_get_selected_range (self, &range) &&
      wk_range_overlap (view, range.start, range.end) < (view.end - view.start) / 2)
    wk_session_set_view (self->session,
                         wk_view_reveal (view, wk_session_get_bounds (self->session), range));
}

/* Stepping keeps the scale, so that one neighbour can be compared with the next. */
static void
pan_to_selection (WkTimeline *self)
{
  WkRange view = wk_session_get_view (self->session);
  WkTime margin = (view.end - view.start) / 10;
  WkRange range;
  WkTime shift = 0;

  wk_timeline_get_selected_range (self, &range);
  if (range.start > view.end - margin)
    shift = MIN (range.end - (view.end - margin), range.start - (view.start + margin));
  else if (range.end < view.start + margin)
    shift = MAX (range.start - (view.start + margin), range.end - (view.end - margin));
  wk_session_set_view (self->session, (WkRange){ view.start + shift, view.end + shift });
}

/* ---- Stepping ---- */

static gboolean
step_from_row (WkTimeline *self, const WkTrace *trace, WkRow row, WkNeighbour step)
{
  static WkRow (*const neighbours[]) (const WkTrace *, WkRow) = {
    [WK_NEIGHBOUR_PREVIOUS] = wk_row_previous,
    [WK_NEIGHBOUR_NEXT] = wk_row_next,
    [WK_NEIGHBOUR_PARENT] = wk_row_parent,
    [WK_NEIGHBOUR_CHILD] = wk_row_first_child,
  };
  WkHit hit = self->result;

  hit.row = neighbours[step](trace, row);
  if (hit.row == WK_NONE)
    return FALSE;

  if (hit.trace != NULL)
    select_result (self, hit);
  else
    wk_session_select (self->session, &(WkSelection){ WK_SELECTION_ROW, hit.row });
  return TRUE;
}

/* A thread's states lie above its slices. */
static gboolean
step_across (WkTimeline *self, WkRow row, WkNeighbour step)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkTrack *track = &trace->tracks[wk_row_lane (trace, row)->track];
  const gboolean is_up = step == WK_NEIGHBOUR_PARENT;
  const WkLane *lane;
  WkRows rows;

  if (track->type != (is_up ? WK_TRACK_THREAD_SLICES : WK_TRACK_THREAD_STATE))
    return FALSE;

  lane =
      wk_trace_lane (trace,
                     wk_trace_thread_track (trace, track->owner,
                                            is_up ? WK_TRACK_THREAD_STATE : WK_TRACK_THREAD_SLICES),
                     0);
  rows =
      wk_lane_rows_in (trace, lane,
                       (WkRange){ wk_row_start (trace, row),
                                  MAX (wk_row_end (trace, row), wk_row_start (trace, row) + 1) });
  if (rows.first == rows.end)
    return FALSE;
  wk_session_select (self->session, &(WkSelection){ WK_SELECTION_ROW, rows.first });
  return TRUE;
}

static gboolean
step_from_event (WkTimeline *self, WkEventId event, WkNeighbour step)
{
  WkEventId neighbour = step == WK_NEIGHBOUR_NEXT ? event + 1 : event - 1;

  if (neighbour >= wk_session_get_trace (self->session)->n_events)
    return FALSE;
  wk_session_select (self->session, &(WkSelection){ WK_SELECTION_EVENT, neighbour });
  return TRUE;
}

/* Enters a thread at its first or its last row in view. */
static gboolean
step_from_thread (WkTimeline *self, WkUtid utid, WkNeighbour step)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  static const WkTrackType types[] = { WK_TRACK_THREAD_SLICES, WK_TRACK_THREAD_STATE };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    {
      const WkLane *lane = wk_trace_lane (trace, wk_trace_thread_track (trace, utid, types[i]), 0);
      WkRows rows = wk_lane_rows_in (trace, lane, wk_session_get_view (self->session));
      WkRow row = step == WK_NEIGHBOUR_NEXT ? rows.first : rows.end - 1;

      if (rows.first < rows.end)
        {
          wk_session_select (self->session, &(WkSelection){ WK_SELECTION_ROW, row });
          return TRUE;
        }
    }
  return FALSE;
}

void
wk_timeline_step (WkTimeline *self, WkNeighbour step)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  gboolean sideways = step == WK_NEIGHBOUR_PREVIOUS || step == WK_NEIGHBOUR_NEXT;
  gboolean stepped = FALSE;
  WkRow row;
  const WkTrace *trace = get_selected_row (self, &row);
  const gboolean may_cross =
      !sideways && selection->kind == WK_SELECTION_ROW && self->chart_menu == NULL;

  if (trace != NULL && (sideways || wk_row_kind (trace, row) == WK_ROW_SLICE))
    stepped =
        step_from_row (self, trace, row, step) || (may_cross && step_across (self, row, step));
  else if (may_cross && step_across (self, row, step))
    stepped = TRUE;
  else if (!sideways)
    wk_timeline_scroll_pages (self, step == WK_NEIGHBOUR_CHILD ? SCROLL_STEP : -SCROLL_STEP);
  else if (selection->kind == WK_SELECTION_EVENT)
    stepped = step_from_event (self, selection->id, step);
  else if (selection->kind == WK_SELECTION_THREAD)
    stepped = step_from_thread (self, selection->id, step);
  else
    wk_timeline_move (self, step == WK_NEIGHBOUR_NEXT ? WK_MOTION_PAN_RIGHT : WK_MOTION_PAN_LEFT);

  if (stepped)
    {
      wk_timeline_reveal_track (self);
      pan_to_selection (self);
    }
}

void
wk_timeline_follow_arrow (WkTimeline *self, WkDirection direction)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const WkTrace *trace = wk_session_get_trace (self->session);
  WkSelection end;

  if (selection->kind != WK_SELECTION_ROW)
    return;

  end = direction == WK_BACKWARD ? wk_row_follow_back (trace, selection->id)
                                 : wk_row_follow_forward (trace, selection->id);
  if (end.kind != WK_SELECTION_NONE)
    wk_session_go_to (self->session, &end);
  else
    wk_session_message (self->session,
                        direction == WK_BACKWARD ? _("No arrow leads here")
                                                 : _("No arrow leads on from here"));
}

/* ---- The session ---- */

static void
on_add_track (WkTimeline *self, WkTrace *result)
{
  WkLayout *layout = self->layout != NULL ? self->layout : self->replaced_layout;

  if (layout == NULL)
    return;

  wk_layout_add_result (layout, result);
  self->pinned_scroll = wk_layout_pinned_height (layout);
  wk_timeline_repaint (self);
}

static void
on_selection_changed (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);

  g_clear_pointer (&self->result.trace, wk_trace_unref);
  g_clear_pointer (&self->arrows, g_array_unref);
  if (selection->kind == WK_SELECTION_ROW)
    self->arrows = wk_row_arrows (wk_session_get_trace (self->session), selection->id);
  wk_timeline_find_stages (self);

  wk_timeline_describe (self);
  self->tips_paused = TRUE;
  self->picked_while_filtered = self->filter != NULL;
  wk_timeline_update_hover (self);
}

static void
on_note_scroll (WkTimeline *self, WkScrollSpot *spot)
{
  const int scroll = (int) gtk_adjustment_get_value (self->adjustment);

  if (self->layout == NULL)
    return;
  spot->item = wk_layout_walk (self->layout, WK_NONE, WK_FORWARD, scroll);
  spot->offset = scroll - wk_layout_item_box (self->layout, spot->item).y;
}

static void
on_restore_scroll (WkTimeline *self, const WkScrollSpot *spot)
{
  if (self->layout != NULL && wk_layout_shows (self->layout, spot->item))
    wk_timeline_ease_to_scroll (self,
                                wk_layout_item_box (self->layout, spot->item).y + spot->offset);
}

void
wk_timeline_init_selection (WkTimeline *self)
{
  g_signal_connect_object (self->session, "note-scroll", G_CALLBACK (on_note_scroll), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "restore-scroll", G_CALLBACK (on_restore_scroll), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "selection-changed", G_CALLBACK (on_selection_changed),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "reveal", G_CALLBACK (on_reveal), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "add-track", G_CALLBACK (on_add_track), self,
                           G_CONNECT_SWAPPED);
}
