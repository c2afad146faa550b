#include "wk-palette.h"

#include <math.h>
#include <string.h>

#define RGB(hex) (0xff000000 | (hex))

/* Enough of a name to tell it from the rest, however long it is. */
#define HASHED_BYTES 96

static WkPalette light_palette = {
  .background = RGB (0xffffff),
  .header = RGB (0xfafafa),
  .group = RGB (0xf0f0f2),
  .grid = RGB (0xeeeef0),
  .border = RGB (0xdcdcde),
  .text = RGB (0x202024),
  .dim_text = RGB (0x6c6c72),
  .accent = RGB (0x1c71d8),
  .match = RGB (0xf6c61e),
  .on_match = RGB (0x202024),
  .gap = RGB (0xe6e1d8),
  .mark = RGB (0x9141ac),
  .load = RGB (0x7d9cc4),
  .frequency = RGB (0x5a9bb5),
  .limit = RGB (0xc64600),
  .frame = RGB (0x7ccf98),
  .late = RGB (0xd91e28),
  .neutral = RGB (0xb4b6bd),
  .unchanged = RGB (0xe8e7e5),
  .shrunk = RGB (0x62a0ea),
  .grown = RGB (0xf66151),
  .states = { RGB (0x3fae68), RGB (0x5c9ded), RGB (0xffa348), RGB (0xc65200) },
  .tones = { 0, RGB (0xc9cbd1), RGB (0x7ccf98), RGB (0xcfe8a9), RGB (0x7fb2f0), RGB (0xf5b83d),
             RGB (0xd91e28) },
  .ramp = { RGB (0xfbdfc0), RGB (0xf99f7a), RGB (0xe8607c), RGB (0xb0348c), RGB (0x6a2488),
            RGB (0x28144c) },
};

static WkPalette dark_palette = {
  .is_dark = TRUE,
  .background = RGB (0x1e1e1e),
  .header = RGB (0x242424),
  .group = RGB (0x303032),
  .grid = RGB (0x2b2b2c),
  .border = RGB (0x404042),
  .text = RGB (0xf6f6f8),
  .dim_text = RGB (0xa2a2a8),
  .accent = RGB (0x78aeed),
  .match = RGB (0xf6d32d),
  .on_match = RGB (0x202024),
  .gap = RGB (0x3a362e),
  .mark = RGB (0xdc8add),
  .load = RGB (0x5d7fab),
  .frequency = RGB (0x62a8c4),
  .limit = RGB (0xffa348),
  .frame = RGB (0x2c7d50),
  .late = RGB (0xf6554d),
  .neutral = RGB (0x60636b),
  .unchanged = RGB (0x3f3f42),
  .shrunk = RGB (0x1a5fb4),
  .grown = RGB (0xc01c28),
  .states = { RGB (0x46b871), RGB (0x62a0ea), RGB (0xffad5c), RGB (0xc2560c) },
  .tones = { 0, RGB (0x60636b), RGB (0x2c7d50), RGB (0x6b7f3a), RGB (0x3f74b8), RGB (0xe5a50a),
             RGB (0xf6554d) },
  .ramp = { RGB (0x48287b), RGB (0x8b359c), RGB (0xca57a1), RGB (0xf37d61), RGB (0xfcb880),
            RGB (0xfcf0c8) },
};

#define N_SAFE_NAMES 8

/* What is different for colour blindness: light, then dark. Hue alone cannot keep these apart. */
static const struct
{
  WkColor grown;
  WkColor states[WK_STATE_CLASS_ASLEEP];
  WkColor tones[WK_N_TONES];
  WkColor names[N_SAFE_NAMES];
  WkColor origins[WK_N_ORIGINS];
} safe_colors[2] = {
  {
      .grown = RGB (0xf66151),
      .states = { RGB (0x009e73), RGB (0x8cc4f5), RGB (0xf0b030), RGB (0xa73a02) },
      .tones = { 0, RGB (0xccb5db), RGB (0x54b790), RGB (0xcde8ae), RGB (0x417edd), RGB (0xe8a000),
                 RGB (0xb01020) },
      .names = { RGB (0xe8a84a), RGB (0x79c3f9), RGB (0x4cab85), RGB (0xefe58a), RGB (0x4b7dcd),
                 RGB (0xcf703c), RGB (0xc18ac7), RGB (0x996798) },
      .origins = { [WK_ORIGIN_UNKNOWN] = RGB (0xc4c4c4),
                   [WK_ORIGIN_SYSTEM] = RGB (0xefa152),
                   [WK_ORIGIN_APP] = RGB (0x4a9c8e),
                   [WK_ORIGIN_LIBRARY] = RGB (0x86b0fe) },
  },
  {
      .grown = RGB (0xd23c1e),
      .states = { RGB (0x0da381), RGB (0x9ccaf7), RGB (0xf5b840), RGB (0xb0490a) },
      .tones = { 0, RGB (0x616068), RGB (0x2b9e86), RGB (0x9ec08d), RGB (0x5563d4), RGB (0xf5d040),
                 RGB (0xf6544b) },
      .names = { RGB (0xb06604), RGB (0x559cd4), RGB (0x338a5e), RGB (0xb8ae68), RGB (0x2c4e9f),
                 RGB (0x8c4018), RGB (0xa9759b), RGB (0x5c3b6f) },
      .origins = { [WK_ORIGIN_UNKNOWN] = RGB (0x9c9c9c),
                   [WK_ORIGIN_SYSTEM] = RGB (0xe1903d),
                   [WK_ORIGIN_APP] = RGB (0x39845f),
                   [WK_ORIGIN_LIBRARY] = RGB (0x88b8f8) },
  },
};

static WkPalette safe_palettes[2];

static guint32
encode_srgb (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return (guint32) lround (
      255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055));
}

/* In the Oklab colour space, equal lightness looks equal whatever the hue. */
static WkColor
from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue);
  double b = chroma * sin (hue);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return RGB (encode_srgb (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
              encode_srgb (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
              encode_srgb (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s));
}

/* Neighbouring hues take turns at two lightnesses, which tells them further apart. */
static void
fill_names (WkPalette *palette, const double lightness[2], double chroma)
{
  for (guint i = 0; i < WK_N_NAME_COLORS; i++)
    palette->names[i] = from_oklch (lightness[i % 2], chroma, 2 * G_PI * i / WK_N_NAME_COLORS);
}

static void
fill_origins (WkPalette *palette, double lightness, double chroma)
{
  static const double degrees[WK_N_ORIGINS] = {
    [WK_ORIGIN_SYSTEM] = 57, [WK_ORIGIN_APP] = 148, [WK_ORIGIN_LIBRARY] = 250
  };
  const double step = 0.024;

  for (WkOrigin origin = 0; origin < WK_N_ORIGINS; origin++)
    for (guint i = 0; i < WK_N_SHADES; i++)
      palette->origins[origin][i] =
          from_oklch (lightness + step * i, origin == WK_ORIGIN_UNKNOWN ? 0 : chroma,
                      degrees[origin] * G_PI / 180);
}

static void
fill_safe_palette (const WkPalette *usual)
{
  const gboolean dark = usual->is_dark;
  WkPalette *palette = &safe_palettes[dark];

  *palette = *usual;
  palette->is_color_blind = TRUE;
  memcpy (palette->states, safe_colors[dark].states, sizeof palette->states);
  memcpy (palette->tones, safe_colors[dark].tones, sizeof palette->tones);
  palette->grown = safe_colors[dark].grown;
  palette->frame = palette->states[WK_STATE_CLASS_RUNNING];
  palette->late = palette->tones[WK_TONE_BAD];
  for (guint i = 0; i < WK_N_NAME_COLORS; i++)
    palette->names[i] = safe_colors[dark].names[i % N_SAFE_NAMES];
  for (WkOrigin origin = 0; origin < WK_N_ORIGINS; origin++)
    for (guint i = 0; i < WK_N_SHADES; i++)
      palette->origins[origin][i] =
          wk_color_mix (safe_colors[dark].origins[origin], RGB (0xffffff), i * WK_PERCENT (4));
}

const WkPalette *
wk_palette_choose (gboolean dark, gboolean color_blind)
{
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      fill_names (&light_palette, (const double[]){ 0.74, 0.81 }, 0.105);
      fill_names (&dark_palette, (const double[]){ 0.47, 0.525 }, 0.095);
      fill_origins (&light_palette, 0.785, 0.11);
      /* Any darker, and orange is brown. */
      fill_origins (&dark_palette, 0.67, 0.115);
      fill_safe_palette (&light_palette);
      fill_safe_palette (&dark_palette);
      g_once_init_leave (&ready, 1);
    }
  if (color_blind)
    return &safe_palettes[dark != FALSE];
  return dark ? &dark_palette : &light_palette;
}

static guint32
hash_name (const char *name)
{
  const guint32 fnv_prime = 16777619;
  guint32 hash = 2166136261;
  guint hashed = 0;

  for (const char *p = name; *p != '\0' && hashed < HASHED_BYTES; p++)
    {
      if (p[0] == '0' && p[1] == 'x')
        for (p++; g_ascii_isxdigit (p[1]);)
          p++;
      else if (!g_ascii_isdigit (*p) && *p != ' ' && *p != '-')
        {
          hash = (hash ^ (guchar) *p) * fnv_prime;
          hashed++;
        }
    }
  return hash ^ (hash >> 15);
}

WkColor
wk_palette_name (const WkPalette *palette, const char *name)
{
  return palette->names[hash_name (name) % WK_N_NAME_COLORS];
}

WkColor
wk_palette_code (const WkPalette *palette, WkOrigin origin, const char *name)
{
  return palette->origins[origin][hash_name (name) % WK_N_SHADES];
}

WkColor
wk_color_ink (WkColor color)
{
  /* Squares stand in for sRGB's curve; the weights are those of luminance, in hundredths. */
  const guint32 middle = 100 * 255 * 255 / 4;
  guint32 red = (color >> 16) & 0xff;
  guint32 green = (color >> 8) & 0xff;
  guint32 blue = color & 0xff;

  return 21 * red * red + 72 * green * green + 7 * blue * blue > middle ? RGB (0x18181c)
                                                                        : RGB (0xffffff);
}
