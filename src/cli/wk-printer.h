/* Prints a table on standard output as its rows come, in memory that does not grow with them. */

#pragma once

#include <gio/gio.h>

#include "wk-cell.h"
#include "wk-cli-text.h"

typedef enum
{
  WK_FORMAT_TEXT, /* aligned to the widths of the first thousand rows */
  WK_FORMAT_JSON, /* {"columns": […], "rows": [[…], …]} */
  WK_FORMAT_CSV,
} WkFormat;

typedef struct WkPrinter WkPrinter;

/* Nothing is printed before the first row, so a command may still fail with no output. */
WkPrinter *wk_printer_new (WkFormat format, const char *const *names, guint n_columns);
void wk_printer_free (WkPrinter *printer);

typedef struct
{
  const char *id;    /* the key of JSON and CSV; NULL if the column is only for people */
  const char *title; /* for text; NULL if it is only for programs */
} WkPrinterColumn;

/* For a table of which each format has its own columns. A row has a cell for each of @columns. */
WkPrinter *wk_printer_new_choosing (WkFormat format, const WkPrinterColumn *columns, guint count);

/* Sends the table to @stream, which must outlive @printer. NULL is standard output. */
void wk_printer_set_stream (WkPrinter *printer, GOutputStream *stream);

/* In text, lines up @column as one of numbers, though its cells are text. */
void wk_printer_align_right (WkPrinter *printer, guint column);

/* @cells has one for each column, and need not outlive the call. Both fail if a write does. */
gboolean wk_printer_add_row (WkPrinter *printer, const WkCell *cells, GError **error);
gboolean wk_printer_finish (WkPrinter *printer, GError **error);

/* Writes to standard output, and flushes. */
gboolean wk_print (const GString *text, GError **error);

/* The same, but to @stream unless that is NULL. It empties @text. */
gboolean wk_print_to (GOutputStream *stream, GString *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPrinter, wk_printer_free)
