#include <math.h>

#include "wk-gui.h"

/* With no window manager, every window lies at the screen's corner. */
static WkPoint
screen_point (GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  GdkSurface *surface = gtk_native_get_surface (native);
  double left, top;

  assert_true (gtk_widget_translate_coordinates (widget, GTK_WIDGET (native), x, y, &x, &y));
  gtk_native_get_surface_transform (native, &left, &top);
  for (; GDK_IS_POPUP (surface); surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      left += gdk_popup_get_position_x (GDK_POPUP (surface));
      top += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  return (WkPoint){ (int) lround (left + x), (int) lround (top + y) };
}

WkPoint
wk_gui_widget_point (GtkWidget *widget)
{
  assert_non_null (widget);
  wk_gui_wait (gtk_widget_get_mapped (widget) && gtk_widget_get_width (widget) > 0);
  return screen_point (widget, gtk_widget_get_width (widget) / 2.0,
                       gtk_widget_get_height (widget) / 2.0);
}

WkPoint
wk_gui_timeline_point (double x, double y)
{
  return screen_point (GTK_WIDGET (gui.timeline), x, y);
}

/* Looks down the column of @time for @track and, unless it is WK_NONE, @row. */
static WkPoint
find_in_column (WkTime time, WkTrackId track, WkRow row)
{
  const WkScene *scene;
  int x, first = -1, last = -1;

  wk_gui_settle ();
  scene = wk_timeline_get_scene (gui.timeline);
  x = (int) lround (wk_scene_x_of (scene, time));
  assert_in_range (x, wk_scene_geometry (scene)->plot_x, wk_scene_spec (scene)->width - 1);

  for (int y = 0; y < wk_scene_spec (scene)->height && (first < 0 || y == last + 1); y++)
    {
      WkHit hit = wk_scene_hit (scene, x, y, NULL);

      if (hit.trace != wk_gui_trace () || hit.track != track || (row != WK_NONE && hit.row != row))
        continue;
      first = first < 0 ? y : first;
      last = y;
    }
  assert_true (first >= 0);
  return wk_gui_timeline_point (x, floor ((first + last) / 2.0));
}

WkPoint
wk_gui_row_point (WkRow row)
{
  const WkTrace *trace = wk_gui_trace ();
  WkTime start = MAX (wk_row_start (trace, row), wk_gui_view ().start);
  WkTime end = MIN (wk_row_end (trace, row), wk_gui_view ().end);

  return find_in_column (start + (end - start) / 2, wk_row_lane (trace, row)->track, row);
}

WkPoint
wk_gui_track_point (WkTrackId track, WkTime time)
{
  return find_in_column (time, track, WK_NONE);
}

WkRow
wk_gui_find_slice (const char *name)
{
  const WkTrace *trace = wk_gui_trace ();
  WkStringId id = wk_trace_find_string (trace, name);
  WkRow first = WK_NONE;

  for (WkRow row = 0; row < trace->n_rows; row++)
    if (trace->data[row].slice.name == id && wk_row_kind (trace, row) == WK_ROW_SLICE &&
        (first == WK_NONE || wk_row_start (trace, row) < wk_row_start (trace, first)))
      first = row;
  assert_int_not_equal (first, WK_NONE);
  return first;
}

static GtkWidget *
find_below (GtkWidget *widget, GType type, const char *text)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (g_type_is_a (G_OBJECT_TYPE (widget), type) &&
      (text == NULL || strstr (gtk_label_get_text (GTK_LABEL (widget)), text) != NULL))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_below (child, type, text);
  return found;
}

static GtkWidget *
find (GType type, const char *text)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *found = NULL;

  for (const GList *link = windows; link != NULL && found == NULL; link = link->next)
    found = find_below (link->data, type, text);
  return found;
}

GtkWidget *
wk_gui_find_widget (GType type)
{
  return find (type, NULL);
}

GtkWidget *
wk_gui_find_label (const char *text)
{
  return find (GTK_TYPE_LABEL, text);
}

gboolean
wk_gui_status_is (const char *status)
{
  g_autoptr (GVariant) state =
      g_action_group_get_action_state (G_ACTION_GROUP (gui.window), "status");

  return g_str_equal (g_variant_get_string (state, NULL), status);
}

const WkScene *
wk_gui_scene (void)
{
  wk_gui_settle ();
  return wk_timeline_get_scene (gui.timeline);
}

WkLayout *
wk_gui_layout (void)
{
  return wk_timeline_get_layout (gui.timeline);
}

WkTrace *
wk_gui_trace (void)
{
  return wk_session_get_trace (gui.session);
}

WkRange
wk_gui_view (void)
{
  return wk_session_get_view (gui.session);
}

const WkSelection *
wk_gui_selection (void)
{
  return wk_session_get_selection (gui.session);
}

WkRow
wk_gui_selected_row (void)
{
  return wk_gui_selection ()->kind == WK_SELECTION_ROW ? wk_gui_selection ()->id : WK_NONE;
}

WkTime
wk_gui_mark (void)
{
  WkRange mark;

  return wk_session_get_mark (gui.session, &mark) ? mark.start : -1;
}
