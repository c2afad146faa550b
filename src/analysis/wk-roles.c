#include "wk-roles.h"

#include <string.h>

#include "wk-lookup.h"

/* A name has a role if it is one of these, alone or before a space. The first that fits counts. */
static const struct
{
  const char *word;
  WkRole role;
} words[] = {
  { "Choreographer#doFrame - resynced to", WK_ROLE_RESYNCED },
  { "Choreographer#doFrame", WK_ROLE_DO_FRAME },
  { "DrawFrames", WK_ROLE_DRAW_FRAME },
  { "DrawFrame", WK_ROLE_DRAW_FRAME },
  { "syncFrameState", WK_ROLE_SYNC },
  { "queueBuffer", WK_ROLE_QUEUE_BUFFER },
  { "deliverInputEvent", WK_ROLE_INPUT },
  { "bindApplication", WK_ROLE_STARTUP },
  { "activityStart", WK_ROLE_STARTUP },
};

/* Returns the role, and in @rest what follows the word. */
static WkRole
match (const char *name, const char **rest)
{
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    {
      if (name[0] != words[i].word[0] || !g_str_has_prefix (name, words[i].word))
        continue;
      *rest = name + strlen (words[i].word);
      if (**rest == '\0' || **rest == ' ')
        return words[i].role;
    }
  *rest = "";
  return WK_ROLE_OTHER;
}

WkRole
wk_role_of_name (const char *name)
{
  const char *rest;

  return match (name, &rest);
}

gint64
wk_vsync_id_of_name (const char *name)
{
  const char *rest;
  gint64 id;

  match (name, &rest);
  id = g_ascii_strtoll (rest, NULL, 10);
  return id > 0 ? id : -1;
}

/* Unrolled, this compares with constants and has no branch. */
static inline gboolean
begins_a_word (char letter)
{
  gboolean begins = FALSE;

#pragma GCC unroll 16
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    begins |= letter == words[i].word[0];
  return begins;
}

/* Returns whether any has a role. */
static gboolean
read_strings (WkRoles *roles, const WkTrace *trace)
{
  gboolean has_any = FALSE;

  for (WkStringId id = 0; id < trace->n_strings; id++)
    if (begins_a_word (*wk_trace_string (trace, id)))
      {
        roles->of_strings[id] = wk_role_of_name (wk_trace_string (trace, id));
        has_any |= roles->of_strings[id] != WK_ROLE_OTHER;
      }
  return has_any;
}

void
wk_roles_init (WkRoles *roles, const WkTrace *trace, GCancellable *cancellable)
{
  *roles = (WkRoles){ trace->n_strings, g_malloc0 (trace->n_strings),
                      g_new0 (guint16, trace->n_threads) };
  if (!read_strings (roles, trace))
    return;

  /* Tracks are in the order in which their rows lie. */
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    if (trace->tracks[id].type == WK_TRACK_THREAD_SLICES &&
        !g_cancellable_is_cancelled (cancellable))
      {
        const WkRows rows = wk_track_all_rows (trace, id);
        guint found = 0;

        for (WkRow row = rows.first; row < rows.end; row++)
          found |= 1U << wk_roles_get (roles, &trace->data[row]);
        roles->of_threads[trace->tracks[id].owner] |= found;
      }
}

void
wk_roles_clear (WkRoles *roles)
{
  g_clear_pointer (&roles->of_strings, g_free);
  g_clear_pointer (&roles->of_threads, g_free);
}
