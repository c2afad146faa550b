/* Paints the Flame Chart on a worker, and keeps the pointer and the cursor on what was painted. */

#include <math.h>

#include "wk-flame-chart-private.h"
#include "wk-magnifier.h"
#include "wk-picture.h"
#include "wk-task.h"
#include "wk-theme.h"
#include "wk-tip.h"

void
wk_flame_spec_hold (const WkFlameSpec *spec)
{
  if (spec->tree != NULL)
    wk_call_tree_ref (spec->tree);
  if (spec->search != NULL)
    wk_call_search_ref (spec->search);
  if (spec->origins != NULL)
    wk_origins_ref (spec->origins);
  if (spec->diff != NULL)
    wk_flame_diff_ref (spec->diff);
}

void
wk_flame_spec_release (WkFlameSpec *spec)
{
  g_clear_pointer (&spec->tree, wk_call_tree_unref);
  g_clear_pointer (&spec->search, wk_call_search_unref);
  g_clear_pointer (&spec->origins, wk_origins_unref);
  g_clear_pointer (&spec->diff, wk_flame_diff_unref);
}

void
wk_flame_frame_free (WkFlameFrame *frame)
{
  wk_flame_spec_release (&frame->spec);
  g_clear_pointer (&frame->path, g_array_unref);
  g_clear_pointer (&frame->pixels, g_bytes_unref);
  g_clear_pointer (&frame->boxes, g_array_unref);
  g_free (frame);
}

/* Returns the scroll position nearest to the spec's at which the row of @node is in sight. */
static int
scroll_to_show (const WkFlameSpec *spec, const WkCallNode *node)
{
  const int near = (int) MIN ((gint64) node->depth * WK_FLAME_ROW_HEIGHT, G_MAXINT / 8);

  return MIN (MAX (spec->scroll, near + WK_FLAME_ROW_HEIGHT - spec->height), near);
}

static void
find_place (WkFlameFrame *frame)
{
  WkCallTree *tree = frame->spec.tree;
  const WkCallNode *node = frame->descent != NULL ? frame->descent : wk_call_tree_root (tree);
  guint count;

  if (frame->path != NULL)
    {
      for (guint i = frame->path->len; i-- > 0;)
        {
          const WkCallNode *child =
              wk_call_tree_child (tree, node, g_array_index (frame->path, WkStringId, i));

          /* A function that was hidden since is passed over. */
          node = child != NULL && child->total > 0 ? child : node;
        }
      frame->spec.view = wk_flame_view_of (node);
    }
  else
    while (node->has_children)
      node = wk_call_tree_children (tree, node, &count);
  frame->spec.scroll = scroll_to_show (&frame->spec, node);
  frame->reached = node;
}

static void
paint_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  WkFlameFrame *frame = data;
  const int width = (int) ceil (frame->spec.width * frame->spec.scale);
  const int height = (int) ceil (frame->spec.height * frame->spec.scale);
  const int stride = cairo_format_stride_for_width (CAIRO_FORMAT_ARGB32, width);
  guchar *pixels = g_malloc_n ((gsize) stride, (gsize) height);
  cairo_surface_t *surface =
      cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32, width, height, stride);

  if (frame->path != NULL || frame->descent != NULL)
    find_place (frame);
  frame->boxes = wk_flame_paint (&frame->spec, frame->glyphs, surface);
  cairo_surface_destroy (surface);
  frame->pixels = g_bytes_new_take (pixels, (gsize) stride * (gsize) height);
  g_task_return_boolean (task, TRUE);
}

gboolean
wk_flame_chart_shows_tree (const WkFlameChart *self)
{
  return self->shown != NULL && self->shown->spec.tree == self->spec.tree;
}

const WkCallNode *
wk_flame_chart_node_at (const WkFlameChart *self, double x, double y)
{
  const WkFlameFrame *shown = self->shown;

  if (shown == NULL || shown->spec.tree != self->spec.tree)
    return NULL;
  return wk_flame_hit (shown->boxes, (int) (x * shown->spec.scale), (int) (y * shown->spec.scale));
}

void
wk_flame_chart_update_hover (WkFlameChart *self)
{
  const WkCallNode *node =
      self->has_pointer ? wk_flame_chart_node_at (self, self->pointer_x, self->pointer_y) : NULL;
  g_autofree char *text = NULL;

  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (node == self->hover)
    return;

  self->hover = node;
  g_clear_object (&self->tip);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), node != NULL ? "pointer" : NULL);
  if (node == NULL)
    return;
  text = wk_flame_tooltip (&self->spec, node);
  self->tip = wk_tip_new (GTK_WIDGET (self), text);
}

void
wk_flame_chart_set_cursor (WkFlameChart *self, const WkCallNode *node)
{
  g_autofree char *text = node != NULL ? wk_flame_tooltip (&self->spec, node) : g_strdup ("");

  self->cursor = node;
  self->n_steps = 0;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

int
wk_flame_chart_max_scroll (const WkFlameSpec *spec)
{
  return MAX (0, wk_flame_full_height (spec->tree) - spec->height);
}

static void
update_scrollbar (WkFlameChart *self)
{
  const WkFlameSpec *spec = &self->spec;
  const int most = wk_flame_chart_max_scroll (spec);

  g_signal_handlers_block_by_func (self->adjustment, wk_flame_chart_on_scrolled, self);
  gtk_adjustment_configure (self->adjustment,
                            wk_flame_hangs (spec->tree) ? spec->scroll : most - spec->scroll, 0,
                            most + spec->height, WK_FLAME_ROW_HEIGHT, spec->height, spec->height);
  g_signal_handlers_unblock_by_func (self->adjustment, wk_flame_chart_on_scrolled, self);
  gtk_widget_set_visible (GTK_WIDGET (self->scrollbar), most > 0);
}

static void
take_frame (WkFlameChart *self, WkFlameFrame *frame)
{
  g_clear_pointer (&self->shown, wk_flame_frame_free);
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  self->shown = frame;
  self->picture = wk_picture_new (GTK_WIDGET (self), frame->pixels, frame->spec.width,
                                  frame->spec.height, frame->spec.scale);
  if (frame->reached != NULL)
    {
      self->spec.view = frame->spec.view;
      self->spec.scroll = frame->spec.scroll;
      wk_flame_chart_set_cursor (self, frame->reached->parent != NULL ? frame->reached : NULL);
      g_signal_emit_by_name (self, "zoom-changed");
    }
  update_scrollbar (self);
  wk_flame_chart_update_hover (self);
}

void
wk_flame_chart_go_to (WkFlameChart *self, const WkCallNode *node)
{
  wk_flame_chart_set_cursor (self, node);
  self->spec.scroll = scroll_to_show (&self->spec, node);
  wk_flame_chart_repaint (self);
}

/* Goes to the first child in the view. Finding a node's callers can take long, but a finished frame
 * has done so for every node in sight. */
void
wk_flame_chart_take_steps (WkFlameChart *self)
{
  while (self->n_steps > 0 && !(self->is_painting && wk_flame_hangs (self->spec.tree)))
    {
      const guint n_left = self->n_steps - 1;
      guint count;
      const WkCallNode *children = wk_call_tree_children (self->spec.tree, self->cursor, &count);

      for (guint i = 0; i < count; i++)
        if ((double) (children[i].offset + children[i].total) > self->spec.view.start)
          {
            wk_flame_chart_go_to (self, &children[i]);
            break;
          }
      self->n_steps = n_left;
    }
}

static void
on_painted (GObject *object, GAsyncResult *result, gpointer data)
{
  WkFlameChart *self = WK_FLAME_CHART (object);
  WkFlameFrame *frame = data;

  self->is_painting = FALSE;
  if (self->glyphs == NULL)
    self->glyphs = frame->glyphs;
  else
    wk_glyphs_free (frame->glyphs);
  if (frame->spec.tree == self->spec.tree)
    take_frame (self, frame);
  else
    wk_flame_frame_free (frame);
  if (self->is_stale)
    wk_flame_chart_repaint (self);
  wk_flame_chart_take_steps (self);
}

/* One frame is painted at a time, and the next is of whatever is wanted by then. */
void
wk_flame_chart_repaint (WkFlameChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  WkFlameSpec *spec = &self->spec;
  WkFlameFrame *frame;

  spec->width = gtk_widget_get_width (widget);
  spec->height = gtk_widget_get_height (widget);
  spec->scale = wk_widget_get_pixel_scale (widget);
  spec->dark = wk_theme_palette ()->is_dark;
  spec->color_blind = wk_theme_palette ()->is_color_blind;
  self->is_stale = spec->tree != NULL;
  if (spec->tree == NULL || spec->width <= 0 || spec->height <= 0)
    return;
  spec->scroll = CLAMP (spec->scroll, 0, wk_flame_chart_max_scroll (spec));
  if (self->is_painting)
    return;

  frame = g_new (WkFlameFrame, 1);
  *frame = (WkFlameFrame){ *spec, g_steal_pointer (&self->glyphs), g_steal_pointer (&self->path),
                           g_steal_pointer (&self->descent) };
  wk_flame_spec_hold (spec);
  self->is_stale = FALSE;
  self->is_painting = TRUE;
  wk_task_run (g_task_new (self, NULL, on_painted, frame), paint_in_thread, frame, NULL);
}
