#include "wk-cli-text.h"

#include "wk-text.h"

/* XML cannot hold the last two. */
static gboolean
is_unfit (gunichar c)
{
  return wk_unichar_steers (c) || c == 0xfffe || c == 0xffff;
}

void
wk_append_for_terminal (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '\n' || c == '\t')
        g_string_append (out, c == '\n' ? "\\n" : "\\t");
      else if (g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\x%02x", c);
      else if (is_unfit (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
}

char *
wk_spell_out (const char *text)
{
  GString *spelt = g_string_new (NULL);

  wk_append_for_terminal (spelt, text);
  return g_string_free (spelt, FALSE);
}

guint
wk_terminal_width (const char *text)
{
  guint width = 0;

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c < 0x80)
        width++;
      else if (!g_unichar_iszerowidth (c))
        width += g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}

static void
append_escaped (GString *out, const char *text)
{
  g_autofree char *spelt = wk_spell_out (text);
  g_autofree char *escaped = g_markup_escape_text (spelt, -1);

  g_string_append (out, escaped);
}

void
wk_append_markup (GString *out, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  for (const char *at = format; *at != '\0'; at++)
    if (*at != '%')
      g_string_append_c (out, *at);
    else if (*++at == '%')
      g_string_append_c (out, '%');
    else if (*at == 's')
      append_escaped (out, va_arg (arguments, const char *));
    else if (*at == 'd')
      g_string_append_printf (out, "%d", va_arg (arguments, int));
    else
      {
        g_assert (*at == 'u');
        g_string_append_printf (out, "%u", va_arg (arguments, guint));
      }
  va_end (arguments);
}
