#include "wk-tip.h"

#include <string.h>

#include "wk-magnifier.h"
#include "wk-text.h"

#define MAX_WIDTH 560
#define MAX_TITLE_LINES 3
#define PADDING_X 10
#define PADDING_Y 6
#define RADIUS 8
#define DISTANCE 16

PangoLayout *
wk_tip_new (GtkWidget *widget, const char *text)
{
  g_autofree char *shown = wk_text_unsteer (g_strdup (text));
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, shown);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
  int room = gtk_widget_get_width (widget) - 2 * PADDING_X;

  bold->end_index = (guint) strcspn (text, "\n");
  pango_attr_list_insert (attributes, bold);
  pango_attr_list_insert (attributes,
                          pango_attr_scale_new (0.9 / wk_widget_get_magnification (widget)));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_width (layout, MIN (MAX_WIDTH, room) * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_height (layout, -MAX_TITLE_LINES);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

/* After the pointer if there is room, else before it. */
static float
place_tip (double pointer, int size, int room)
{
  int position = (int) pointer + DISTANCE;

  if (position + size > room)
    position = (int) pointer - DISTANCE - size;
  return (float) MAX (position, 0);
}

void
wk_tip_snapshot (PangoLayout *tip, GtkWidget *widget, double x, double y, GtkSnapshot *snapshot)
{
  static const GdkRGBA background = { 0.08F, 0.08F, 0.09F, 0.94F };
  static const GdkRGBA rim = { 1, 1, 1, 0.15F };
  static const GdkRGBA ink = { 1, 1, 1, 1 };
  GskRoundedRect box;
  int width, height;

  pango_layout_get_pixel_size (tip, &width, &height);
  width += 2 * PADDING_X;
  height += 2 * PADDING_Y;
  gsk_rounded_rect_init_from_rect (&box, &GRAPHENE_RECT_INIT (0, 0, width, height), RADIUS);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT (place_tip (x, width, gtk_widget_get_width (widget)),
                                      place_tip (y, height, gtk_widget_get_height (widget))));
  gtk_snapshot_push_rounded_clip (snapshot, &box);
  gtk_snapshot_append_color (snapshot, &background, &box.bounds);
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_append_border (snapshot, &box, (float[4]){ 1, 1, 1, 1 },
                              (GdkRGBA[4]){ rim, rim, rim, rim });
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (PADDING_X, PADDING_Y));
  gtk_snapshot_append_layout (snapshot, tip, &ink);
  gtk_snapshot_restore (snapshot);
}
