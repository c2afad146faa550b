/* The canvas's vector code, against a pixel at a time. */

#include "wk-canvas.h"
#include "wk-glyphs.h"
#include "wk-test.h"

#define WIDTH 61
#define HEIGHT 23
#define ROUNDS 300
#define OPAQUE 0xff000000

typedef void (*DrawFunc) (WkCanvas *canvas, GRand *rand, WkColor expected[HEIGHT][WIDTH]);

static WkRect
random_rect (GRand *rand)
{
  return (WkRect){ g_rand_int_range (rand, 0, WIDTH / 2), g_rand_int_range (rand, 0, HEIGHT / 2),
                   g_rand_int_range (rand, WIDTH / 3, WIDTH + 1),
                   g_rand_int_range (rand, HEIGHT / 3, HEIGHT + 1) };
}

static void
check (DrawFunc draw)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  WkGlyphs *glyphs = wk_glyphs_new (NULL);
  WkCanvas canvas = wk_canvas_for_image (surface, glyphs, 1);
  WkColor expected[HEIGHT][WIDTH];

  for (guint round = 0; round < ROUNDS; round++)
    {
      for (gsize y = 0; y < HEIGHT; y++)
        for (gsize x = 0; x < WIDTH; x++)
          canvas.pixels[y * canvas.stride + x] = expected[y][x] = g_rand_int (rand) | OPAQUE;
      wk_canvas_clip (&canvas, random_rect (rand));
      draw (&canvas, rand, expected);
      for (gsize y = 0; y < HEIGHT; y++)
        assert_memory_equal (canvas.pixels + y * canvas.stride, expected[y], sizeof expected[y]);
    }
  wk_glyphs_free (glyphs);
  cairo_surface_destroy (surface);
}

static void
draw_bars (WkCanvas *canvas, GRand *rand, WkColor expected[HEIGHT][WIDTH])
{
  const int left = g_rand_int_range (rand, -3, 9);
  const int sameness = g_rand_int_range (rand, 1, 12);
  WkBar bars[WIDTH];

  for (int i = 0; i < WIDTH; i++)
    {
      WkRect shown;

      bars[i] = (WkBar){ g_rand_int_range (rand, -3, HEIGHT),
                         g_rand_int_range (rand, 0, HEIGHT + 3), g_rand_int (rand) | OPAQUE };
      if (i > 0 && g_rand_int_range (rand, 0, sameness) > 0)
        bars[i] = bars[i - 1];
      shown = wk_rect_intersect ((WkRect){ left + i, bars[i].top, left + i + 1, bars[i].bottom },
                                 canvas->clip);
      for (int y = shown.top; y < shown.bottom && shown.left < shown.right; y++)
        expected[y][shown.left] = bars[i].color;
    }
  wk_canvas_bars (canvas, left, bars, WIDTH);
}

static void
bars_cover_their_own_pixels_within_the_clip (void **state)
{
  check (draw_bars);
}

static void
draw_tint (WkCanvas *canvas, GRand *rand, WkColor expected[HEIGHT][WIDTH])
{
  const WkRect rect = random_rect (rand);
  const WkRect shown = wk_rect_intersect (rect, canvas->clip);
  const WkColor color = g_rand_int (rand) | OPAQUE;
  const guint amount = g_rand_int_range (rand, 0, 257);

  for (int y = shown.top; y < shown.bottom; y++)
    for (int x = shown.left; x < shown.right; x++)
      expected[y][x] = wk_color_mix (expected[y][x], color, amount);
  wk_canvas_tint (canvas, rect, color, amount);
}

static void
a_label_is_not_cut_just_after_a_dot (void **state)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  WkGlyphs *glyphs = wk_glyphs_new (NULL);
  WkCanvas canvas = wk_canvas_for_image (surface, glyphs, 1);
  WkRect box = { 0, 0, 1000, HEIGHT };
  const int without_dot =
      wk_canvas_text (&canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, OPAQUE, "org…");

  box.right = wk_canvas_text (&canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, OPAQUE, "org.…");
  assert_int_equal (
      wk_canvas_text (&canvas, box, WK_ALIGN_LEFT, WK_FONT_LABEL, OPAQUE, "org.example"),
      without_dot);
  wk_glyphs_free (glyphs);
  cairo_surface_destroy (surface);
}

static void
a_tint_mixes_each_pixel (void **state)
{
  check (draw_tint);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (bars_cover_their_own_pixels_within_the_clip),
    cmocka_unit_test (a_label_is_not_cut_just_after_a_dot),
    cmocka_unit_test (a_tint_mixes_each_pixel),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
