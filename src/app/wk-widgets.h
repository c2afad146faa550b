/* Small things that many widgets need. */

#pragma once

#include <gtk/gtk.h>

/* For plain text with a name from a trace in it, which then cannot turn the rest around. */
void wk_label_set_names (GtkLabel *label, const char *text);

/* Shows @label with @text, or with NULL hides it. */
void wk_label_show_or_hide (GtkLabel *label, const char *text);

/* For a tooltip that is set often. GTK asks the X server where the pointer is each time, and waits.
 */
void wk_widget_update_tooltip (gpointer widget, const char *text);

void wk_widget_set_css_class (gpointer widget, const char *name, gboolean is_set);

int wk_widget_minimum_width (GtkWidget *widget);

void wk_list_box_clear (GtkListBox *list);

/* Returns a context menu for @model, which is a child of @parent until that unparents it. */
GtkWidget *wk_context_menu_new (GtkWidget *parent, GMenuModel *model);

/* @x and @y are in the menu's parent. */
void wk_context_menu_show (GtkWidget *menu, double x, double y);

/* Adds the style sheet that is the resource @path to the display's. */
void wk_install_style (const char *path);
