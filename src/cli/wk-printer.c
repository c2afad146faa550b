#include "wk-printer.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "wk-error.h"
#include "wk-quoting.h"

#define MEASURED_ROWS 1000
#define FLUSH_SIZE ((gsize) 64 * 1024)
/* One long name sticks out rather than push every other row off the screen. */
#define MAX_COLUMN_WIDTH 80
#define COLUMN_GAP 2

typedef struct
{
  guint width;
  gboolean is_number;
  guint source; /* its cell's place in a row that is added */
} Column;

struct WkPrinter
{
  WkFormat format;
  Column *columns;
  guint n_columns;
  WkCell *cells; /* of one row, by column */
  guint64 n_rows;
  GOutputStream *stream;
  GString *out;
  GString *scratch;
  GPtrArray *held; /* text only: the header's cells, then those of rows not yet laid out */
};

gboolean
wk_print (const GString *text, GError **error)
{
  if (fwrite (text->str, 1, text->len, stdout) != text->len || fflush (stdout) != 0)
    return wk_error_set_errno (error, errno, _("Cannot write to standard output"));
  return TRUE;
}

gboolean
wk_print_to (GOutputStream *stream, GString *text, GError **error)
{
  const gboolean written =
      stream != NULL ? g_output_stream_write_all (stream, text->str, text->len, NULL, NULL, error)
                     : wk_print (text, error);

  g_string_truncate (text, 0);
  return written;
}

/* ---- Text ---- */

static void
hold_cell (WkPrinter *printer, Column *column, const WkCell *cell)
{
  GString *text = g_string_truncate (printer->scratch, 0);

  if (cell->type == WK_CELL_TEXT)
    wk_append_for_terminal (text, cell->text);
  else
    wk_cell_append_readable (cell, text);
  g_ptr_array_add (printer->held, g_strndup (text->str, text->len));

  if (printer->n_rows >= MEASURED_ROWS)
    return;
  if (cell->type != WK_CELL_TEXT && cell->type != WK_CELL_NULL)
    column->is_number = TRUE;
  column->width = MAX (column->width, MIN (wk_terminal_width (text->str), MAX_COLUMN_WIDTH));
}

static void
lay_out_held (WkPrinter *printer)
{
  guint blanks = 0; /* owed to the next cell that has text, so that no line ends in them */

  for (guint i = 0; i < printer->held->len; i++)
    {
      const Column *column = &printer->columns[i % printer->n_columns];
      const char *text = printer->held->pdata[i];
      guint width = wk_terminal_width (text);
      guint padding = column->width > width ? column->width - width : 0;

      blanks += column->is_number ? padding : 0;
      for (; blanks > 0 && *text != '\0'; blanks--)
        g_string_append_c (printer->out, ' ');
      g_string_append (printer->out, text);
      blanks += COLUMN_GAP + (column->is_number ? 0 : padding);

      if ((i + 1) % printer->n_columns == 0)
        {
          g_string_append_c (printer->out, '\n');
          blanks = 0;
        }
    }
  g_ptr_array_set_size (printer->held, 0);
}

/* ---- Rows ---- */

static void
append_cells (WkPrinter *printer)
{
  const WkCell *cells = printer->cells;

  if (printer->format == WK_FORMAT_CSV)
    {
      wk_append_csv_row (printer->out, cells, printer->n_columns);
      return;
    }
  for (guint i = 0; i < printer->n_columns; i++)
    if (printer->format == WK_FORMAT_TEXT)
      hold_cell (printer, &printer->columns[i], &cells[i]);
    else
      wk_append_json_cell (g_string_append (printer->out, i > 0 ? ", " : ""), &cells[i]);
}

WkPrinter *
wk_printer_new (WkFormat format, const char *const *names, guint n_columns)
{
  WkPrinter *printer = g_new0 (WkPrinter, 1);

  gboolean json = format == WK_FORMAT_JSON;

  printer->format = format;
  printer->columns = g_new0 (Column, n_columns);
  printer->n_columns = n_columns;
  printer->cells = g_new (WkCell, n_columns);
  printer->out = g_string_new (json ? "{\"columns\": [" : "");
  printer->scratch = g_string_new (NULL);
  printer->held = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < n_columns; i++)
    {
      printer->columns[i].source = i;
      printer->cells[i] = WK_TEXT_CELL (names[i]);
    }
  append_cells (printer);
  g_string_append (printer->out, json ? "], \"rows\": [" : "");
  return printer;
}

WkPrinter *
wk_printer_new_choosing (WkFormat format, const WkPrinterColumn *columns, guint count)
{
  g_autofree const char **names = g_new (const char *, count);
  g_autofree guint *sources = g_new (guint, count);
  WkPrinter *printer;
  guint n_shown = 0;

  for (guint i = 0; i < count; i++)
    {
      names[n_shown] = format == WK_FORMAT_TEXT ? columns[i].title : columns[i].id;
      if (names[n_shown] != NULL)
        sources[n_shown++] = i;
    }
  printer = wk_printer_new (format, names, n_shown);
  for (guint i = 0; i < n_shown; i++)
    printer->columns[i].source = sources[i];
  return printer;
}

void
wk_printer_free (WkPrinter *printer)
{
  g_free (printer->cells);
  g_free (printer->columns);
  g_string_free (printer->out, TRUE);
  g_string_free (printer->scratch, TRUE);
  g_ptr_array_unref (printer->held);
  g_free (printer);
}

void
wk_printer_set_stream (WkPrinter *printer, GOutputStream *stream)
{
  printer->stream = stream;
}

void
wk_printer_align_right (WkPrinter *printer, guint column)
{
  printer->columns[column].is_number = TRUE;
}

gboolean
wk_printer_add_row (WkPrinter *printer, const WkCell *cells, GError **error)
{
  if (printer->format == WK_FORMAT_JSON)
    g_string_append (printer->out, printer->n_rows > 0 ? ",\n[" : "\n[");
  for (guint i = 0; i < printer->n_columns; i++)
    printer->cells[i] = cells[printer->columns[i].source];
  append_cells (printer);
  if (printer->format == WK_FORMAT_JSON)
    g_string_append_c (printer->out, ']');

  if (++printer->n_rows >= MEASURED_ROWS)
    lay_out_held (printer);
  return printer->out->len < FLUSH_SIZE || wk_print_to (printer->stream, printer->out, error);
}

gboolean
wk_printer_finish (WkPrinter *printer, GError **error)
{
  lay_out_held (printer);
  if (printer->format == WK_FORMAT_JSON)
    g_string_append (printer->out, printer->n_rows > 0 ? "\n]}\n" : "]}\n");
  return wk_print_to (printer->stream, printer->out, error);
}
