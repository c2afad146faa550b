#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#include "wk-flame-chart-private.h"
#include "wk-magnifier.h"
#include "wk-theme.h"
#include "wk-tip.h"
#include "wk-widgets.h"

#define MIN_HEIGHT (3 * WK_FLAME_ROW_HEIGHT)

G_DEFINE_FINAL_TYPE (WkFlameChart, wk_flame_chart, GTK_TYPE_WIDGET)

/* ---- Zooming ---- */

static WkFlameView
whole_view (const WkFlameChart *self)
{
  return wk_flame_view_of (wk_call_tree_root (self->spec.tree));
}

gboolean
wk_flame_chart_is_zoomed (WkFlameChart *self)
{
  return self->spec.tree != NULL && self->spec.view.span < whole_view (self).span;
}

void
wk_flame_chart_set_view (WkFlameChart *self, WkFlameView view)
{
  const WkFlameView whole = whole_view (self);

  view.span = CLAMP (view.span, 1, whole.span);
  view.start = CLAMP (view.start, 0, whole.span - view.span);
  self->spec.view = view;
  wk_flame_chart_repaint (self);
  g_signal_emit_by_name (self, "zoom-changed");
}

void
wk_flame_chart_zoom_to (WkFlameChart *self, const WkCallNode *node)
{
  const WkFlameView view = wk_flame_view_of (node);

  if (view.start == self->spec.view.start && view.span == self->spec.view.span)
    return;
  g_array_append_val (self->history, self->spec.view);
  wk_flame_chart_set_view (self, view);
}

void
wk_flame_chart_zoom_back (WkFlameChart *self)
{
  GArray *history = self->history;

  if (self->spec.tree == NULL)
    return;
  wk_flame_chart_set_view (self, history->len > 0
                                     ? g_array_index (history, WkFlameView, history->len - 1)
                                     : whole_view (self));
  g_array_set_size (history, MAX (history->len, 1) - 1);
}

void
wk_flame_chart_zoom_out (WkFlameChart *self)
{
  g_array_set_size (self->history, 0);
  wk_flame_chart_zoom_back (self);
}

/* Returns the names of the deepest node in sight that fills the view, and of its ancestors. */
static GArray *
path_of_view (const WkFlameChart *self)
{
  const WkCallNode *found = NULL;
  GArray *path = g_array_new (FALSE, FALSE, sizeof (WkStringId));

  for (guint i = 0; i < self->shown->boxes->len; i++)
    {
      const WkCallNode *node = g_array_index (self->shown->boxes, WkFlameBox, i).node;

      if ((double) node->total >= self->spec.view.span &&
          (found == NULL || (double) found->total > self->spec.view.span))
        found = node;
    }
  for (; found != NULL && found->parent != NULL; found = found->parent)
    g_array_append_val (path, found->name);
  return path;
}

void
wk_flame_chart_show (WkFlameChart *self,
                     WkCallTree *tree,
                     WkCallSearch *search,
                     WkOrigins *origins,
                     gboolean keeps_place)
{
  WkFlameSpec old = self->spec;

  if (tree != old.tree)
    {
      keeps_place = keeps_place && tree != NULL && wk_flame_chart_shows_tree (self) &&
                    wk_call_tree_shape (tree) == wk_call_tree_shape (old.tree);
      g_clear_pointer (&self->path, g_array_unref);
      if (keeps_place && wk_flame_chart_is_zoomed (self))
        self->path = path_of_view (self);
      if (!keeps_place)
        self->spec.scroll = 0;
      if (tree != NULL)
        self->spec.view = wk_flame_view_of (wk_call_tree_root (tree));
      g_array_set_size (self->history, 0);
      self->descent = NULL;
      wk_flame_chart_set_cursor (self, NULL);
    }
  self->spec.tree = tree;
  self->spec.search = search;
  self->spec.origins = origins;
  wk_flame_spec_hold (&self->spec);
  wk_flame_spec_release (&old);

  if (tree == NULL)
    {
      g_clear_pointer (&self->shown, wk_flame_frame_free);
      g_clear_pointer (&self->picture, gsk_render_node_unref);
    }
  wk_flame_chart_update_hover (self);
  wk_flame_chart_repaint (self);
}

void
wk_flame_chart_show_diff (WkFlameChart *self, WkFlameDiff *diff)
{
  const WkStringId opening = diff != NULL ? wk_flame_diff_opening (diff) : WK_NONE;

  g_clear_pointer (&self->spec.diff, wk_flame_diff_unref);
  self->spec.diff = diff != NULL ? wk_flame_diff_ref (diff) : NULL;
  wk_flame_chart_show (self, diff != NULL ? wk_flame_diff_tree (diff) : NULL, NULL, NULL, FALSE);
  if (opening == WK_NONE)
    return;
  self->path = g_array_append_val (g_array_new (FALSE, FALSE, sizeof opening), opening);
  wk_flame_chart_repaint (self);
}

const WkCallNode *
wk_flame_chart_get_cursor (WkFlameChart *self, WkCallTree **tree)
{
  *tree = self->spec.tree;
  return self->cursor != NULL && self->cursor->parent != NULL ? self->cursor : NULL;
}

const GArray *
wk_flame_chart_get_boxes (WkFlameChart *self)
{
  return wk_flame_chart_shows_tree (self) && !self->is_painting && !self->is_stale
             ? self->shown->boxes
             : NULL;
}

void
wk_flame_chart_follow_heaviest (WkFlameChart *self)
{
  if (self->spec.tree == NULL)
    return;
  if (self->cursor == NULL)
    wk_flame_chart_zoom_out (self);
  self->descent = self->cursor != NULL ? self->cursor : wk_call_tree_root (self->spec.tree);
  wk_flame_chart_repaint (self);
}

/* ---- The widget ---- */

static void
on_font_changed (WkFlameChart *self)
{
  g_autofree char *font = NULL;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-font-name", &font, NULL);
  g_clear_pointer (&self->glyphs, wk_glyphs_free);
  self->glyphs = wk_glyphs_new (font);
  wk_flame_chart_repaint (self);
}

static void
outline (WkFlameChart *self, GtkSnapshot *snapshot, const WkCallNode *node, float thickness)
{
  const WkFlameSpec *spec = &self->shown->spec;
  const WkRect rect = wk_flame_rect (spec, node);
  const float scale = (float) spec->scale;
  const float grey = spec->dark ? 1 : 0.12F;
  const GdkRGBA ink = { grey, grey, grey, 1 };
  graphene_rect_t bounds;
  GskRoundedRect box;

  graphene_rect_init (&bounds, (float) rect.left / scale, (float) rect.top / scale,
                      MAX ((float) (rect.right - rect.left) / scale, 2 * thickness),
                      (float) (rect.bottom - rect.top) / scale - 1);
  if (rect.right <= 0 || rect.left >= spec->width * spec->scale)
    return;
  gsk_rounded_rect_init_from_rect (&box, &bounds, 0);
  gtk_snapshot_append_border (snapshot, &box,
                              (float[4]){ thickness, thickness, thickness, thickness },
                              (GdkRGBA[4]){ ink, ink, ink, ink });
}

static void
wk_flame_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WkFlameChart *self = WK_FLAME_CHART (widget);

  if (self->picture != NULL)
    gtk_snapshot_append_node (snapshot, self->picture);
  if (!wk_flame_chart_shows_tree (self))
    return;
  if (self->cursor != NULL)
    outline (self, snapshot, self->cursor, 2);
  if (self->hover != NULL && !gtk_widget_get_visible (self->menu))
    {
      outline (self, snapshot, self->hover, 1);
      wk_tip_snapshot (self->tip, widget, self->pointer_x, self->pointer_y, snapshot);
    }
}

static void
wk_flame_chart_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WkFlameChart *self = WK_FLAME_CHART (widget);

  if (width != self->spec.width || height != self->spec.height || self->is_stale)
    wk_flame_chart_repaint (self);
  gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
wk_flame_chart_dispose (GObject *object)
{
  WkFlameChart *self = WK_FLAME_CHART (object);

  wk_flame_chart_show_diff (self, NULL);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (wk_flame_chart_parent_class)->dispose (object);
}

static void
wk_flame_chart_finalize (GObject *object)
{
  WkFlameChart *self = WK_FLAME_CHART (object);

  g_clear_pointer (&self->glyphs, wk_glyphs_free);
  g_clear_object (&self->adjustment);
  g_array_unref (self->history);
  G_OBJECT_CLASS (wk_flame_chart_parent_class)->finalize (object);
}

static void
wk_flame_chart_class_init (WkFlameChartClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_flame_chart_dispose;
  G_OBJECT_CLASS (class)->finalize = wk_flame_chart_finalize;
  widget_class->snapshot = wk_flame_chart_snapshot;
  widget_class->size_allocate = wk_flame_chart_size_allocate;
  g_signal_new ("zoom-changed", WK_TYPE_FLAME_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (widget_class, "flamechart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
wk_flame_chart_init (WkFlameChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->history = g_array_new (FALSE, FALSE, sizeof (WkFlameView));
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_size_request (widget, -1, MIN_HEIGHT);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _("Flame Chart"), -1);

  wk_flame_chart_init_input (self);

  on_font_changed (self);
  g_signal_connect_object (self->adjustment, "value-changed",
                           G_CALLBACK (wk_flame_chart_on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify::gtk-font-name",
                           G_CALLBACK (on_font_changed), self, G_CONNECT_SWAPPED);
  wk_theme_watch (self, G_CALLBACK (wk_flame_chart_repaint));
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (wk_flame_chart_repaint), NULL);
}

void
wk_flame_chart_set_up (WkFlameChart *self, GtkScrollbar *scrollbar, GMenuModel *menu)
{
  self->scrollbar = scrollbar;
  gtk_scrollbar_set_adjustment (scrollbar, self->adjustment);
  self->menu = wk_context_menu_new (GTK_WIDGET (self), menu);
  gtk_widget_set_cursor_from_name (self->menu, "default");
}
