#include "wk-quoting.h"

#include <math.h>

#include "wk-text.h"

static const char *
skip_digits (const char *text)
{
  while (g_ascii_isdigit (*text))
    text++;
  return text;
}

gboolean
wk_text_is_number (const char *text)
{
  const char *digits = text + (*text == '-' || *text == '+');
  const char *end = skip_digits (digits);

  if (end == digits)
    return FALSE;
  if (*end == '.')
    end = skip_digits (end + 1);
  if (*end == 'e' && (end[1] == '-' || end[1] == '+') && g_ascii_isdigit (end[2]))
    end = skip_digits (end + 2);
  return end[*end == '%'] == '\0';
}

/* Appends @text, with @escape for each control character and each of @special. */
static void
append_escaped (GString *out,
                const char *text,
                const char *special,
                void (*escape) (GString *out, gunichar c))
{
  g_autofree char *mended = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);
  const char *plain = mended != NULL ? mended : text;
  const char *at = plain;

  for (; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = (guchar) *at < 0x80 ? (gunichar) *at : g_utf8_get_char (at);

      if (c >= 0xa0 ? !wk_unichar_steers (c)
                    : g_ascii_isalnum (c) || (c >= ' ' && c < 0x7f && !strchr (special, *at)))
        continue;
      g_string_append_len (out, plain, at - plain);
      escape (out, c);
      plain = g_utf8_next_char (at);
    }
  g_string_append_len (out, plain, at - plain);
}

static void
spell_out (GString *out, gunichar c)
{
  g_string_append_printf (out, c <= 0xff ? "\\x%02x" : "\\u%04x", c);
}

/* ---- CSV ---- */

/* CSV is read in terminals too. */
static void
escape_csv (GString *out, gunichar c)
{
  if (c == '"')
    g_string_append (out, "\"\"");
  else if (c == '\n' || c == '\t')
    g_string_append_c (out, (char) c);
  else
    spell_out (out, c);
}

static void
append_csv_text (GString *out, const char *text)
{
  const gboolean is_quoted = *text == '\0' || strpbrk (text, ",;\"\n\t") != NULL;

  g_string_append (out, is_quoted ? "\"" : "");
  g_string_append (out, wk_text_is_formula (text) ? "'" : "");
  append_escaped (out, text, "\"", escape_csv);
  g_string_append (out, is_quoted ? "\"" : "");
}

void
wk_append_csv_row (GString *out, const WkCell *cells, guint n_cells)
{
  for (guint i = 0; i < n_cells; i++)
    {
      if (cells[i].type == WK_CELL_TEXT)
        append_csv_text (out, cells[i].text);
      else
        wk_cell_append_plain (&cells[i], out);
      g_string_append_c (out, i + 1 < n_cells ? ',' : '\n');
    }
}

void
wk_append_csv_texts (GString *out, const char *const *texts, guint n_texts)
{
  for (guint i = 0; i < n_texts; i++)
    {
      if (*texts[i] == '\0' || wk_text_is_number (texts[i]))
        g_string_append (out, texts[i]);
      else
        append_csv_text (out, texts[i]);
      g_string_append_c (out, i + 1 < n_texts ? ',' : '\n');
    }
}

/* ---- Markdown ---- */

static void
escape_markdown (GString *out, gunichar c)
{
  if (c == '\n')
    g_string_append (out, "<br>");
  else if (g_unichar_iscntrl (c) || wk_unichar_steers (c))
    spell_out (g_string_append_c (out, '\\'), c);
  else
    g_string_append_c (g_string_append_c (out, '\\'), (char) c);
}

void
wk_append_markdown_row (GString *out, const char *const *texts, guint n_texts)
{
  for (guint i = 0; i < n_texts; i++)
    {
      const char *text = texts[i];

      /* A tree's indentation would be lost. */
      for (g_string_append (out, "| "); *text == ' '; text++)
        g_string_append (out, "&nbsp;");
      append_escaped (out, text, "\\`*_[]<>|&~$", escape_markdown);
      g_string_append_c (out, ' ');
    }
  g_string_append (out, "|\n");
}

/* ---- JSON ---- */

static void
escape_json (GString *out, gunichar c)
{
  if (c == '"' || c == '\\')
    g_string_append_c (g_string_append_c (out, '\\'), (char) c);
  else
    g_string_append_printf (out, "\\u%04x", c);
}

void
wk_append_json_text (GString *out, const char *text)
{
  append_escaped (out, text, "\"\\", escape_json);
}

/* json-glib builds a whole tree before it writes, which millions of rows would not fit. */
void
wk_append_json_cell (GString *out, const WkCell *cell)
{
  const gboolean is_real = cell->type == WK_CELL_REAL || cell->type == WK_CELL_SHARE;

  if (cell->type == WK_CELL_NULL || (is_real && !isfinite (cell->real)))
    g_string_append (out, "null");
  else if (cell->type != WK_CELL_TEXT)
    wk_cell_append_plain (cell, out);
  else
    {
      wk_append_json_text (g_string_append_c (out, '"'), cell->text);
      g_string_append_c (out, '"');
    }
}
