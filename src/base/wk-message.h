/* A sentence that is kept in English and translated when it is shown, since an index outlasts the
 * language that it was built in. It is a string: one that is marked with N_ (), and then a line for
 * each "%s" in that. */

#pragma once

#include <glib.h>

/* For an @id with no "%s", that itself is the message. @second may be NULL. */
static inline char *
wk_message_new (const char *id, const char *first, const char *second)
{
  return g_strjoin ("\n", id, first, second, NULL);
}

/* Returns a new string. */
char *wk_message_translate (const char *message);

/* Sets @error to WK_ERROR_DAMAGED, unless @message is NULL. Returns whether it did. */
gboolean wk_message_blame (const char *message, GError **error);
