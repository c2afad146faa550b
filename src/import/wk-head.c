#include "wk-head.h"

gboolean
wk_head_matches (const char *pattern, const guint8 *head, gsize length)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);

  return g_regex_match_full (regex, length > 0 ? (const char *) head : "", (gssize) length, 0, 0,
                             NULL, NULL);
}
