#include "wk-flame.h"

#include <glib/gi18n.h>
#include <math.h>

#include "wk-call-style.h"
#include "wk-text.h"

#define MIN_LABELLED_WIDTH 24
#define MIN_PARTED_WIDTH 3
#define PADDING 4
#define POINTER_THICKNESS 4
#define MAX_TITLE_LENGTH 400

typedef struct
{
  const WkFlameSpec *spec;
  const WkCalls *calls;
  const WkPalette *palette;
  WkCanvas canvas;
  GArray *boxes;
} Flame;

/* ---- Geometry ---- */

WkFlameView
wk_flame_view_of (const WkCallNode *node)
{
  return (WkFlameView){ (double) node->offset, (double) MAX (node->total, 1) };
}

int
wk_flame_full_height (const WkCallTree *tree)
{
  const gint64 rows = (gint64) wk_calls_info (wk_call_tree_calls (tree))->depth + 1;

  return (int) MIN (rows * WK_FLAME_ROW_HEIGHT, G_MAXINT / 8);
}

gboolean
wk_flame_hangs (const WkCallTree *tree)
{
  return wk_call_tree_shape (tree) != WK_TREE_TOP_DOWN;
}

static int
to_device (const WkFlameSpec *spec, double logical)
{
  return (int) lround (logical * spec->scale);
}

/* In device pixels, and not cut to the picture. */
static double
x_of (const WkFlameSpec *spec, gint64 offset)
{
  return ((double) offset - spec->view.start) / spec->view.span * ceil (spec->width * spec->scale);
}

static WkRect
rect_of (const WkFlameSpec *spec, guint32 depth, gint64 start, gint64 end)
{
  const double width = ceil (spec->width * spec->scale);
  const double near = (double) depth * WK_FLAME_ROW_HEIGHT - spec->scroll;
  const double top = wk_flame_hangs (spec->tree) ? near : spec->height - near - WK_FLAME_ROW_HEIGHT;

  return (WkRect){ (int) lround (CLAMP (x_of (spec, start), 0, width)), to_device (spec, top),
                   (int) lround (CLAMP (x_of (spec, end), 0, width)),
                   to_device (spec, top + WK_FLAME_ROW_HEIGHT) };
}

WkRect
wk_flame_rect (const WkFlameSpec *spec, const WkCallNode *node)
{
  return rect_of (spec, node->depth, node->offset, node->offset + node->total);
}

const WkCallNode *
wk_flame_hit (const GArray *boxes, int x, int y)
{
  for (guint i = 0; i < boxes->len; i++)
    {
      const WkFlameBox *box = &g_array_index (boxes, WkFlameBox, i);

      if (x >= box->rect.left && x < box->rect.right && y >= box->rect.top && y < box->rect.bottom)
        return box->node;
    }
  return NULL;
}

/* ---- Painting ---- */

WkColor
wk_flame_color (const WkPalette *palette,
                const WkOrigins *origins,
                const WkCalls *calls,
                const WkCallNode *node)
{
  if (node->parent == NULL)
    return palette->border;
  if (origins == NULL)
    return wk_palette_name (palette, wk_calls_name (calls, node->name));
  return wk_palette_code (palette, wk_origins_get (origins, node->name, node->module),
                          wk_calls_name (calls, node->name));
}

WkColor
wk_flame_heat_color (const WkPalette *palette, double heat)
{
  return wk_color_mix (palette->unchanged, heat > 0 ? palette->grown : palette->shrunk,
                       WK_PERCENT (100 * fabs (heat)));
}

static const char *
title_of (const WkFlameSpec *spec, const WkCallNode *node)
{
  if (node->parent == NULL)
    return C_ ("call stacks", "All");
  return spec->diff != NULL ? wk_flame_diff_name (spec->diff, node)
                            : wk_calls_name (wk_call_tree_calls (spec->tree), node->name);
}

/* Draws the name, and the total too where there is room for all of both. */
static void
label_box (Flame *flame, const WkCallNode *node, WkRect box, WkColor color, WkColor ink)
{
  WkCanvas *canvas = &flame->canvas;
  const int padding = to_device (flame->spec, PADDING);
  const char *name = title_of (flame->spec, node);
  const WkValueText total = wk_measure_brief (&wk_calls_info (flame->calls)->measure, node->total);
  const char *shown = name;

  box.left += padding;
  box.right -= padding;
  if (flame->spec->origins != NULL)
    shown = wk_call_name_fit (canvas, name, box.right - box.left);
  wk_canvas_text (canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, ink, shown);
  box.left += wk_canvas_text_width (canvas, WK_FONT_LABEL, shown) + 2 * padding;
  if (wk_canvas_text_width (canvas, WK_FONT_LABEL, total.text) <= box.right - box.left)
    wk_canvas_text (canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL,
                    wk_color_mix (color, ink, WK_PERCENT (72)), total.text);
}

static void
fill_box (Flame *flame, WkRect rect, WkColor color)
{
  const int hairline = flame->canvas.hairline;

  rect.bottom -= hairline;
  if (rect.right - rect.left >= MIN_PARTED_WIDTH * hairline &&
      rect.right < flame->canvas.clip.right)
    rect.right -= hairline;
  wk_canvas_fill (&flame->canvas, rect, color);
}

/* Where the picture cuts off a stack that goes on to a match, its edge says so. */
static void
point_to_match (Flame *flame, const WkCallNode *node, WkRect rect)
{
  const WkFlameSpec *spec = flame->spec;
  const WkRect clip = flame->canvas.clip;
  const int thickness = to_device (spec, POINTER_THICKNESS);
  const gboolean hangs = wk_flame_hangs (spec->tree);

  if (spec->search == NULL || (hangs ? rect.bottom < clip.bottom : rect.top > clip.top) ||
      !(wk_call_tree_match (spec->tree, node, spec->search) & WK_MATCH_BELOW))
    return;
  rect.top = hangs ? clip.bottom - thickness : clip.top;
  rect.bottom = rect.top + thickness;
  wk_canvas_fill (&flame->canvas, rect, flame->palette->match);
}

static void
paint_node (Flame *flame, const WkCallNode *node)
{
  const WkFlameSpec *spec = flame->spec;
  const WkPalette *palette = flame->palette;
  WkFlameBox box = { node, wk_flame_rect (spec, node) };
  WkColor color;
  WkColor ink;

  if (wk_rect_is_empty (wk_rect_intersect (box.rect, flame->canvas.clip)))
    return;

  color = spec->diff != NULL
              ? wk_flame_heat_color (palette, wk_flame_diff_get (spec->diff, node).heat)
              : wk_flame_color (palette, spec->origins, flame->calls, node);
  ink = wk_color_ink (color);
  if (spec->search != NULL && node->parent != NULL &&
      wk_call_search_matches (spec->search, node->name))
    {
      color = palette->match;
      ink = palette->on_match;
    }
  /* What is wider than the view leads to what was zoomed to. */
  else if (spec->search != NULL || (double) node->total > spec->view.span)
    {
      color = wk_color_mix (color, palette->background, WK_PERCENT (60));
      ink = wk_color_mix (palette->dim_text, palette->text, WK_PERCENT (30));
    }

  fill_box (flame, box.rect, color);
  g_array_append_val (flame->boxes, box);
  box.rect.bottom -= flame->canvas.hairline;
  if (box.rect.right - box.rect.left >= to_device (spec, MIN_LABELLED_WIDTH))
    label_box (flame, node, box.rect, color, ink);
  point_to_match (flame, node, wk_flame_rect (spec, node));
}

/* Returns the first of @count siblings that ends after @offset. */
static guint
first_after (const WkCallNode *nodes, guint count, double offset)
{
  guint low = 0;

  while (low < count)
    {
      const guint middle = low + (count - low) / 2;

      if ((double) (nodes[middle].offset + nodes[middle].total) <= offset)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}

/* Adds the children of @node that can be seen to @pending, and paints the crumbs that follow. */
static void
visit_children (Flame *flame, const WkCallNode *node, GPtrArray *pending)
{
  const WkFlameSpec *spec = flame->spec;
  guint count;
  const WkCallNode *children = wk_call_tree_children (spec->tree, node, &count);

  for (guint i = first_after (children, count, spec->view.start); i < count; i++)
    {
      const WkCallNode *child = &children[i];
      const WkCallNode *last = &children[count - 1];
      const double left = x_of (spec, child->offset);

      if (left >= flame->canvas.clip.right)
        return;
      if (x_of (spec, child->offset + child->total) - left < 1)
        {
          fill_box (flame, rect_of (spec, child->depth, child->offset, last->offset + last->total),
                    flame->palette->border);
          return;
        }
      g_ptr_array_add (pending, (gpointer) child);
    }
}

GArray *
wk_flame_paint (const WkFlameSpec *spec, WkGlyphs *glyphs, cairo_surface_t *surface)
{
  const guint32 deepest = (guint32) ((spec->scroll + spec->height) / WK_FLAME_ROW_HEIGHT);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  Flame flame = {
    .spec = spec,
    .calls = wk_call_tree_calls (spec->tree),
    .palette = wk_palette_choose (spec->dark, spec->color_blind),
    .canvas = wk_canvas_for_image (surface, glyphs, spec->scale),
    .boxes = g_array_new (FALSE, FALSE, sizeof (WkFlameBox)),
  };

  cairo_surface_flush (surface);
  wk_canvas_clip (&flame.canvas, (WkRect){ 0, 0, cairo_image_surface_get_width (surface),
                                           cairo_image_surface_get_height (surface) });
  wk_canvas_fill (&flame.canvas, flame.canvas.clip, flame.palette->background);
  g_ptr_array_add (pending, (gpointer) wk_call_tree_root (spec->tree));
  while (pending->len > 0)
    {
      const WkCallNode *node = g_ptr_array_steal_index_fast (pending, pending->len - 1);

      paint_node (&flame, node);
      if (node->has_children && node->depth < deepest)
        visit_children (&flame, node, pending);
    }
  wk_canvas_finish (&flame.canvas);
  cairo_surface_mark_dirty (surface);
  return flame.boxes;
}

/* ---- The tooltip ---- */

static void
append_line (GString *text, const char *line)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  wk_append_one_line (text, line, MAX_TITLE_LENGTH);
}

char *
wk_flame_tooltip (const WkFlameSpec *spec, const WkCallNode *node)
{
  const WkCalls *calls = wk_call_tree_calls (spec->tree);
  const WkCallsInfo *info = wk_calls_info (calls);
  const gboolean is_function = node->parent != NULL;
  GString *text = g_string_new (NULL);

  append_line (text, title_of (spec, node));
  g_string_append_c (text, '\n');
  if (spec->diff != NULL)
    {
      g_autofree char *figures = wk_flame_diff_describe (spec->diff, node, "\n");

      return g_string_free (g_string_append (text, figures), FALSE);
    }
  /* Translators: an amount, such as “12 ms” or “37 samples”, and its percentage. */
  g_string_append_printf (text, _("Total: %s, %.2f%% of the chart"),
                                   wk_measure_exact (&info->measure, node->total).text,
                                   100.0 * (double) node->total / (double) MAX (info->total, 1));
  if (is_function && !wk_flame_hangs (spec->tree))
    g_string_append_printf (g_string_append_c (text, '\n'),
                            _("Self: %s"), wk_measure_exact (&info->measure, node->self).text);
  if (is_function && node->calls > 0)
    g_string_append_printf (g_string_append_c (text, '\n'),
                            ngettext ("%'lu call", "%'lu calls", (gulong) node->calls),
                            (gulong) node->calls);
  if (is_function && node->module != 0)
    append_line (text, wk_trace_string (info->trace, node->module));
  if (is_function && spec->origins != NULL &&
      wk_origins_get (spec->origins, node->name, node->module) != WK_ORIGIN_UNKNOWN)
    append_line (text, wk_origin_title (wk_origins_get (spec->origins, node->name, node->module)));
  return g_string_free (text, FALSE);
}
