#include "wk-timeline-tracks.h"

#include <glib/gi18n.h>
#include <math.h>

#include "wk-colors.h"
#include "wk-timeline-private.h"
#include "wk-tip.h"
#include "wk-walk.h"

/* In pixels. */
#define EDGE_GRIP 2
#define SLOT_THICKNESS 3

/* The heights that the keys step through, in percent. */
static const int stretches[] = { WK_STRETCH_LEAST, 50, 75, WK_STRETCH_NONE, 150, 200, 300, 450, 700,
                                 WK_STRETCH_MOST };

/* ---- Pinning and expanding ---- */

void
wk_timeline_toggle_item_pinned (WkTimeline *self, WkItemId item)
{
  if (self->layout == NULL || item == WK_NONE)
    return;

  if (self->result.trace != NULL && self->result.item == item)
    wk_session_select (self->session, &(WkSelection){ WK_SELECTION_NONE });
  wk_layout_set_pinned (self->layout, item, !wk_layout_is_pinned (self->layout, item));
  wk_timeline_repaint (self);
}

void
wk_timeline_toggle_item_expanded (WkTimeline *self, WkItemId item)
{
  int top;

  if (self->layout == NULL || !wk_layout_can_expand (self->layout, item))
    return;

  wk_layout_set_expanded (self->layout, item, !wk_layout_is_expanded (self->layout, item));
  wk_timeline_describe (self);
  wk_timeline_repaint (self);

  /* What was collapsed from far down inside it must not vanish above the page. */
  top = wk_layout_item_box (self->layout, item).y;
  if (top < self->scroll && !wk_layout_is_pinned (self->layout, item))
    gtk_adjustment_set_value (self->adjustment, top);
}

static WkItemId
current_item (WkTimeline *self)
{
  WkItemId item = self->cursor_item != WK_NONE ? self->cursor_item : self->hover.item;

  if (item == WK_NONE && self->result.trace != NULL)
    item = self->result.item;
  if (item == WK_NONE && self->layout != NULL)
    item = wk_layout_selection_item (self->layout, wk_session_get_selection (self->session));
  if (item == WK_NONE)
    wk_session_message (self->session, _("Point at a track or select something first"));
  return item;
}

void
wk_timeline_toggle_pinned (WkTimeline *self)
{
  wk_timeline_toggle_item_pinned (self, current_item (self));
}

void
wk_timeline_toggle_expanded (WkTimeline *self)
{
  wk_timeline_toggle_item_expanded (self, current_item (self));
}

void
wk_timeline_set_groups_expanded (WkTimeline *self, gboolean expanded)
{
  if (self->layout == NULL)
    return;

  wk_layout_set_groups_expanded (self->layout, expanded);
  wk_timeline_repaint (self);
  if (!expanded)
    gtk_adjustment_set_value (self->adjustment, 0);
}

/* ---- Moving, resizing and hiding ---- */

static int
next_stretch (int stretch, WkDirection direction)
{
  guint i = 0;

  while (i + 1 < G_N_ELEMENTS (stretches) && stretches[i] < stretch + (direction == WK_FORWARD))
    i++;
  return stretches[direction == WK_FORWARD || i == 0 ? i : i - 1];
}

/* Returns FALSE if the change makes no sense for @item. */
static gboolean
apply_change (WkLayout *layout, WkItemId item, gboolean on_top, WkTrackChange change)
{
  const int stretch = wk_layout_stretch (layout, item);

  switch (change)
    {
    case WK_TRACK_UP:
    case WK_TRACK_DOWN:
      return wk_layout_shift (layout, item, on_top,
                              change == WK_TRACK_UP ? WK_BACKWARD : WK_FORWARD);
    case WK_TRACK_FIRST:
      wk_layout_move (layout, item, on_top, wk_layout_slot_at (layout, item, on_top, 0).before);
      return TRUE;
    case WK_TRACK_TALLER:
    case WK_TRACK_SHORTER:
      wk_layout_set_stretch (
          layout, item,
          next_stretch (stretch, change == WK_TRACK_TALLER ? WK_FORWARD : WK_BACKWARD));
      return wk_layout_stretch (layout, item) != stretch;
    case WK_TRACK_OWN_HEIGHT:
      wk_layout_set_stretch (layout, item, WK_STRETCH_NONE);
      return TRUE;
    case WK_TRACK_HIDE:
    default:
      wk_layout_set_hidden (layout, item, TRUE);
      return wk_layout_can_hide (layout, item);
    }
}

void
wk_timeline_change_item (WkTimeline *self, WkItemId item, gboolean on_top, WkTrackChange change)
{
  WkItemId next;

  if (self->layout == NULL || item == WK_NONE)
    return;

  /* The keys go on from the track above a hidden one. */
  next = change == WK_TRACK_HIDE ? wk_layout_walk (self->layout, item, WK_BACKWARD, 0) : item;
  if (!apply_change (self->layout, item, on_top, change))
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }

  /* The pointer may be over another track now, and the next key is meant for this one. */
  if (change != WK_TRACK_HIDE || self->cursor_item != WK_NONE)
    self->cursor_item = next;
  self->changed_item = item;
  self->changed_on_top = on_top;
  wk_timeline_describe (self);
  wk_timeline_repaint (self);
  if (!on_top && change <= WK_TRACK_FIRST)
    wk_timeline_ease_to_box (self, wk_layout_item_box (self->layout, item));
}

void
wk_timeline_change_track (WkTimeline *self, WkTrackChange change)
{
  const WkItemId item = self->layout != NULL ? current_item (self) : WK_NONE;
  gboolean on_top = item != WK_NONE && wk_layout_is_pinned (self->layout, item);

  if (self->cursor_item == WK_NONE && self->hover.item == item)
    on_top = self->hover.pinned;
  else if (self->changed_item == item)
    on_top = on_top && self->changed_on_top;
  wk_timeline_change_item (self, item, on_top, change);
}

void
wk_timeline_show_hidden (WkTimeline *self, WkItemId item)
{
  g_autoptr (GArray) hidden = self->layout != NULL ? wk_layout_list_hidden (self->layout) : NULL;

  if (hidden == NULL)
    return;
  for (guint i = 0; i < hidden->len; i++)
    if (item == WK_NONE || item == g_array_index (hidden, WkItemId, i))
      wk_layout_set_hidden (self->layout, g_array_index (hidden, WkItemId, i), FALSE);
  wk_timeline_repaint (self);
  wk_timeline_ease_to_box (self, wk_layout_item_box (self->layout, item));
}

/* ---- Dragging ---- */

/* Returns the hit on the header whose lower edge is at the point; its item may be WK_NONE. */
static WkHit
hit_edge (const WkTimeline *self, double x, double y)
{
  WkHit above = wk_scene_hit (self->shown, x, y - EDGE_GRIP, NULL);
  const WkHit below = wk_scene_hit (self->shown, x, y + EDGE_GRIP, NULL);

  if (self->chart_menu != NULL || x >= wk_scene_geometry (self->shown)->plot_x ||
      (above.item == below.item && above.pinned == below.pinned) ||
      !wk_layout_can_stretch (self->layout, above.item))
    above.item = WK_NONE;
  return above;
}

gboolean
wk_timeline_is_on_track_edge (const WkTimeline *self)
{
  return self->hover.kind != WK_HIT_NOTHING &&
         hit_edge (self, self->pointer_x, self->pointer_y).item != WK_NONE;
}

WkDragKind
wk_timeline_begin_track_drag (WkTimeline *self, const WkHit *hit)
{
  WkDrag *drag = &self->drag;
  const WkHit edge = hit_edge (self, drag->x, drag->y);

  drag->item = edge.item != WK_NONE ? edge.item : hit->item;
  drag->on_top = edge.item != WK_NONE ? edge.pinned : hit->pinned;
  if (drag->item == WK_NONE)
    return WK_DRAG_NONE;
  drag->stretch = wk_layout_stretch (self->layout, drag->item);
  return edge.item != WK_NONE ? WK_DRAG_TRACK_HEIGHT : WK_DRAG_TRACK;
}

/* Where the top of the dragged track's area is in the picture. */
static int
area_origin (const WkTimeline *self)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->shown);
  const WkSceneSpec *spec = wk_scene_spec (self->shown);

  return self->drag.on_top ? geometry->pinned_y - spec->pinned_scroll
                           : geometry->tracks_y - spec->scroll;
}

static WkSlot
pointed_slot (WkTimeline *self)
{
  const WkDrag *drag = &self->drag;

  return wk_layout_slot_at (self->layout, drag->item, drag->on_top,
                            (int) (drag->y + drag->dy) - area_origin (self));
}

void
wk_timeline_drag_height (WkTimeline *self, double dy)
{
  const WkDrag *drag = &self->drag;

  wk_layout_set_stretch (self->layout, drag->item,
                         wk_layout_stretch_by (self->layout, drag->item, drag->on_top,
                                               drag->stretch, (int) lround (dy)));
  wk_timeline_repaint (self);
}

void
wk_timeline_drop_track (WkTimeline *self)
{
  wk_layout_move (self->layout, self->drag.item, self->drag.on_top, pointed_slot (self).before);
  wk_timeline_repaint (self);
}

void
wk_timeline_snapshot_track_drag (WkTimeline *self, GtkSnapshot *snapshot)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->shown);
  const WkSceneSpec *spec = wk_scene_spec (self->shown);
  const GdkRGBA accent = wk_color_to_rgba (wk_palette_get (spec->dark)->accent, 1);
  const WkDrag *drag = &self->drag;
  g_autofree char *label = NULL;
  g_autoptr (PangoLayout) tip = NULL;
  int y;

  if (drag->kind != WK_DRAG_TRACK)
    return;

  y = area_origin (self) + pointed_slot (self).y - SLOT_THICKNESS / 2;
  y = CLAMP (y, drag->on_top ? geometry->pinned_y : geometry->tracks_y,
             (drag->on_top ? geometry->tracks_y : spec->height) - SLOT_THICKNESS);
  gtk_snapshot_append_color (snapshot, &accent,
                             &GRAPHENE_RECT_INIT (0, y, spec->width, SLOT_THICKNESS));
  label = wk_layout_item_label (self->layout, drag->item);
  tip = wk_tip_new (GTK_WIDGET (self), label);
  wk_tip_snapshot (tip, GTK_WIDGET (self), drag->x + drag->dx, drag->y + drag->dy, snapshot);
}

/* ---- All of it ---- */

GArray *
wk_timeline_list_choices (WkTimeline *self)
{
  GArray *choices = wk_layout_list_choices (self->layout);
  guint kept = 0;

  for (guint i = 0; i < choices->len; i++)
    {
      WkChoice choice = g_array_index (choices, WkChoice, i);

      for (guint j = 0; j < self->path_pins->len; j++)
        if (g_array_index (self->path_pins, WkItemId, j) == choice.item)
          choice.pin = 0;
      if (!wk_choice_is_blank (&choice))
        g_array_index (choices, WkChoice, kept++) = choice;
    }
  return g_array_set_size (choices, kept);
}

void
wk_timeline_choose (WkTimeline *self, const GArray *choices, gboolean alone)
{
  if (alone)
    {
      wk_session_set_path (self->session, NULL, NULL);
      wk_timeline_unpin_path (self);
      wk_layout_reset (self->layout);
      gtk_adjustment_set_value (self->adjustment, 0);
    }
  if (choices != NULL)
    wk_layout_choose (self->layout, choices);
  wk_timeline_repaint (self);
}

int
wk_timeline_get_scroll (WkTimeline *self)
{
  return (int) lround (self->filter != NULL ? self->unfiltered_scroll
                                            : gtk_adjustment_get_value (self->adjustment));
}

void
wk_timeline_jump_to (WkTimeline *self, WkRange view, int scroll)
{
  /* A tab that has not been shown has no scene yet, and the first one clamps the position. */
  if (self->scene == NULL)
    gtk_adjustment_configure (self->adjustment, scroll, 0, scroll + 1, 0, 0, 1);
  gtk_adjustment_set_value (self->adjustment, scroll);
  wk_session_set_view (self->session, view);
  self->view = wk_session_get_view (self->session);
  wk_timeline_repaint (self);
}
