#include "wk-method-map.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-feed.h"
#include "wk-head.h"
#include "wk-matrix-reports.h"
#include "wk-message.h"

/* A line or two of banner may stand above the first method. */
#define FIRST_LINES                                                                                \
  "\\A(?:\\xef\\xbb\\xbf)?(?:\\s*+[^\\d\\s\\x00][^\\n\\x00]*+\\n){0,8}\\s*+"                       \
  "\\d++,-?\\d++,[^\\s\\d,;\\x00][^\\s,;]*+[ \\t]++[^\\s\\d,;(][^\\s,;(]*+(?:[ \\t]++\\(|[ "       \
  "\\t\\r]*+(?:\\n|\\z))"

gboolean
wk_method_map_sniff (const guint8 *head, gsize length)
{
  return wk_head_matches (FIRST_LINES, head, length);
}

static gboolean
apply_line (WkMethods *methods, WkSpan line)
{
  guint64 id;
  gint32 access;
  guint32 place;
  WkSpan class;
  WkSpan name;
  WkSpan signature;

  if (!wk_span_take_unsigned (&line, &id) || !wk_span_skip (&line, ",") ||
      !wk_span_take_int32 (&line, &access) || !wk_span_skip (&line, ",") || wk_span_is_empty (line))
    return FALSE;
  place = wk_methods_find (methods, id);
  if (place == WK_NONE)
    return TRUE;

  /* Kotlin allows spaces in a name. */
  class = wk_span_take_word (&line);
  signature = (WkSpan){ memrchr (line.at, '(', wk_span_length (line)), line.end };
  if (signature.at == NULL)
    signature.at = line.end;
  name = wk_span_trim ((WkSpan){ line.at, signature.at });
  if (!wk_span_is_empty (name))
    wk_methods_name (methods, place, class, name, signature);
  return !wk_span_is_empty (name);
}

static gboolean
read_mapping (WkMethods *methods, const WkImport *import, GError **error)
{
  g_autoptr (WkSource) source =
      wk_source_open (import->mapping, wk_method_map_sniff, import->cancellable, error);
  g_auto (WkFeed) feed = { 0 };
  const guint8 *head;
  gsize length;
  WkFeedLine kind;
  WkSpan line;
  guint64 number = 1;

  if (source == NULL)
    return FALSE;
  head = wk_source_head (source, &length);
  if (length == 0 || !wk_method_map_sniff (head, length))
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                           _("This is not Matrix’s methodMapping.txt, whose lines read "
                             "“id,access,class method signature”."));
      return FALSE;
    }

  wk_feed_init (&feed, source, NULL, 0);
  for (; (kind = wk_feed_line (&feed, &line)) != WK_FEED_END; number += kind != WK_FEED_PIECE)
    {
      line = wk_span_trim (line);
      if (kind != WK_FEED_PIECE && !wk_span_is_empty (line) && !apply_line (methods, line))
        wk_builder_count (import->builder, WK_FAULT_BAD_MAPPING_LINE, 1, number, line.at,
                          wk_span_length (line));
    }
  if (feed.error == NULL)
    wk_message_blame (wk_source_damage (source), &feed.error);
  return wk_feed_check (&feed, error);
}

gboolean
wk_method_map_apply (WkMethods *methods, const WkImport *import, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (import->mapping, NULL);
  g_autofree char *name = g_filename_display_name (path);

  if (!read_mapping (methods, import, error))
    {
      /* Translators: a file's path; the cause follows. */
      g_prefix_error (error, _("Cannot use the mapping %s: "), name);
      return FALSE;
    }
  wk_builder_set_fact (import->builder, WK_MAPPING_FACT,
                       wk_string_pool_add_string (import->strings, name));
  return TRUE;
}
