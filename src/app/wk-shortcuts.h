/* The list of keys and gestures, made from the table of commands. */

#pragma once

#include <gtk/gtk.h>

void wk_show_shortcuts (GtkWindow *parent);
