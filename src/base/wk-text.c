#include "wk-text.h"

/* It has as many bytes as each character that steers. */
#define REPLACEMENT 0xfffd

char *
wk_text_unsteer (char *text)
{
  for (char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    if (wk_unichar_steers (g_utf8_get_char (at)))
      g_unichar_to_utf8 (REPLACEMENT, at);
  return text;
}

void
wk_append_one_line (GString *out, const char *text, guint most)
{
  for (guint count = 0; *text != '\0' && count < most; count++, text = g_utf8_next_char (text))
    {
      const gunichar c = g_utf8_get_char (text);

      if (g_unichar_iscntrl (c))
        g_string_append_c (out, ' ');
      else
        g_string_append_unichar (out, wk_unichar_steers (c) ? REPLACEMENT : c);
    }
  if (*text != '\0')
    g_string_append (out, "…");
}

char *
wk_one_line (const char *text, guint most)
{
  GString *line = g_string_new (NULL);

  wk_append_one_line (line, text, most);
  return g_string_free (line, FALSE);
}

void
wk_append_json_document (GString *out, const char *json)
{
  g_autofree char *valid = g_utf8_make_valid (json, -1);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);

      if (c != '\n' && g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '\n');
}
