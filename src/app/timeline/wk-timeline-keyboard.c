/* What stands in for the pointer: a cursor that goes from header to header, regions made with keys,
 * and the words for a screen reader. */

#include <glib/gi18n.h>

#include "wk-navigate.h"
#include "wk-timeline-private.h"
#include "wk-walk.h"

/* A key moves a region's edge by this part of the view. */
#define EDGE_STEPS 50
#define NAME_WIDTH_STEP 40
#define RING_WIDTH 2.0F

/* ---- Words ---- */

/* A group is no selection, so it is the cursor's item that has to be named. */
static char *
describe_cursor (WkTimeline *self)
{
  g_autofree char *label = wk_layout_item_label (self->layout, self->cursor_item);

  if (!wk_layout_can_expand (self->layout, self->cursor_item))
    return g_steal_pointer (&label);
  return g_strjoin ("\n", label,
                    wk_layout_is_expanded (self->layout, self->cursor_item)
                    ? _("Expanded")
                    : _("Collapsed"), NULL);
}

char *
wk_timeline_dup_description (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  char *text = self->result.trace != NULL
                   ? wk_selection_describe (self->result.trace,
                                            &(WkSelection){ WK_SELECTION_ROW, self->result.row })
                   : wk_selection_describe (wk_session_get_trace (self->session), selection);

  if (text != NULL)
    return text;
  if (self->layout != NULL && self->cursor_item != WK_NONE)
    return describe_cursor (self);
  return g_strdup (_("Nothing is selected. Ctrl+Down goes from track to track."));
}

void
wk_timeline_describe (WkTimeline *self)
{
  g_autofree char *text = wk_timeline_dup_description (self);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
}

/* ---- The cursor ---- */

static WkItemId
start_item (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);

  if (self->cursor_item != WK_NONE)
    return self->cursor_item;
  if (selection->kind == WK_SELECTION_REGION && selection->tracks == NULL)
    return WK_NONE;
  return wk_layout_selection_item (self->layout, selection);
}

/* The time that the user is at. */
static WkTime
time_of_interest (WkTimeline *self)
{
  const WkRange view = wk_session_get_view (self->session);
  WkRange range;

  if (wk_timeline_get_selected_range (self, &range) && range.start >= view.start &&
      range.start < view.end)
    return range.start;
  return view.start + (view.end - view.start) / 2;
}

/* Selecting clears the cursor, so this comes after. */
static void
put_cursor (WkTimeline *self, WkItemId item, WkItemId anchor)
{
  self->cursor_item = item;
  self->anchor_item = anchor;
  wk_timeline_describe (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (item != WK_NONE)
    wk_timeline_ease_to_box (self, wk_layout_item_box (self->layout, item));
}

static WkItemId
walk (WkTimeline *self, WkItemId item, WkDirection direction)
{
  return wk_layout_walk (self->layout, item, direction,
                         (int) gtk_adjustment_get_value (self->adjustment));
}

void
wk_timeline_walk_tracks (WkTimeline *self, WkDirection direction)
{
  const WkItemId item = self->layout != NULL ? walk (self, start_item (self), direction) : WK_NONE;
  WkSelection selection;

  if (item == WK_NONE)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  selection = wk_layout_item_selection (self->layout, item, time_of_interest (self));
  wk_session_select (self->session, &selection);
  put_cursor (self, item, item);
}

static void
forget_cursor (WkTimeline *self)
{
  self->cursor_item = self->anchor_item = WK_NONE;
}

/* Returns FALSE if @item's header is out of sight. */
static gboolean
get_header (WkTimeline *self, WkItemId item, graphene_rect_t *bounds)
{
  const WkBox box = wk_scene_item_box (self->shown, item);

  *bounds = GRAPHENE_RECT_INIT (0, box.y, wk_scene_geometry (self->shown)->plot_x, box.height);
  return box.height > 0;
}

void
wk_timeline_snapshot_cursor (WkTimeline *self, GtkSnapshot *snapshot)
{
  static const GdkRGBA accent = { 0.21F, 0.52F, 0.89F, 1 };
  graphene_rect_t bounds;
  GskRoundedRect ring;

  if (self->cursor_item == WK_NONE || !get_header (self, self->cursor_item, &bounds))
    return;
  gsk_rounded_rect_init_from_rect (&ring, &bounds, 2 * RING_WIDTH);
  gtk_snapshot_append_border (snapshot, &ring,
                              (float[4]){ RING_WIDTH, RING_WIDTH, RING_WIDTH, RING_WIDTH },
                              (GdkRGBA[4]){ accent, accent, accent, accent });
}

void
wk_timeline_show_selection_menu (WkTimeline *self)
{
  WkHit hit = self->result;
  graphene_rect_t header;
  double x, y;

  if (wk_timeline_get_scene (self) == NULL)
    return;

  if (hit.trace == NULL)
    hit = (WkHit){ .kind = WK_HIT_TRACK, .item = start_item (self) };
  if (wk_session_get_selection (self->session)->kind == WK_SELECTION_ROW &&
      self->chart_menu != NULL)
    {
      hit.kind = WK_HIT_ROW;
      hit.trace = wk_session_get_trace (self->session);
      hit.selection = *wk_session_get_selection (self->session);
    }
  x = wk_scene_x_of (self->shown, time_of_interest (self));
  y = get_header (self, hit.item, &header) ? header.origin.y + header.size.height
                                           : (float) wk_scene_geometry (self->shown)->tracks_y;
  wk_timeline_show_menu (self, &hit, x, y);
}

void
wk_timeline_resize_names (WkTimeline *self, WkDirection direction)
{
  const int width = self->name_width + (direction == WK_FORWARD ? 1 : -1) * NAME_WIDTH_STEP;

  g_object_set (self, "name-width", CLAMP (width, WK_MIN_NAME_WIDTH, WK_MAX_NAME_WIDTH), NULL);
}

/* ---- Regions ---- */

static GArray *
tracks_between (WkTimeline *self, WkItemId a, WkItemId b)
{
  if (a == WK_NONE)
    return NULL;
  return wk_scene_tracks_between (
      self->scene, (WkPlace){ WK_AREA_TRACKS, wk_layout_item_box (self->layout, a).y },
      (WkPlace){ WK_AREA_TRACKS, wk_layout_item_box (self->layout, b).y });
}

/* An edge stops short of the other, and at the ends of the trace. */
static WkRange
move_edge (WkRange range, WkRegionChange change, WkTime step, WkRange bounds)
{
  if (change == WK_REGION_START_EARLIER)
    range.start = MAX (range.start - step, bounds.start);
  else if (change == WK_REGION_START_LATER && range.start + step < range.end)
    range.start += step;
  else if (change == WK_REGION_END_EARLIER && range.end - step > range.start)
    range.end -= step;
  else if (change == WK_REGION_END_LATER || range.end <= range.start)
    range.end = MIN (range.end + step, bounds.end);
  return range;
}

void
wk_timeline_change_region (WkTimeline *self, WkRegionChange change)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const WkRange view = wk_session_get_view (self->session);
  const gboolean adds_track = change == WK_REGION_ADD_ABOVE || change == WK_REGION_ADD_BELOW;
  const gboolean is_task =
      selection->kind == WK_SELECTION_THREAD || selection->kind == WK_SELECTION_PROCESS;
  g_auto (WkSelection) region = { WK_SELECTION_REGION };
  WkItemId cursor, anchor;

  if (self->layout == NULL || self->scene == NULL)
    return;

  cursor = change == WK_REGION_ALL_TRACKS ? WK_NONE : start_item (self);
  anchor = self->anchor_item != WK_NONE && cursor != WK_NONE ? self->anchor_item : cursor;
  if (adds_track)
    {
      const WkItemId next =
          walk (self, cursor, change == WK_REGION_ADD_BELOW ? WK_FORWARD : WK_BACKWARD);

      cursor = next != WK_NONE ? next : cursor;
      anchor = anchor != WK_NONE ? anchor : cursor;
    }

  if (change == WK_REGION_VIEW || is_task || !wk_timeline_get_selected_range (self, &region.range))
    region.range = view;
  region.range = move_edge (region.range, change, MAX ((view.end - view.start) / EDGE_STEPS, 1),
                            wk_session_get_bounds (self->session));
  if (selection->kind != WK_SELECTION_REGION || adds_track || change == WK_REGION_ALL_TRACKS)
    region.tracks = tracks_between (self, anchor, cursor);
  else if (selection->tracks != NULL)
    region.tracks = g_array_ref (selection->tracks);

  wk_session_select (self->session, &region);
  put_cursor (self, cursor, anchor);
  g_signal_emit_by_name (self, "picked");
}

void
wk_timeline_init_keyboard (WkTimeline *self)
{
  forget_cursor (self);
  g_signal_connect_object (self->session, "selection-changed", G_CALLBACK (forget_cursor), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "trace-changed", G_CALLBACK (forget_cursor), self,
                           G_CONNECT_SWAPPED);
  wk_timeline_describe (self);
}
