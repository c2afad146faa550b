#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#include "wk-magnifier.h"
#include "wk-picture.h"
#include "wk-task.h"
#include "wk-theme.h"
#include "wk-timeline-private.h"
#include "wk-tip.h"
#include "wk-track-filter.h"

#define DEFAULT_NAME_WIDTH 240
#define MIN_WIDTH 320
/* A side pane gives way rather than leave it less. */
#define NATURAL_WIDTH 760
#define MIN_HEIGHT 140
#define MIN_CHART_HEIGHT 60

enum
{
  PROP_NAME_WIDTH = 1,
};

G_DEFINE_FINAL_TYPE (WkTimeline, wk_timeline, GTK_TYPE_WIDGET)

/* ---- Frames ---- */

static void
update_scrollbar (WkTimeline *self)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->scene);
  double page = geometry->page_height;
  double upper = geometry->max_scroll + page;

  if (upper == gtk_adjustment_get_upper (self->adjustment) &&
      page == gtk_adjustment_get_page_size (self->adjustment))
    return;

  self->scroll = MIN (self->scroll, geometry->max_scroll);
  self->easing_scroll = TRUE;
  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0, upper,
                            page / 10, page, page);
  self->easing_scroll = FALSE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
on_pinned_scrolled (WkTimeline *self, GtkAdjustment *adjustment)
{
  const int value = (int) lround (gtk_adjustment_get_value (adjustment));

  if (value == self->pinned_scroll)
    return;
  self->pinned_scroll = value;
  wk_timeline_repaint (self);
}

static int
pinned_page_height (const WkSceneGeometry *geometry)
{
  return geometry->tracks_y - geometry->pinned_y;
}

static void
update_pinned_scrollbar (WkTimeline *self)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (self->scene);
  GtkAdjustment *adjustment = gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (self->pinned_scrollbar));
  const double page = pinned_page_height (geometry);
  const double upper = geometry->max_pinned_scroll + page;

  if (upper != gtk_adjustment_get_upper (adjustment) ||
      page != gtk_adjustment_get_page_size (adjustment))
    gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_adjustment_configure (adjustment, self->pinned_scroll, 0, upper, page / 10, page, page);
}

void
wk_timeline_repaint (WkTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  WkSceneSpec spec = {
    .view = self->view,
    .width = gtk_widget_get_width (widget),
    .height = gtk_widget_get_height (widget),
    .scale = wk_widget_get_pixel_scale (widget),
    .header_width = MIN (self->name_width, gtk_widget_get_width (widget) / 2),
    .scroll = (int) lround (self->scroll),
    .pinned_scroll = self->pinned_scroll,
    .pinned_first = self->path_pins != NULL && self->path_pins->len > 0,
    .dark = wk_theme_palette ()->is_dark,
    .color_blind = wk_theme_palette ()->is_color_blind,
    .color_by = self->chart_menu == NULL ? wk_theme_color_by () : WK_COLOR_BY_NAME,
  };

  if (self->layout != NULL && self->revision != wk_layout_revision (self->layout))
    {
      self->revision = wk_layout_revision (self->layout);
      g_signal_emit_by_name (self, "rearranged");
    }
  if (self->layout == NULL || spec.width <= 0 || spec.height <= 0)
    return;
  if (self->search != NULL &&
      wk_search_trace (self->search) == wk_session_get_trace (self->session))
    spec.search = self->search;
  spec.origins = wk_session_get_origins (self->session);

  g_clear_pointer (&self->scene, wk_scene_unref);
  self->scene = wk_scene_new (self->layout, &spec);
  self->pinned_scroll = wk_scene_spec (self->scene)->pinned_scroll;
  update_scrollbar (self);
  update_pinned_scrollbar (self);
  wk_frame_worker_request (self->worker, self->scene);
}

static void
on_painted (WkScene *scene, GBytes *pixels, gpointer user_data)
{
  WkTimeline *self = user_data;

  if (wk_scene_trace (scene) != wk_session_get_trace (self->session))
    return;

  g_clear_pointer (&self->shown, wk_scene_unref);
  self->shown = wk_scene_ref (scene);
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  self->picture = wk_picture_new (GTK_WIDGET (self), pixels, wk_scene_spec (scene)->width,
                                  wk_scene_spec (scene)->height, wk_scene_spec (scene)->scale);
  wk_timeline_update_drag (self);
  wk_timeline_update_hover (self);
}

static void
on_font_changed (WkTimeline *self)
{
  g_autofree char *font = NULL;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-font-name", &font, NULL);
  g_clear_pointer (&self->worker, wk_frame_worker_free);
  g_clear_pointer (&self->overlay_painter, wk_painter_free);
  self->worker = wk_frame_worker_new (font, on_painted, self);
  self->overlay_painter = wk_painter_new (font);
  wk_timeline_repaint (self);
}

/* ---- The widget ---- */

static void
wk_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WkTimeline *self = WK_TIMELINE (widget);

  if (self->picture == NULL)
    return;

  gtk_snapshot_append_node (snapshot, self->picture);
  if (wk_timeline_get_scene (self) != NULL)
    {
      wk_timeline_snapshot_overlay (self, snapshot);
      wk_timeline_snapshot_cursor (self, snapshot);
      wk_timeline_snapshot_track_drag (self, snapshot);
    }
  gtk_widget_snapshot_child (widget, self->pinned_scrollbar, snapshot);
  gtk_widget_snapshot_child (widget, self->scrollbar, snapshot);
  if (self->tip != NULL)
    wk_tip_snapshot (self->tip, widget, self->pointer_x, self->pointer_y, snapshot);
}

static void
wk_timeline_measure (GtkWidget *widget,
                     GtkOrientation orientation,
                     int for_size,
                     int *minimum,
                     int *natural,
                     int *minimum_baseline,
                     int *natural_baseline)
{
  const int height = WK_TIMELINE (widget)->chart_menu != NULL ? MIN_CHART_HEIGHT : MIN_HEIGHT;

  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? MIN_WIDTH : height;
  *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? NATURAL_WIDTH : height;
}

/* Puts @scrollbar at the right edge, over @height pixels that end at @bottom. */
static void
allocate_scrollbar (GtkWidget *scrollbar, gboolean is_needed, int right, int bottom, int height)
{
  GtkRequisition least;

  gtk_widget_set_child_visible (scrollbar, is_needed);
  if (!is_needed)
    return;

  gtk_widget_get_preferred_size (scrollbar, &least, NULL);
  height = MAX (height, least.height);
  gtk_widget_size_allocate (
      scrollbar, &(GtkAllocation){ right - least.width, bottom - height, least.width, height }, -1);
}

static void
allocate_scrollbars (WkTimeline *self, int width)
{
  static const WkSceneGeometry none;
  const WkSceneGeometry *geometry = self->scene != NULL ? wk_scene_geometry (self->scene) : &none;

  allocate_scrollbar (self->pinned_scrollbar, geometry->max_pinned_scroll > 0, width,
                      geometry->tracks_y, pinned_page_height (geometry));
  allocate_scrollbar (self->scrollbar, geometry->max_scroll > 0, width, geometry->legend_y,
                      geometry->page_height);
}

static void
wk_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WkTimeline *self = WK_TIMELINE (widget);
  const WkSceneSpec *spec = self->scene != NULL ? wk_scene_spec (self->scene) : NULL;

  if (spec == NULL || spec->width != width || spec->height != height)
    wk_timeline_repaint (self);
  allocate_scrollbars (self, width);
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
wk_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_int (value, WK_TIMELINE (object)->name_width);
}

static void
wk_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WkTimeline *self = WK_TIMELINE (object);

  self->name_width = g_value_get_int (value);
  wk_timeline_repaint (self);
}

static void
wk_timeline_dispose (GObject *object)
{
  WkTimeline *self = WK_TIMELINE (object);

  wk_cancellable_drop (&self->laying_out);
  wk_timeline_forget_picture (self);
  g_clear_pointer (&self->worker, wk_frame_worker_free);
  g_clear_pointer (&self->scene, wk_scene_unref);
  g_clear_handle_id (&self->tip_timeout, g_source_remove);
  g_clear_pointer (&self->scrollbar, gtk_widget_unparent);
  g_clear_pointer (&self->pinned_scrollbar, gtk_widget_unparent);
  g_clear_pointer (&self->menu, gtk_widget_unparent);

  G_OBJECT_CLASS (wk_timeline_parent_class)->dispose (object);
}

static void
wk_timeline_finalize (GObject *object)
{
  WkTimeline *self = WK_TIMELINE (object);

  g_clear_object (&self->session);
  g_clear_object (&self->adjustment);
  g_clear_object (&self->tip);
  g_clear_object (&self->chart_menu);
  g_clear_pointer (&self->search, wk_search_unref);
  g_clear_pointer (&self->filter, wk_track_filter_unref);
  g_clear_pointer (&self->overlay_painter, wk_painter_free);
  g_clear_pointer (&self->arrows, g_array_unref);
  g_clear_pointer (&self->frame, g_free);
  g_array_unref (self->flags);
  g_clear_pointer (&self->path_pins, g_array_unref);
  g_clear_pointer (&self->result.trace, wk_trace_unref);
  g_clear_pointer (&self->drag.region.tracks, g_array_unref);

  G_OBJECT_CLASS (wk_timeline_parent_class)->finalize (object);
}

static void
wk_timeline_class_init (WkTimelineClass *klass)
{
  static const char *const signals[] = { "picked", "laid-out", "rearranged", "scrolled" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = wk_timeline_get_property;
  object_class->set_property = wk_timeline_set_property;
  object_class->dispose = wk_timeline_dispose;
  object_class->finalize = wk_timeline_finalize;
  widget_class->snapshot = wk_timeline_snapshot;
  widget_class->measure = wk_timeline_measure;
  widget_class->size_allocate = wk_timeline_size_allocate;

  g_object_class_install_property (object_class, PROP_NAME_WIDTH,
                                   g_param_spec_int ("name-width", NULL, NULL, WK_MIN_NAME_WIDTH,
                                                     WK_MAX_NAME_WIDTH, DEFAULT_NAME_WIDTH,
                                                     G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], WK_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  0);
  g_signal_new ("filtered", WK_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, G_TYPE_UINT, G_TYPE_UINT);

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  wk_timeline_install_menu_actions (widget_class);
}

static GtkWidget *
add_scrollbar (GtkWidget *timeline, GtkAdjustment *adjustment)
{
  GtkWidget *scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, adjustment);

  gtk_widget_set_cursor_from_name (scrollbar, "default");
  gtk_widget_set_parent (scrollbar, timeline);
  return scrollbar;
}

static void
wk_timeline_init (WkTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkAdjustment *pinned = gtk_adjustment_new (0, 0, 0, 0, 0, 0);

  self->name_width = DEFAULT_NAME_WIDTH;
  self->changed_item = WK_NONE;
  self->flags = g_array_new (FALSE, TRUE, sizeof (WkRect));
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->scrollbar = add_scrollbar (widget, self->adjustment);
  self->pinned_scrollbar = add_scrollbar (widget, pinned);
  g_signal_connect_object (pinned, "value-changed", G_CALLBACK (on_pinned_scrolled), self,
                           G_CONNECT_SWAPPED);

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_direction (widget, GTK_TEXT_DIR_LTR);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _("Timeline"), -1);

  on_font_changed (self);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify::gtk-font-name",
                           G_CALLBACK (on_font_changed), self, G_CONNECT_SWAPPED);
  wk_theme_watch (self, G_CALLBACK (wk_timeline_repaint));
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (wk_timeline_repaint), NULL);
}

WkTimeline *
wk_timeline_new (WkSession *session)
{
  WkTimeline *self = g_object_new (WK_TYPE_TIMELINE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (wk_timeline_follow_trace), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "marks-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "notes-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "origins-changed", G_CALLBACK (wk_timeline_repaint), self,
                           G_CONNECT_SWAPPED);
  wk_timeline_init_motion (self);
  wk_timeline_init_hover (self);
  wk_timeline_init_drag (self);
  wk_timeline_init_keyboard (self);
  wk_timeline_init_selection (self);
  wk_timeline_init_path (self);
  wk_timeline_follow_trace (self);
  return self;
}

WkTimeline *
wk_timeline_new_chart (WkSession *session, GMenuModel *menu)
{
  WkTimeline *self = wk_timeline_new (session);

  self->chart_menu = g_object_ref (menu);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _("Call Chart"), -1);
  return self;
}

void
wk_timeline_set_chart (WkTimeline *self, WkLayout *layout, WkRange view)
{
  /* A drag needs the picture that it began in. */
  wk_timeline_cancel_drag (self);
  g_clear_pointer (&self->layout, wk_layout_free);
  g_clear_pointer (&self->scene, wk_scene_unref);
  g_clear_pointer (&self->shown, wk_scene_unref);
  wk_session_select (self->session, &(WkSelection){ WK_SELECTION_NONE });
  wk_session_set_view (self->session, view);
  gtk_adjustment_set_value (self->adjustment, 0);
  self->layout = layout;
  self->view = wk_session_get_view (self->session);
  wk_timeline_repaint (self);
}

gboolean
wk_timeline_has_pointer (WkTimeline *self)
{
  return self->has_pointer && gtk_widget_get_mapped (GTK_WIDGET (self));
}

void
wk_timeline_set_search (WkTimeline *self, WkSearch *search)
{
  g_autoptr (WkSearch) old = self->search;

  self->search = search != NULL ? wk_search_ref (search) : NULL;
  if (old != search)
    wk_timeline_repaint (self);
}

WkScene *
wk_timeline_get_scene (WkTimeline *self)
{
  if (self->shown == NULL || self->layout == NULL ||
      wk_scene_trace (self->shown) != wk_session_get_trace (self->session))
    return NULL;
  return self->shown;
}

WkLayout *
wk_timeline_get_layout (WkTimeline *self)
{
  return self->layout;
}

gboolean
wk_timeline_is_settled (WkTimeline *self)
{
  return self->shown != NULL && self->shown == self->scene && self->tick == 0;
}
