/* The colours that the style and the settings ask for. GTK thread only. */

#pragma once

#include <glib-object.h>

#include "wk-coloring.h"

typedef enum
{
  WK_STYLE_SYSTEM,
  WK_STYLE_LIGHT,
  WK_STYLE_DARK,
  WK_N_STYLES
} WkStyle;

/* The words of the setting "style", by WkStyle, and then NULL. */
extern const char *const wk_style_names[WK_N_STYLES + 1];

/* From now on, the application is as light or dark as that setting says. */
void wk_theme_follow_style (void);

const WkPalette *wk_theme_palette (void);
WkColorBy wk_theme_color_by (void);

/* Calls @changed with @object whenever either changes, for as long as @object lives. */
void wk_theme_watch (gpointer object, GCallback changed);
