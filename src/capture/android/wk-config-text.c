#include "wk-config-text.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-recording.h"
#include "wk-source.h"

#define LARGEST_CONFIG ((gsize) 1024 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SEPARATORS " \t\r\n:,;"

char *
wk_config_text_load (const char *path, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *bytes = g_malloc0 (LARGEST_CONFIG + 1);
  g_autoptr (WkSource) source = wk_source_open (path, NULL, cancellable, error);
  const gssize size = source != NULL ? wk_source_read (source, bytes, LARGEST_CONFIG, error) : -1;
  GString *text;

  if (size < 0)
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }
  /* A binary config has a field's tag or length among the control characters. */
  if (size == LARGEST_CONFIG || !g_utf8_validate (bytes, size, NULL) ||
      g_regex_match_simple ("[\\x01-\\x08\\x0e-\\x1f]", bytes, 0, 0))
    {
      wk_recording_set_error (error, WK_RECORDING_ERROR_CONFIG,
                              _("Give the config in its text form, saved as UTF-8."),
                                 _("%s is not a text config."), name);
      return NULL;
    }

  text = g_string_new (bytes +
                       (g_str_has_prefix (bytes, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0));
  g_string_replace (text, "\r\n", "\n", 0);
  return g_string_free (text, FALSE);
}

/* Takes a brace, a word or a string off @text. Returns NULL at the end. */
static char *
take_token (const char **text)
{
  const char *at = *text + strspn (*text, SEPARATORS);
  const char *end;

  while (*at == '#')
    {
      at += strcspn (at, "\n");
      at += strspn (at, SEPARATORS);
    }
  if (*at == '\0')
    return NULL;

  end = at + MAX (1, strcspn (at, SEPARATORS "{}#\""));
  if (*at == '"')
    {
      for (end = at + 1; *end != '\0' && *end != '"'; end++)
        end += end[0] == '\\' && end[1] != '\0';
      *text = end + (*end == '"');
    }
  else
    *text = end;
  return g_strndup (at, end - at);
}

GStrv
wk_config_text_values (const char *config, const char *path)
{
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  g_autoptr (GString) place = g_string_new (NULL); /* "data_sources.config." */
  g_autofree char *field = NULL;

  for (;;)
    {
      g_autofree char *token = take_token (&config);

      if (token == NULL)
        return g_strv_builder_end (values);

      if (*token == '{')
        g_string_append_printf (place, "%s.", field != NULL ? field : "");
      else if (*token == '}')
        do
          g_string_truncate (place, MAX (place->len, 1) - 1);
        while (place->len > 0 && place->str[place->len - 1] != '.');
      else if (field == NULL)
        {
          field = g_steal_pointer (&token);
          continue;
        }
      else if (g_str_has_prefix (path, place->str) && g_str_equal (path + place->len, field))
        g_strv_builder_add (values, token + (*token == '"'));
      g_clear_pointer (&field, g_free);
    }
}

char *
wk_config_text_quote (const char *value)
{
  g_autofree char *escaped = g_strescape (value, NULL);

  return g_strconcat ("\"", escaped, "\"", NULL);
}
