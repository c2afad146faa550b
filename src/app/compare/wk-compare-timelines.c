/* Two timelines, one above the other. Their views differ by exactly as much as their anchors, and
 * may go as far as either trace does. */

#include <glib/gi18n.h>

#include "wk-compare-window-private.h"
#include "wk-counterparts.h"
#include "wk-magnifier.h"
#include "wk-task.h"
#include "wk-widgets.h"

/* Of what is zoomed to, on each side: its neighbours say what it is part of. */
#define CONTEXT 1.5

static WkSide
side_of (const WkCompareWindow *self, const WkSession *session)
{
  return session == self->lanes[WK_AFTER].session ? WK_AFTER : WK_BEFORE;
}

static gboolean
has_timelines (WkCompareWindow *self)
{
  return gtk_widget_get_visible (self->timelines_page);
}

WkCompareLane *
wk_compare_window_active_lane (WkCompareWindow *self, gboolean heeds_pointer)
{
  for (WkSide side = 0; side < WK_N_SIDES && heeds_pointer; side++)
    if (wk_timeline_has_pointer (self->lanes[side].timeline))
      return &self->lanes[side];
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    if (gtk_widget_is_focus (GTK_WIDGET (self->lanes[side].timeline)))
      return &self->lanes[side];
  return &self->lanes[self->active_side];
}

/* ---- Moving together ---- */

/* Returns @range, which is on the clock of @from, on that of the other side. */
static WkRange
carry (const WkCompareWindow *self, WkSide from, WkRange range)
{
  const WkTime shift = self->lanes[!from].anchor - self->lanes[from].anchor;

  return (WkRange){ range.start + shift, range.end + shift };
}

static void
follow (WkCompareWindow *self, WkSession *session)
{
  const WkSide side = side_of (self, session);

  if (self->is_following)
    return;
  self->is_following = TRUE;
  wk_session_set_view (self->lanes[!side].session,
                       carry (self, side, wk_session_get_view (session)));
  self->is_following = FALSE;
}

/* The view of @leader stays as it is. */
static void
set_anchors (WkCompareWindow *self, const WkTime *anchors, WkSide leader, const char *what)
{
  g_autofree char *text = g_strdup_printf (_("Aligned on: %s"), what);

  g_cancellable_cancel (self->matching);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    self->lanes[side].anchor = anchors[side];
  self->is_following = TRUE;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      WkSession *session = self->lanes[side].session;
      const WkRange own = wk_view_bounds (self->request.traces[side]);
      const WkRange other = carry (self, !side, wk_view_bounds (self->request.traces[!side]));

      wk_session_set_bounds (session,
                             (WkRange){ MIN (own.start, other.start), MAX (own.end, other.end) });
      wk_session_clear_mark (session);
      wk_session_toggle_mark (session, (WkRange){ anchors[side], anchors[side] });
    }
  self->is_following = FALSE;
  follow (self, self->lanes[leader].session);
  wk_label_set_names (self->alignment, text);
}

/* ---- Revealing ---- */

/* A timeline can scroll to a track only once it has been shown. */
static gboolean
reveal_awaited (GtkWidget *page, GdkFrameClock *clock, gpointer user_data)
{
  WkCompareWindow *self = user_data;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    if (wk_timeline_get_scene (self->lanes[side].timeline) == NULL)
      return G_SOURCE_CONTINUE;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_timeline_scroll_to_selection (self->lanes[side].timeline);
  self->reveal_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
reveal_if_awaited (WkCompareWindow *self)
{
  if (!self->awaits_reveal || self->reveal_tick != 0 ||
      !gtk_widget_get_mapped (self->timelines_page))
    return;
  self->awaits_reveal = FALSE;
  self->reveal_tick =
      gtk_widget_add_tick_callback (self->timelines_page, reveal_awaited, self, NULL);
}

/* Selects @rows and aligns their starts. Where a side has none, the alignment stays. */
static void
go_to_rows (WkCompareWindow *self, const WkRow *rows, const char *what)
{
  const WkSide leader = rows[WK_AFTER] != WK_NONE ? WK_AFTER : WK_BEFORE;
  WkSession *session = self->lanes[leader].session;
  WkTime starts[WK_N_SIDES] = { 0 };
  WkTime length = 0;
  WkTime margin;

  if (rows[leader] == WK_NONE || !has_timelines (self))
    return;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      const WkTrace *trace = self->request.traces[side];
      const WkRow row = rows[side];

      wk_session_select (
          self->lanes[side].session,
          &(WkSelection){ row != WK_NONE ? WK_SELECTION_ROW : WK_SELECTION_NONE, row });
      if (row == WK_NONE)
        continue;
      starts[side] = wk_row_start (trace, row);
      length = MAX (length, wk_row_end (trace, row) - wk_row_start (trace, row));
    }
  if (rows[!leader] != WK_NONE)
    set_anchors (self, starts, leader, what);
  margin = (WkTime) MIN (CONTEXT * (double) length, (double) WK_SEC);
  wk_session_set_view (
      session, wk_view_fit ((WkRange){ starts[leader] - margin, starts[leader] + length + margin },
                            wk_session_get_bounds (session)));
  self->active_side = leader;
  self->awaits_reveal = TRUE;
  reveal_if_awaited (self);
}

void
wk_compare_window_go_to_change (WkCompareWindow *self, const WkChange *change)
{
  g_autofree char *label = wk_change_label (change);

  go_to_rows (self, (WkRow[]){ change->sides[WK_BEFORE].example, change->sides[WK_AFTER].example },
              label);
}

/* ---- Aligning ---- */

typedef struct
{
  WkComparison *comparison;
  WkSide side;
  WkRow rows[WK_N_SIDES];
} Match;

static void
free_match (gpointer data)
{
  wk_comparison_unref (((Match *) data)->comparison);
  g_free (data);
}

static void
match_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Match *match = data;

  match->rows[!match->side] =
      wk_find_counterpart (wk_comparison_request (match->comparison), match->side,
                           match->rows[match->side], cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
align_selections (WkCompareWindow *self, WkSide leader)
{
  g_autofree char *name = wk_timeline_dup_selected_name (self->lanes[leader].timeline);
  WkTime starts[WK_N_SIDES];

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      WkRange range;

      wk_session_get_selected_range (self->lanes[side].session, &range);
      starts[side] = range.start;
    }
  set_anchors (self, starts, leader, name != NULL ? name : _("the selections"));
}

static void
on_matched (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCompareWindow *self = WK_COMPARE_WINDOW (object);
  const Match *match = g_task_get_task_data (G_TASK (result));

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  if (match->rows[!match->side] == WK_NONE)
    {
      wk_compare_window_show_message (self, _("The other side has no slice or frame like it"));
      return;
    }
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_session_select (self->lanes[side].session,
                       &(WkSelection){ WK_SELECTION_ROW, match->rows[side] });
  self->active_side = match->side;
  align_selections (self, match->side);
  wk_timeline_scroll_to_selection (self->lanes[!match->side].timeline);
}

static void
align_match (WkCompareWindow *self)
{
  Match *match = g_new (Match, 1);

  *match = (Match){ wk_comparison_ref (self->comparison), self->active_side };
  match->rows[match->side] = wk_session_get_selection (self->lanes[match->side].session)->id;
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->matching), on_matched, NULL),
               match_in_thread, match, free_match);
}

static void
align_starts (WkCompareWindow *self)
{
  const WkRange *ranges = self->request.ranges;
  const WkTime length = MAX (ranges[WK_BEFORE].end - ranges[WK_BEFORE].start,
                             ranges[WK_AFTER].end - ranges[WK_AFTER].start);

  set_anchors (self, (WkTime[]){ ranges[WK_BEFORE].start, ranges[WK_AFTER].start }, WK_AFTER,
               _("the start of each side"));
  wk_session_set_view (self->lanes[WK_AFTER].session,
                       (WkRange){ ranges[WK_AFTER].start, ranges[WK_AFTER].start + length });
}

static WkRow
find_landmark (WkCompareWindow *self, WkAlignment alignment, WkSide side)
{
  return alignment == WK_ALIGN_ON_FRAME ? wk_find_first_frame (&self->request, side)
                                        : wk_find_first_startup (&self->request, side);
}

gboolean
wk_compare_window_can_align (WkCompareWindow *self, WkAlignment alignment)
{
  gboolean can = has_timelines (self);
  WkRange range;

  if (alignment == WK_ALIGN_ON_MATCH)
    return can && self->comparison != NULL &&
           wk_session_get_selection (self->lanes[self->active_side].session)->kind ==
               WK_SELECTION_ROW;
  for (WkSide side = 0; side < WK_N_SIDES && can; side++)
    if (alignment == WK_ALIGN_ON_SELECTIONS)
      can = wk_session_get_selected_range (self->lanes[side].session, &range);
    else if (alignment == WK_ALIGN_ON_FRAME)
      can = self->request.traces[side]->n_frames > 0;
    else if (alignment == WK_ALIGN_ON_STARTUP)
      can = self->request.traces[side]->n_startups > 0;
  return can;
}

void
wk_compare_window_align (WkCompareWindow *self, WkAlignment alignment)
{
  if (alignment == WK_ALIGN_ON_START)
    align_starts (self);
  else if (alignment == WK_ALIGN_ON_SELECTIONS)
    align_selections (self, self->active_side);
  else if (alignment == WK_ALIGN_ON_MATCH)
    align_match (self);
  else
    {
      const WkRow rows[] = { find_landmark (self, alignment, WK_BEFORE),
                             find_landmark (self, alignment, WK_AFTER) };

      if (rows[WK_BEFORE] == WK_NONE || rows[WK_AFTER] == WK_NONE)
        wk_compare_window_show_message (self, _("One side has none in what is compared"));
      else
        go_to_rows (self, rows,
                    alignment == WK_ALIGN_ON_FRAME ? _("the first frame")
                                                   : _("the first startup"));
    }
}

/* ---- The lanes ---- */

static void
on_selection_changed (WkCompareWindow *self, WkSession *session)
{
  WkCompareLane *lane = &self->lanes[side_of (self, session)];
  g_autofree char *lines = wk_timeline_dup_description (lane->timeline);
  g_autoptr (GString) text =
      g_string_new (wk_session_get_selection (session)->kind != WK_SELECTION_NONE ? lines : NULL);

  self->active_side = side_of (self, session);
  g_string_replace (text, "\n", " · ", 0);
  wk_label_set_names (lane->selected, text->str);
  wk_compare_window_update_actions (self);
}

static void
name_lanes (WkCompareWindow *self)
{
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      g_autofree char *label = wk_compare_side_label (&self->request, side);

      gtk_label_set_text (self->lanes[side].title, label);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->lanes[side].timeline),
                                      GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    }
}

void
wk_compare_window_swap_timelines (WkCompareWindow *self)
{
  const WkCompareLane before = self->lanes[WK_BEFORE];

  g_cancellable_cancel (self->matching);
  self->lanes[WK_BEFORE] = self->lanes[WK_AFTER];
  self->lanes[WK_AFTER] = before;
  self->active_side = !self->active_side;
  gtk_box_reorder_child_after (self->lane_box, self->lanes[WK_BEFORE].box, NULL);
  name_lanes (self);
}

static void
add_lane (WkCompareWindow *self, WkCompareLane *lane)
{
  GtkWidget *bar = gtk_center_box_new ();

  lane->session = wk_session_new ();
  lane->timeline = wk_timeline_new (lane->session);
  lane->box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  lane->title = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  lane->selected = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                 "single-line-mode", TRUE, NULL);
  gtk_widget_add_css_class (bar, "lane-bar");
  gtk_widget_add_css_class (GTK_WIDGET (lane->title), "heading");
  gtk_center_box_set_start_widget (GTK_CENTER_BOX (bar), GTK_WIDGET (lane->title));
  gtk_center_box_set_end_widget (GTK_CENTER_BOX (bar), GTK_WIDGET (lane->selected));
  gtk_widget_set_vexpand (GTK_WIDGET (lane->timeline), TRUE);
  gtk_box_append (GTK_BOX (lane->box), bar);
  gtk_box_append (GTK_BOX (lane->box), wk_magnifier_new (GTK_WIDGET (lane->timeline)));
  gtk_box_append (self->lane_box, lane->box);
}

void
wk_compare_window_init_timelines (WkCompareWindow *self)
{
  self->active_side = WK_AFTER;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      add_lane (self, &self->lanes[side]);
      if (self->request.traces[side]->summary->clock == WK_CLOCK_NONE)
        gtk_widget_set_visible (self->timelines_page, FALSE);
    }
  g_object_set (adw_view_stack_get_page (self->views, self->timelines_page), "visible",
                has_timelines (self), NULL);
  if (!has_timelines (self))
    return;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      WkSession *session = self->lanes[side].session;

      wk_session_set_trace (session, self->request.traces[side]);
      g_signal_connect_object (session, "view-changed", G_CALLBACK (follow), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (session, "selection-changed", G_CALLBACK (on_selection_changed),
                               self, G_CONNECT_SWAPPED);
      g_signal_connect_object (session, "message", G_CALLBACK (wk_compare_window_show_message),
                               self, G_CONNECT_SWAPPED);
    }
  g_object_bind_property (self->lanes[WK_BEFORE].timeline, "name-width",
                          self->lanes[WK_AFTER].timeline, "name-width", G_BINDING_BIDIRECTIONAL);
  g_signal_connect_data (self->timelines_page, "map", G_CALLBACK (reveal_if_awaited), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  name_lanes (self);
  align_starts (self);
}
