#include "wk-glyphs.h"

#include "wk-text.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define DEFAULT_FAMILY "Cantarell,Sans"
#define N_ASCII 128
#define MAX_LETTERS_SHAPED 300
#define MAX_KEPT_LETTERS 8192
#define MAX_KEPT_PHRASES 512
/* Marks can be piled on a letter without end. */
#define MAX_MASK_SIDE 8192

#define FIRST_COMBINING_MARK 0x300

static const struct
{
  double size; /* logical pixels */
  PangoWeight weight;
} styles[WK_N_FONTS] = {
  [WK_FONT_SMALL] = { 10, PANGO_WEIGHT_NORMAL },
  [WK_FONT_LABEL] = { 11.5, PANGO_WEIGHT_NORMAL },
  [WK_FONT_TITLE] = { 12.5, PANGO_WEIGHT_NORMAL },
  [WK_FONT_GROUP] = { 12.5, PANGO_WEIGHT_BOLD },
};

typedef struct
{
  PangoLayout *layout;
  WkMask *_Atomic ascii[N_ASCII];
  GHashTable *letters; /* the others, by gunichar */
  GHashTable *phrases; /* by text */
} Face;

struct WkGlyphs
{
  char *family;
  double scale;
  pthread_mutex_t lock; /* guards the rest; what is atomic may be read without it */
  Face faces[WK_N_FONTS];
  WkMask *_Atomic icons[WK_N_ICONS];
};

WkGlyphs *
wk_glyphs_new (const char *font)
{
  WkGlyphs *glyphs = g_new0 (WkGlyphs, 1);
  /* The default font map belongs to one thread. */
  g_autoptr (PangoFontMap) font_map = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (font_map);
  g_autoptr (PangoFontDescription) wanted = pango_font_description_from_string (font ? font : "");
  cairo_font_options_t *options = cairo_font_options_create ();
  const char *family = pango_font_description_get_family (wanted);

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);

  pthread_mutex_init (&glyphs->lock, NULL);
  glyphs->family = g_strdup (family != NULL ? family : DEFAULT_FAMILY);
  for (WkFont i = 0; i < WK_N_FONTS; i++)
    {
      Face *face = &glyphs->faces[i];

      face->layout = pango_layout_new (context);
      pango_layout_set_auto_dir (face->layout, FALSE);
      pango_layout_set_single_paragraph_mode (face->layout, TRUE);
      pango_layout_set_ellipsize (face->layout, PANGO_ELLIPSIZE_END);
      face->letters = g_hash_table_new_full (NULL, NULL, NULL, g_free);
      face->phrases =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
    }
  g_object_unref (context);
  return glyphs;
}

static void
forget (WkGlyphs *glyphs)
{
  for (WkFont i = 0; i < WK_N_FONTS; i++)
    {
      for (guint letter = 0; letter < N_ASCII; letter++)
        g_free (atomic_exchange (&glyphs->faces[i].ascii[letter], NULL));
      g_hash_table_remove_all (glyphs->faces[i].letters);
      g_hash_table_remove_all (glyphs->faces[i].phrases);
    }
  for (WkIcon i = 0; i < WK_N_ICONS; i++)
    g_free (atomic_exchange (&glyphs->icons[i], NULL));
}

void
wk_glyphs_free (WkGlyphs *glyphs)
{
  forget (glyphs);
  for (WkFont i = 0; i < WK_N_FONTS; i++)
    {
      g_object_unref (glyphs->faces[i].layout);
      g_hash_table_unref (glyphs->faces[i].letters);
      g_hash_table_unref (glyphs->faces[i].phrases);
    }
  pthread_mutex_destroy (&glyphs->lock);
  g_free (glyphs->family);
  g_free (glyphs);
}

void
wk_glyphs_set_scale (WkGlyphs *glyphs, double scale)
{
  for (WkFont i = 0; i < WK_N_FONTS; i++)
    if (g_hash_table_size (glyphs->faces[i].letters) > MAX_KEPT_LETTERS)
      g_hash_table_remove_all (glyphs->faces[i].letters);
  if (scale == glyphs->scale)
    return;

  forget (glyphs);
  glyphs->scale = scale;
  for (WkFont i = 0; i < WK_N_FONTS; i++)
    {
      g_autoptr (PangoFontDescription) description = pango_font_description_new ();

      pango_font_description_set_family (description, glyphs->family);
      pango_font_description_set_weight (description, styles[i].weight);
      pango_font_description_set_absolute_size (description, styles[i].size * scale * PANGO_SCALE);
      pango_layout_set_font_description (glyphs->faces[i].layout, description);
    }
}

PangoLayout *
wk_glyphs_layout (WkGlyphs *glyphs, WkFont font, const char *text, int *top)
{
  /* Half the height of a capital. Every script's baseline lies that far below the middle. */
  const double drop = 0.35;
  PangoLayout *layout = glyphs->faces[font].layout;
  g_autofree char *printable = wk_one_line (text, MAX_LETTERS_SHAPED);

  pango_layout_set_width (layout, -1);
  pango_layout_set_text (layout, printable, -1);
  *top = (int) lround (drop * styles[font].size * glyphs->scale) -
         PANGO_PIXELS (pango_layout_get_baseline (layout));
  return layout;
}

static cairo_t *
begin_mask (int width, int height)
{
  cairo_surface_t *surface = cairo_image_surface_create (
      CAIRO_FORMAT_A8, MIN (width, MAX_MASK_SIDE), MIN (height, MAX_MASK_SIDE));
  cairo_t *cr = cairo_create (surface);

  cairo_surface_destroy (surface);
  return cr;
}

static WkMask *
end_mask (cairo_t *cr, int advance, int left, int top)
{
  cairo_surface_t *surface = cairo_get_target (cr);
  int width = cairo_image_surface_get_width (surface);
  int height = width > 0 ? cairo_image_surface_get_height (surface) : 0;
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);
  WkMask *mask = g_malloc (sizeof *mask + (gsize) width * (gsize) height);

  *mask = (WkMask){ advance, left, top, width, height };
  cairo_surface_flush (surface);
  for (gsize y = 0; y < (gsize) height; y++)
    memcpy (mask->coverage + y * (gsize) width, cairo_image_surface_get_data (surface) + y * stride,
            (gsize) width);
  cairo_destroy (cr);
  return mask;
}

static WkMask *
shape (WkGlyphs *glyphs, WkFont font, const char *text)
{
  PangoRectangle ink;
  PangoRectangle logical;
  int top;
  PangoLayout *layout = wk_glyphs_layout (glyphs, font, text, &top);

  pango_layout_get_pixel_extents (layout, &ink, &logical);

  cairo_t *cr = begin_mask (ink.width, ink.height);
  cairo_move_to (cr, -ink.x, -ink.y);
  pango_cairo_show_layout (cr, layout);
  return end_mask (cr, logical.width, ink.x, top + ink.y);
}

static gboolean
stands_alone (gunichar letter)
{
  if (letter < FIRST_COMBINING_MARK)
    return TRUE;

  GUnicodeScript script = g_unichar_get_script (letter);
  if (script == G_UNICODE_SCRIPT_COMMON)
    return g_unichar_ispunct (letter);
  return g_unichar_iswide (letter) && !g_unichar_ismark (letter);
}

const WkMask *
wk_glyphs_letter (WkGlyphs *glyphs, WkFont font, gunichar letter)
{
  Face *face = &glyphs->faces[font];
  WkMask *mask = letter < N_ASCII ? face->ascii[letter] : NULL;

  if (mask != NULL)
    return mask;

  pthread_mutex_lock (&glyphs->lock);
  mask = letter < N_ASCII ? face->ascii[letter]
                          : g_hash_table_lookup (face->letters, GUINT_TO_POINTER (letter));
  if (mask == NULL && stands_alone (letter))
    {
      char text[8] = { 0 };

      g_unichar_to_utf8 (letter, text);
      mask = shape (glyphs, font, text);
      if (letter < N_ASCII)
        face->ascii[letter] = mask;
      else
        g_hash_table_insert (face->letters, GUINT_TO_POINTER (letter), mask);
    }
  pthread_mutex_unlock (&glyphs->lock);
  return mask;
}

GBytes *
wk_glyphs_phrase (WkGlyphs *glyphs, WkFont font, const char *text)
{
  GHashTable *phrases = glyphs->faces[font].phrases;
  g_autofree char *printable = wk_one_line (text, MAX_LETTERS_SHAPED);
  GBytes *phrase;

  pthread_mutex_lock (&glyphs->lock);
  phrase = g_hash_table_lookup (phrases, printable);
  if (phrase == NULL)
    {
      WkMask *mask = shape (glyphs, font, printable);

      if (g_hash_table_size (phrases) >= MAX_KEPT_PHRASES)
        g_hash_table_remove_all (phrases);
      phrase = g_bytes_new_take (mask, sizeof *mask + (gsize) mask->width * (gsize) mask->height);
      g_hash_table_insert (phrases, g_steal_pointer (&printable), phrase);
    }
  g_bytes_ref (phrase);
  pthread_mutex_unlock (&glyphs->lock);
  return phrase;
}

const WkMask *
wk_glyphs_icon (WkGlyphs *glyphs, WkIcon icon)
{
  WkMask *mask = glyphs->icons[icon];

  if (mask != NULL)
    return mask;

  pthread_mutex_lock (&glyphs->lock);
  if (glyphs->icons[icon] == NULL)
    {
      int radius = (int) ceil (WK_ICON_RADIUS * glyphs->scale);
      cairo_t *cr = begin_mask (2 * radius, 2 * radius);

      cairo_translate (cr, radius, radius);
      cairo_scale (cr, glyphs->scale, glyphs->scale);
      wk_icon_draw (icon, cr);
      glyphs->icons[icon] = end_mask (cr, 0, -radius, -radius);
    }
  pthread_mutex_unlock (&glyphs->lock);
  return glyphs->icons[icon];
}
