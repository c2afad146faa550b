/* The timeline's colours. They lie on libadwaita's own backgrounds. */

#pragma once

#include "wk-origins.h"
#include "wk-runs.h"

typedef guint32 WkColor; /* opaque, as a pixel of a cairo image: 0xffRRGGBB */

#define WK_N_NAME_COLORS 36
#define WK_N_SHADES 3
#define WK_N_STEPS 6

typedef struct
{
  gboolean is_dark;
  gboolean is_color_blind;
  WkColor background;
  WkColor header;
  WkColor group;
  WkColor grid;
  WkColor border;
  WkColor text;
  WkColor dim_text;
  WkColor accent;
  WkColor match;
  WkColor on_match;
  WkColor gap;
  WkColor mark;
  WkColor load;
  WkColor frequency;
  WkColor limit;
  WkColor frame;
  WkColor late;
  WkColor neutral;   /* kernel threads, frames that drew nothing, an idle CPU's frequency */
  WkColor unchanged; /* these three are of stacks in a comparison */
  WkColor shrunk;
  WkColor grown;
  WkColor states[WK_STATE_CLASS_ASLEEP];
  WkColor tones[WK_N_TONES];
  WkColor ramp[WK_N_STEPS]; /* from little to much, and ever further from the background */

  /* All of about one lightness; for colour blindness, a few that differ in that too, repeated. */
  WkColor names[WK_N_NAME_COLORS];
  WkColor origins[WK_N_ORIGINS][WK_N_SHADES];
} WkPalette;

/* With @color_blind, colours that have to be told apart stay so without any one kind of cone. */
const WkPalette *wk_palette_choose (gboolean dark, gboolean color_blind);

static inline const WkPalette *
wk_palette_get (gboolean dark)
{
  return wk_palette_choose (dark, FALSE);
}

/* Names that differ only in their numbers have the same colour. */
WkColor wk_palette_name (const WkPalette *palette, const char *name);

/* The colour of @origin, in a shade that goes by @name, which tells neighbours apart. */
WkColor wk_palette_code (const WkPalette *palette, WkOrigin origin, const char *name);

/* Black or white, whichever is easier to read on @color. */
WkColor wk_color_ink (WkColor color);

/* @amount runs from 0, all @from, to 256, all @to. */
static inline WkColor
wk_color_mix (WkColor from, WkColor to, guint amount)
{
  guint32 red_blue = (from & 0xff00ff) * (256 - amount) + (to & 0xff00ff) * amount;
  guint32 green = (from & 0xff00) * (256 - amount) + (to & 0xff00) * amount;

  return 0xff000000 | ((red_blue >> 8) & 0xff00ff) | ((green >> 8) & 0xff00);
}

#define WK_PERCENT(n) ((guint) ((n) *2.56))
