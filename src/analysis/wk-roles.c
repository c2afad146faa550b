#include "wk-roles.h"

#include <string.h>

/* Neighbouring strings share their lines of the cache, so they are looked at together. */
#define LEARNT_TOGETHER 32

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

void
wk_roles_init (WkRoles *roles, const WkTrace *trace)
{
  roles->trace = trace;
  roles->known = g_malloc0 (trace->n_strings);
}

void
wk_roles_clear (WkRoles *roles)
{
  g_clear_pointer (&roles->known, g_free);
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

void
wk_roles_learn (WkRoles *roles, WkStringId name)
{
  const WkStringId first = name - name % LEARNT_TOGETHER;

  for (WkStringId id = first; id < MIN (first + LEARNT_TOGETHER, roles->trace->n_strings); id++)
    {
      const char *text = wk_trace_string (roles->trace, id);

      roles->known[id] = begins_a_word (*text) ? wk_role_of_name (text) : WK_ROLE_OTHER;
    }
}
