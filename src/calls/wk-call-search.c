/* Which functions a text matches, and where in each stack they are. */

#include "wk-calls-private.h"
#include "wk-pattern.h"

typedef enum
{
  UNTRIED,
  MISSES,
  MATCHES,
} Verdict;

static gboolean
try_name (WkCallSearch *search, WkStringId name, WkMatcher *matcher)
{
  if (search->verdicts[name] == UNTRIED)
    {
      const gboolean matches = wk_matcher_finds (matcher, wk_calls_name (search->calls, name));

      search->verdicts[name] = matches ? MATCHES : MISSES;
      search->n_functions += matches;
    }
  return search->verdicts[name] == MATCHES;
}

WkCallSearch *
wk_call_search_new (WkCalls *calls, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkCallSearch) search = g_atomic_rc_box_new0 (WkCallSearch);
  g_autoptr (WkPattern) pattern = wk_pattern_new (text, WK_PATTERN_TEXT, NULL);
  g_autoptr (WkMatcher) matcher = wk_matcher_new (pattern);
  WkPathMatch *matches = wk_bulk_new0 (WkPathMatch, calls->n_paths);

  search->calls = wk_calls_ref (calls);
  search->verdicts = wk_bulk_new0 (guint8, calls->info.trace->n_strings + 1);
  search->matches = matches;
  matches[WK_ROOT_PATH] = (WkPathMatch){ .outermost = WK_NONE };

  for (WkPathId id = WK_ROOT_PATH + 1; id < calls->n_paths; id++)
    {
      const WkPath *path = &calls->paths[id];

      if (wk_calls_cancelled (id - 1, cancellable, error))
        return NULL;
      matches[id] =
          (WkPathMatch){ matches[path->parent].outermost, matches[path->parent].innermost };
      if (!try_name (search, path->name, matcher))
        continue;
      search->total += matches[id].outermost == WK_NONE ? path->total : 0;
      matches[id].outermost = MIN (matches[id].outermost, path->depth);
      matches[id].innermost = path->depth;
      for (WkPathId above = path->parent; !matches[above].is_below;
           above = calls->paths[above].parent)
        matches[above].is_below = TRUE;
    }
  return g_steal_pointer (&search);
}

WkCallSearch *
wk_call_search_ref (WkCallSearch *search)
{
  return g_atomic_rc_box_acquire (search);
}

static void
clear_search (gpointer data)
{
  WkCallSearch *search = data;

  wk_calls_unref (search->calls);
  wk_bulk_free (search->verdicts);
  wk_bulk_free (search->matches);
}

void
wk_call_search_unref (WkCallSearch *search)
{
  g_atomic_rc_box_release_full (search, clear_search);
}

gboolean
wk_call_search_matches (const WkCallSearch *search, WkStringId name)
{
  return name < search->calls->info.trace->n_strings && search->verdicts[name] == MATCHES;
}

gint64
wk_call_search_total (const WkCallSearch *search)
{
  return search->total;
}

guint
wk_call_search_n_functions (const WkCallSearch *search)
{
  return search->n_functions;
}
