#include "wk-cell.h"
#include "wk-three-way.h"

#include <glib/gi18n.h>

static void
append_real (double value, GString *out)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, formats[i], value), NULL) == value)
      break;
  g_string_append (out, text);
}

static void
append_integer (gint64 value, GString *out)
{
  char text[sizeof "-9223372036854775808"];

  g_string_append_len (out, text, g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, value));
}

void
wk_cell_append_plain (const WkCell *cell, GString *out)
{
  if (cell->type == WK_CELL_INTEGER || cell->type == WK_CELL_DURATION)
    append_integer (cell->integer, out);
  else if (cell->type == WK_CELL_REAL || cell->type == WK_CELL_SHARE)
    append_real (cell->real, out);
  else if (cell->type == WK_CELL_TEXT)
    g_string_append (out, cell->text);
}

void
wk_cell_append_readable (const WkCell *cell, GString *out)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (cell->type == WK_CELL_DURATION && cell->integer < 0)
    g_string_append (out, _("Did not finish"));
  else if (cell->type == WK_CELL_DURATION)
    g_string_append_printf (out, "%" G_GINT64_FORMAT ".%0*d", cell->integer / WK_MSEC,
                            cell->coarse ? 3 : 6,
                            (int) (cell->integer % WK_MSEC / (cell->coarse ? WK_USEC : 1)));
  else if (cell->type == WK_CELL_SHARE)
    g_string_append_printf (out, "%s%%",
                            g_ascii_formatd (text, sizeof text, "%.2f", 100 * cell->real));
  else
    wk_cell_append_plain (cell, out);
}

static int
rank (const WkCell *cell)
{
  if (cell->type == WK_CELL_NULL)
    return 0;
  return cell->type == WK_CELL_TEXT ? 2 : 1;
}

static gboolean
is_real (const WkCell *cell)
{
  return cell->type == WK_CELL_REAL || cell->type == WK_CELL_SHARE;
}

static long double
number (const WkCell *cell)
{
  return is_real (cell) ? cell->real : (long double) cell->integer;
}

int
wk_cell_compare (const WkCell *a, const WkCell *b)
{
  if (rank (a) != rank (b) || a->type == WK_CELL_NULL)
    return rank (a) - rank (b);
  if (a->type == WK_CELL_TEXT)
    return g_ascii_strcasecmp (a->text, b->text);
  if (!is_real (a) && !is_real (b))
    return WK_THREE_WAY (a->integer, b->integer);
  return WK_THREE_WAY (number (a), number (b));
}

gboolean
wk_text_is_formula (const char *text)
{
  text += strspn (text, " \t\r\n");
  return *text != '\0' && strchr ("=+-@", *text) != NULL;
}
