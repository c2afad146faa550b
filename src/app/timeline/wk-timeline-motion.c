/* Zooming, panning and scrolling: by key, wheel and pinch, and the easing that they all share. */

#include <math.h>

#include "wk-timeline-private.h"

/* The picture covers 63% of what is left of its way in this time, in seconds. */
#define EASING_TIME 0.04
/* It has arrived when both edges are this near, in pixels. */
#define ARRIVED 0.75
/* A pan of more views than this would be a blur, so only its end is shown. */
#define LONGEST_PAN 3.0
/* A frame that comes later than this does not make up for all of the time, in seconds. */
#define LONGEST_TICK 0.1

/* A held key repeats its step this often in a second: at first, and after HOLD_RAMP seconds. */
#define HOLD_RATE 10.0
#define HOLD_TOP_RATE 20.0
#define HOLD_RAMP 1.0
/* A key that is let go within this time, in seconds, makes one step and no more. */
#define HOLD_DELAY 0.1

#define ZOOM_STEP 1.3
#define PAN_STEP 0.1

/* One click of a wheel is one step, and this many pixels of a touchpad or of scrolling. */
#define WHEEL_PIXELS 64.0

/* While a region is dragged past an edge, the view moves by that distance this often a second. */
#define EDGE_SCROLL_RATE 8.0

static double
seconds (gint64 microseconds)
{
  return (double) microseconds / G_USEC_PER_SEC;
}

static double
width_of (WkRange range)
{
  return (double) (range.end - range.start);
}

static WkRange
bounds_of (WkTimeline *self)
{
  return wk_session_get_bounds (self->session);
}

/* The pointer; or if that is elsewhere, the selection; or if that is out of sight, the middle. */
static double
zoom_anchor (WkTimeline *self)
{
  WkRange view = wk_session_get_view (self->session);
  WkRange selected;

  if (self->has_pointer && self->pointer_x >= wk_scene_geometry (self->scene)->plot_x)
    return wk_scene_anchor_at (self->scene, self->pointer_x);
  if (wk_timeline_get_selected_range (self, &selected) && selected.start >= view.start &&
      selected.end <= view.end)
    return ((double) (selected.start - view.start) + width_of (selected) / 2) / width_of (view);
  return 0.5;
}

static void
take_steps (WkTimeline *self, WkMotion motion, double steps)
{
  WkRange view = wk_session_get_view (self->session);

  if (self->scene == NULL)
    return;

  if (motion == WK_MOTION_ZOOM_IN || motion == WK_MOTION_PAN_LEFT)
    steps = -steps;
  if (motion == WK_MOTION_ZOOM_IN || motion == WK_MOTION_ZOOM_OUT)
    view = wk_view_zoom (view, bounds_of (self), zoom_anchor (self), pow (ZOOM_STEP, steps));
  else
    view = wk_view_pan (view, bounds_of (self), PAN_STEP * steps);
  wk_session_set_view (self->session, view);
}

static double
steps_in_pixels (WkTimeline *self, double pixels)
{
  return pixels / MAX (wk_scene_geometry (self->scene)->plot_width, 1) / PAN_STEP;
}

/* ---- On the frame clock. Each of these returns whether it has more to do. ---- */

static gboolean
apply_held_keys (WkTimeline *self, gint64 now, double elapsed)
{
  gboolean any = FALSE;

  for (WkMotion motion = 0; motion < WK_N_MOTIONS; motion++)
    {
      double held = seconds (now - self->held_since[motion]) - HOLD_DELAY;
      double rate = HOLD_RATE + (HOLD_TOP_RATE - HOLD_RATE) * MIN (held / HOLD_RAMP, 1);

      if (self->held_since[motion] == 0)
        continue;
      any = TRUE;
      if (held > 0)
        take_steps (self, motion, rate * MIN (elapsed, held));
    }
  return any;
}

static double
overshoot (double position, double low, double high)
{
  return position - CLAMP (position, low, high);
}

static gboolean
scroll_at_edges (WkTimeline *self, double elapsed)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->scene);
  const WkSceneSpec *spec = wk_scene_spec (self->scene);
  double x = overshoot (self->drag.x + self->drag.dx, geometry->plot_x, spec->width);
  double y = overshoot (self->drag.y + self->drag.dy, geometry->tracks_y, spec->height);
  double share = EDGE_SCROLL_RATE * elapsed;

  if (self->drag.kind == WK_DRAG_TRACK && !self->drag.on_top)
    x = 0;
  else if (!wk_timeline_drags_region (self))
    return FALSE;
  else if (self->drag.kind != WK_DRAG_REGION || self->drag.place.area != WK_AREA_TRACKS)
    y = 0;

  take_steps (self, WK_MOTION_PAN_RIGHT, steps_in_pixels (self, x * share));
  wk_timeline_ease_to_scroll (self, gtk_adjustment_get_value (self->adjustment) + y * share);
  return x != 0 || y != 0;
}

static gboolean
ease_view (WkTimeline *self, double progress)
{
  WkRange goal = wk_session_get_view (self->session);
  WkRange from = self->view;
  double reach = LONGEST_PAN * MAX (width_of (from), width_of (goal));
  WkTime excess = (WkTime) overshoot ((double) (goal.start - from.start), -reach, reach);
  double pixel = width_of (goal) / MAX (wk_scene_geometry (self->scene)->plot_width, 1);
  WkRange next =
      wk_view_between ((WkRange){ from.start + excess, from.end + excess }, goal, progress);
  WkTime left = MAX (ABS (next.start - goal.start), ABS (next.end - goal.end));
  gboolean stuck = next.start == from.start && next.end == from.end;
  gboolean arrived = stuck || (double) left <= ARRIVED * pixel;

  self->view = arrived ? goal : next;
  return !arrived;
}

static gboolean
ease_scroll (WkTimeline *self, double progress)
{
  double goal = gtk_adjustment_get_value (self->adjustment);
  double next = self->scroll + (goal - self->scroll) * progress;
  gboolean arrived = fabs (goal - next) <= ARRIVED;

  self->scroll = arrived ? goal : next;
  return !arrived;
}

static gboolean
advance (WkTimeline *self)
{
  gint64 now = g_get_monotonic_time ();
  double elapsed = MIN (seconds (now - self->last_tick), LONGEST_TICK);
  WkRange view = self->view;
  double scroll = self->scroll;
  gboolean animate, more = FALSE;
  double progress;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-enable-animations", &animate,
                NULL);
  progress = animate ? 1 - exp (-elapsed / EASING_TIME) : 1;
  self->last_tick = now;

  more |= apply_held_keys (self, now, elapsed);
  more |= scroll_at_edges (self, elapsed);
  more |= ease_view (self, progress);
  more |= ease_scroll (self, progress);
  if (view.start != self->view.start || view.end != self->view.end || scroll != self->scroll)
    wk_timeline_repaint (self);
  return more;
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  WkTimeline *self = WK_TIMELINE (widget);

  if (self->scene != NULL && advance (self))
    return G_SOURCE_CONTINUE;
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

void
wk_timeline_animate (WkTimeline *self)
{
  const gint64 one_frame = G_USEC_PER_SEC / 60;

  if (self->scene == NULL)
    self->view = wk_session_get_view (self->session);
  if (self->scene == NULL || self->tick != 0)
    return;

  self->last_tick = g_get_monotonic_time () - one_frame;
  self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

/* ---- Setting out ---- */

/* For what the user holds with a finger or the pointer, which must not trail behind. */
void
wk_timeline_jump_to_view (WkTimeline *self, WkRange view)
{
  wk_session_set_view (self->session, view);
  view = wk_session_get_view (self->session);
  if (view.start == self->view.start && view.end == self->view.end)
    return;

  self->view = view;
  wk_timeline_repaint (self);
}

void
wk_timeline_ease_to_scroll (WkTimeline *self, double scroll)
{
  self->easing_scroll = TRUE;
  gtk_adjustment_set_value (self->adjustment, scroll);
  self->easing_scroll = FALSE;
  wk_timeline_animate (self);
}

void
wk_timeline_ease_to_box (WkTimeline *self, WkBox box)
{
  wk_timeline_ease_to_scroll (
      self, wk_box_scroll_into_view (box, (int) gtk_adjustment_get_value (self->adjustment),
                                     (int) gtk_adjustment_get_page_size (self->adjustment)));
}

void
wk_timeline_move (WkTimeline *self, WkMotion motion)
{
  take_steps (self, motion, 1);
}

void
wk_timeline_hold (WkTimeline *self, WkMotion motion, gboolean held)
{
  if (held == (self->held_since[motion] != 0))
    return;

  self->held_since[motion] = held ? g_get_monotonic_time () : 0;
  if (held)
    {
      take_steps (self, motion, 1);
      wk_timeline_animate (self);
    }
}

void
wk_timeline_scroll_pages (WkTimeline *self, double pages)
{
  wk_timeline_ease_to_scroll (self, gtk_adjustment_get_value (self->adjustment) +
                                        pages * gtk_adjustment_get_page_size (self->adjustment));
}

/* ---- The scrollbar, the wheel and the touchpad ---- */

static void
on_adjustment_changed (WkTimeline *self)
{
  g_signal_emit_by_name (self, "scrolled");
  if (self->easing_scroll)
    return;

  self->scroll = gtk_adjustment_get_value (self->adjustment);
  wk_timeline_repaint (self);
}

static void
scroll_tracks (WkTimeline *self, double pixels)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->scene);

  if (geometry->max_pinned_scroll > 0 && self->pointer_y < geometry->tracks_y)
    {
      self->pinned_scroll += (int) lround (pixels);
      wk_timeline_repaint (self);
    }
  else
    wk_timeline_ease_to_scroll (self, gtk_adjustment_get_value (self->adjustment) + pixels);
}

static gboolean
on_scroll (WkTimeline *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = is_wheel ? WHEEL_PIXELS : 1;

  if (self->scene == NULL)
    return GDK_EVENT_PROPAGATE;

  if (state & GDK_CONTROL_MASK)
    take_steps (self, WK_MOTION_ZOOM_OUT, dy * pixels / WHEEL_PIXELS);
  else if ((state & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    {
      /* Fingers never move straight, so only the stronger direction counts. */
      double delta = fabs (dx) > fabs (dy) ? dx : dy;

      take_steps (self, WK_MOTION_PAN_RIGHT, is_wheel ? delta : steps_in_pixels (self, delta));
    }
  else
    scroll_tracks (self, dy * pixels);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (WkTimeline *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  wk_timeline_cancel_drag (self);
  self->pinch_view = self->view;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinch (WkTimeline *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (self->scene == NULL || scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;

  wk_timeline_jump_to_view (self, wk_view_zoom (self->pinch_view, bounds_of (self),
                                                wk_scene_anchor_at (self->scene, x), 1 / scale));
}

void
wk_timeline_init_motion (WkTimeline *self)
{
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *pinch = gtk_gesture_zoom_new ();

  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  gtk_widget_add_controller (GTK_WIDGET (self), scroll);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (pinch));

  g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (on_adjustment_changed),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "view-changed", G_CALLBACK (wk_timeline_animate), self,
                           G_CONNECT_SWAPPED);
}
