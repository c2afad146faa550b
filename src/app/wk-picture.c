#include "wk-picture.h"

#include <malloc.h>
#include <math.h>

#define FRAME_MARGIN 1.25
#define LARGEST_ON_HEAP (32 * 1024 * 1024) /* the most that malloc () takes */

/* The software renderer makes and frees pictures as large as the window at each frame. Unless
 * malloc () keeps their memory, faulting it in again doubles a frame's time. Keeping more than that
 * would let each worker's heap keep as much. */
static void
keep_memory_for_frames (GtkNative *native, double scale)
{
  static double kept;
  const double size = gtk_widget_get_width (GTK_WIDGET (native)) * scale *
                      gtk_widget_get_height (GTK_WIDGET (native)) * scale * sizeof (guint32) *
                      FRAME_MARGIN;

  if (size <= kept)
    return;
  kept = size;
  mallopt (M_MMAP_THRESHOLD, (int) MIN (size, LARGEST_ON_HEAP));
  mallopt (M_TRIM_THRESHOLD, (int) MIN (2 * size, G_MAXINT));
}

GskRenderNode *
wk_picture_new (GtkWidget *widget, GBytes *pixels, int width, int height, double scale)
{
  const int device_width = (int) ceil (width * scale);
  const int device_height = (int) ceil (height * scale);
  const gsize stride = g_bytes_get_size (pixels) / (gsize) device_height;
  GtkNative *native = gtk_widget_get_native (widget);
  g_autoptr (GdkTexture) texture = NULL;
  cairo_surface_t *image;
  graphene_rect_t bounds;
  GskRenderNode *node;
  cairo_t *cr;

  graphene_rect_init (&bounds, 0, 0, (float) (device_width / scale),
                      (float) (device_height / scale));
  if (native == NULL || !GSK_IS_CAIRO_RENDERER (gtk_native_get_renderer (native)))
    {
      texture =
          gdk_memory_texture_new (device_width, device_height, GDK_MEMORY_DEFAULT, pixels, stride);
      return gsk_texture_node_new (texture, &bounds);
    }

  keep_memory_for_frames (native, scale);
  /* Without a GPU, GTK 4.8 converts all of a texture, through floats, whenever it draws any of it.
   */
  node = gsk_cairo_node_new (&bounds);
  cr = gsk_cairo_node_get_draw_context (node);
  image = cairo_image_surface_create_for_data ((guchar *) g_bytes_get_data (pixels, NULL),
                                               CAIRO_FORMAT_RGB24, device_width, device_height,
                                               (int) stride);
  cairo_surface_set_device_scale (image, scale, scale);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  /* This makes the node take a copy. */
  cairo_surface_finish (image);
  cairo_surface_destroy (image);
  return node;
}
