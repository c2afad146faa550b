/* Small things that many widgets need, and GTK 4.8 lacks. */

#pragma once

#include <gtk/gtk.h>

/* For plain text with a name from a trace in it, which then cannot turn the rest around. */
void wk_label_set_names (GtkLabel *label, const char *text);
