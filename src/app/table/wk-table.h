/* The table of the panes. It holds no data: rows are numbers, and their text is asked for while
 * they are on screen. So a table of a billion rows costs as much as one of ten. It scrolls by
 * itself, so it needs no GtkScrolledWindow. GTK thread only.
 *
 * Signals:
 *   row-activated (guint row)    a double click, or Enter
 *   cursor-changed (guint row)   the user clicked a row, or moved to it with the keyboard
 *   row-toggled (guint row)      the user wants a row of a tree expanded or collapsed
 *   sort-changed                 the user clicked a sortable column's title. The owner sorts, on a
 *                                worker, and then calls wk_table_reset ()
 *   message (const char *text)   the outcome of a copy, for a toast */

#pragma once

#include <adwaita.h>

#define WK_TYPE_TABLE (wk_table_get_type ())
G_DECLARE_FINAL_TYPE (WkTable, wk_table, WK, TABLE, AdwBin)

/* No row or column. */
#define WK_TABLE_NONE G_MAXUINT

typedef enum
{
  WK_COLUMN_NUMBER = 1 << 0, /* right-aligned, in tabular figures; sorts descending first */
  WK_COLUMN_EXPAND = 1 << 1, /* takes the spare width */
  WK_COLUMN_SORTABLE = 1 << 2,
  WK_COLUMN_MONOSPACE = 1 << 3,
  WK_COLUMN_TREE = 1 << 4, /* indented, with expanders; see wk_table_set_branch_func () */
  WK_COLUMN_NAME = 1 << 5, /* cut in the middle, since names often differ only at their end */
} WkColumnFlags;

typedef struct
{
  const char *title; /* plain text, translated */
  WkColumnFlags flags;
  guint width; /* in digits; 0 to fit the text of the rows that have been on screen */
} WkTableColumn;

typedef enum
{
  WK_TABLE_SHOW,
  WK_TABLE_COPY, /* for a spreadsheet: give every digit */
} WkTablePurpose;

/* Appends a cell's plain text, in valid UTF-8, to @text. It must not wait: if the row is not at
 * hand, it starts to fetch it, returns FALSE, and calls wk_table_refresh () once it is. A copy asks
 * for rows in ascending order, and carries on after that call. */
typedef gboolean (*WkTableCellFunc) (
    guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data);

GtkWidget *wk_table_new (void);

/* @user_data must outlive the table's rows. */
void wk_table_set_cell_func (WkTable *self, WkTableCellFunc func, gpointer user_data);

/* Returns a static CSS class for the cells of @row, or NULL. It gets the cell function's data. */
typedef const char *(*WkTableStyleFunc) (guint row, gpointer user_data);

void wk_table_set_style_func (WkTable *self, WkTableStyleFunc func);

/* A row's place in a tree, whose shown rows the owner lists in preorder. */
typedef struct
{
  guint depth;
  gboolean has_children;
  gboolean expanded;
  guint32 color; /* of its swatch, as 0xffRRGGBB; 0 for none */
} WkTableBranch;

/* It gets the cell function's data. */
typedef WkTableBranch (*WkTableBranchFunc) (guint row, gpointer user_data);

void wk_table_set_branch_func (WkTable *self, WkTableBranchFunc func);

/* Puts @menu at the top of the context menu. Only before that is first shown. */
void wk_table_set_extra_menu (WkTable *self, GMenuModel *menu);

/* Copies @columns, and leaves the table empty and unsorted. */
void wk_table_set_columns (WkTable *self, const WkTableColumn *columns, guint n_columns);

/* The rows are now other ones: goes to the top, drops the selection and gives up a copy. */
void wk_table_reset (WkTable *self, guint n_rows);

/* Rows have arrived at the end, or left it. The place and the selection stay. */
void wk_table_set_n_rows (WkTable *self, guint n_rows);
guint wk_table_get_n_rows (WkTable *self);

/* Asks again for the text of the rows on screen. */
void wk_table_refresh (WkTable *self);

/* Setting the sort only moves the arrow. @column may be WK_TABLE_NONE. */
void wk_table_set_sort (WkTable *self, guint column, gboolean descending);
guint wk_table_get_sort (WkTable *self, gboolean *descending);

/* Centres @row unless it is on screen. Neither emits a signal or takes the focus. */
void wk_table_scroll_to_row (WkTable *self, guint row);
/* The same, and selects it alone; WK_TABLE_NONE selects nothing. */
void wk_table_select_row (WkTable *self, guint row);

/* The row that was selected last, or WK_TABLE_NONE. */
guint wk_table_get_cursor (WkTable *self);

/* The first row on screen. */
guint wk_table_get_top_row (WkTable *self);
void wk_table_set_top_row (WkTable *self, guint row);
