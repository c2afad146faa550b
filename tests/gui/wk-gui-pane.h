/* For the tests of panes that hold a table. */

#pragma once

#include "wk-gui.h"
#include "wk-table.h"

/* Raises the pane @name, which is a @type. The calls below look inside it. */
void wk_gui_show_pane (const char *name, GType type);

/* Has them look inside the widget of @type instead, in whatever window. */
void wk_gui_look_in (GType type);

/* These return what is mapped, or NULL. A cell is found by its whole text, and may also be a row
 * of a filter's list. */
GtkWidget *wk_gui_pane_widget (GType type);
GtkWidget *wk_gui_cell (const char *text);
WkTable *wk_gui_table (void);

/* These wait until the thing is there and at rest, and click it. */
void wk_gui_click_cell (const char *text);
void wk_gui_click_label (const char *text);

/* Replaces the text of the pane's widget of @type, as a user would. */
void wk_gui_fill (GType type, const char *text);

/* Opens the filter whose button says @chooser, clicks @choice, and closes it. */
void wk_gui_tick (const char *chooser, const char *choice);

/* Returns the text on the clipboard. */
char *wk_gui_paste (void);

/* Copies all rows of the table. Returns their lines, after that of the titles. */
GStrv wk_gui_copy_table (void);
