#include "wk-theme.h"

#include <adwaita.h>

#include "wk-settings.h"

const char *const wk_style_names[WK_N_STYLES + 1] = {
  [WK_STYLE_SYSTEM] = "system",
  [WK_STYLE_LIGHT] = "light",
  [WK_STYLE_DARK] = "dark",
};

static void
apply_style (void)
{
  static const AdwColorScheme schemes[WK_N_STYLES] = {
    [WK_STYLE_SYSTEM] = ADW_COLOR_SCHEME_DEFAULT,
    [WK_STYLE_LIGHT] = ADW_COLOR_SCHEME_FORCE_LIGHT,
    [WK_STYLE_DARK] = ADW_COLOR_SCHEME_FORCE_DARK,
  };
  g_autofree char *name = g_settings_get_string (wk_settings_get (), "style");

  for (WkStyle style = 0; style < WK_N_STYLES; style++)
    if (g_str_equal (name, wk_style_names[style]))
      adw_style_manager_set_color_scheme (adw_style_manager_get_default (), schemes[style]);
}

void
wk_theme_follow_style (void)
{
  g_signal_connect (wk_settings_get (), "changed::style", G_CALLBACK (apply_style), NULL);
  apply_style ();
}

/* Painters ask at every frame, which should not mean a look into the settings' store. */
static struct
{
  gboolean is_read;
  gboolean color_blind;
  WkColorBy color_by;
} theme;

static void
read_settings (void)
{
  g_autofree char *id = g_settings_get_string (wk_settings_get (), "color-by");

  wk_color_by_parse (id, &theme.color_by);
  theme.color_blind = g_settings_get_boolean (wk_settings_get (), "color-blind");
}

static void
start_reading (void)
{
  if (theme.is_read)
    return;
  theme.is_read = TRUE;
  g_signal_connect (wk_settings_get (), "changed", G_CALLBACK (read_settings), NULL);
  read_settings ();
}

const WkPalette *
wk_theme_palette (void)
{
  start_reading ();
  return wk_palette_choose (adw_style_manager_get_dark (adw_style_manager_get_default ()),
                            theme.color_blind);
}

WkColorBy
wk_theme_color_by (void)
{
  start_reading ();
  return theme.color_by;
}

void
wk_theme_watch (gpointer object, GCallback changed)
{
  start_reading ();
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", changed, object,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (wk_settings_get (), "changed::color-by", changed, object,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (wk_settings_get (), "changed::color-blind", changed, object,
                           G_CONNECT_SWAPPED);
}
