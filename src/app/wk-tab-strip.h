/* Holds a row of tabs or other controls. Where they do not fit, it scrolls, shows an arrow at each
 * end, and keeps the active tab in sight. */

#pragma once

#include <gtk/gtk.h>

#define WK_TYPE_TAB_STRIP (wk_tab_strip_get_type ())
G_DECLARE_FINAL_TYPE (WkTabStrip, wk_tab_strip, WK, TAB_STRIP, GtkWidget)
