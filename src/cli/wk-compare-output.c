#include "wk-compare-output.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "wk-cli.h"

#define MOST_ROWS 12
/* So many of the rest follow the confirmed rows, to show what the noise is like. */
#define OTHER_ROWS 4

gboolean
wk_print_comparison_rows (const WkComparison *comparison,
                          guint tables,
                          WkFormat format,
                          GError **error)
{
  WkPrinterColumn columns[WK_N_COMPARE_COLUMNS];
  WkCell cells[WK_N_COMPARE_COLUMNS];
  g_autoptr (WkPrinter) printer = NULL;

  for (guint i = 0; i < WK_N_COMPARE_COLUMNS; i++)
    columns[i] = (WkPrinterColumn){ wk_compare_column (i)->id };
  printer = wk_printer_new_choosing (format, columns, WK_N_COMPARE_COLUMNS);
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    {
      guint count;
      const WkChange *rows = wk_comparison_rows (comparison, table, &count);

      for (guint row = 0; row < count && (tables >> table & 1); row++)
        {
          for (guint i = 0; i < WK_N_COMPARE_COLUMNS; i++)
            cells[i] = wk_change_cell (&rows[row], i);
          if (g_cancellable_set_error_if_cancelled (wk_cli_cancellable (), error) ||
              !wk_printer_add_row (printer, cells, error))
            return FALSE;
        }
    }
  return wk_printer_finish (printer, error);
}

/* ---- Text ---- */

static void
append_line (GString *text, const char *line)
{
  wk_append_for_terminal (text, line);
  g_string_append_c (text, '\n');
}

/* Names come last, where a long one pushes no figure aside. */
static guint
choose_columns (WkCompareTable table, guint *shown, GPtrArray *titles)
{
  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < WK_N_COMPARE_COLUMNS; i++)
      {
        const WkCompareColumn *column = wk_compare_column (i);
        const gboolean is_name = !column->is_number && g_strcmp0 (column->id, "verdict") != 0;
        char *title = is_name == (pass == 1) ? wk_compare_column_title (i, table) : NULL;

        if (title == NULL)
          continue;
        shown[titles->len] = i;
        g_ptr_array_add (titles, title);
      }
  return titles->len;
}

static gboolean
print_rows (WkCompareTable table, const WkChange *rows, guint count, GError **error)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  guint shown[WK_N_COMPARE_COLUMNS];
  const guint n_shown = choose_columns (table, shown, titles);
  g_autoptr (WkPrinter) printer =
      wk_printer_new (WK_FORMAT_TEXT, (const char *const *) titles->pdata, n_shown);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (BUFSIZ);
  g_autoptr (GString) text = g_string_new (NULL);
  WkCell cells[WK_N_COMPARE_COLUMNS];

  for (guint i = 0; i < n_shown; i++)
    if (wk_compare_column (shown[i])->is_number)
      wk_printer_align_right (printer, i);
  for (guint row = 0; row < count; row++)
    {
      g_string_chunk_clear (texts);
      for (guint i = 0; i < n_shown; i++)
        {
          wk_change_append (&rows[row], shown[i], FALSE, g_string_truncate (text, 0));
          cells[i] = WK_TEXT_CELL (g_string_chunk_insert (texts, text->str));
        }
      if (g_cancellable_set_error_if_cancelled (wk_cli_cancellable (), error) ||
          !wk_printer_add_row (printer, cells, error))
        return FALSE;
    }
  return wk_printer_finish (printer, error);
}

static gboolean
print_table (const WkComparison *comparison,
             WkCompareTable table,
             gboolean shows_all,
             GError **error)
{
  const guint n_worse = wk_comparison_count (comparison, table, WK_OUTCOME_WORSE);
  const guint n_better = wk_comparison_count (comparison, table, WK_OUTCOME_BETTER);
  const gboolean is_short = table >= WK_COMPARE_FRAME && table <= WK_COMPARE_STARTUP_CAUSE;
  g_autoptr (GString) text = g_string_new (NULL);
  guint count;
  const WkChange *rows = wk_comparison_rows (comparison, table, &count);
  const guint wanted = is_short ? MOST_ROWS : MIN (n_worse + n_better + OTHER_ROWS, MOST_ROWS);
  const guint n_shown = shows_all ? count : MIN (count, wanted);

  if (count == 0)
    return TRUE;
  g_string_printf (text, "\n%s · %s · ", wk_compare_table_title (table),
                   wk_compare_table_caption (table));
  g_string_append_printf (text, _("%u worse, %u better"), n_worse, n_better);
  if (!wk_print_to (NULL, g_string_append_c (text, '\n'), error) ||
      !print_rows (table, rows, n_shown, error))
    return FALSE;
  if (n_shown == count)
    return TRUE;
  g_string_printf (text,
                   ngettext ("… and %u more row; --all prints it",
                             "… and %u more rows; --all prints them", count - n_shown),
                   count - n_shown);
  return wk_print (g_string_append_c (text, '\n'), error);
}

gboolean
wk_print_comparison_text (const WkComparison *comparison,
                          guint tables,
                          gboolean shows_all,
                          GError **error)
{
  g_autofree char *headline = wk_comparison_headline (comparison, tables);
  g_autoptr (GPtrArray) notes = wk_comparison_notes (comparison);
  g_autoptr (GString) text = g_string_new (NULL);

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      g_autofree char *label = wk_compare_side_label (wk_comparison_request (comparison), side);

      append_line (text, label);
    }
  for (guint i = 0; i < notes->len; i++)
    append_line (text, notes->pdata[i]);
  append_line (g_string_append_c (text, '\n'), headline);
  if (!wk_print (text, error))
    return FALSE;
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    if ((tables >> table & 1) && !print_table (comparison, table, shows_all, error))
      return FALSE;
  return TRUE;
}
