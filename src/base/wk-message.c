#include "wk-message.h"

#include <glib/gi18n.h>

#include "wk-error.h"

#define MOST_LINES 3

/* The message may come from a file, so it is never a format for printf (). */
char *
wk_message_translate (const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", MOST_LINES);
  g_auto (GStrv) pieces = NULL;
  GString *text = g_string_new (NULL);

  if (*message == '\0' || *message == '\n')
    return g_string_free (text, FALSE);
  pieces = g_strsplit (_(lines[0]), "%s", (int) g_strv_length (lines));
  for (guint i = 0; pieces[i] != NULL; i++)
    g_string_append (g_string_append (text, i > 0 ? lines[i] : ""), pieces[i]);
  return g_string_free (text, FALSE);
}

gboolean
wk_message_blame (const char *message, GError **error)
{
  g_autofree char *text = message != NULL ? wk_message_translate (message) : NULL;

  if (text != NULL)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED, text);
  return text != NULL;
}
