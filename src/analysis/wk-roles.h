/* The slices of Android's framework that the analyses know by name. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_ROLE_OTHER = 1,
  WK_ROLE_DO_FRAME,
  WK_ROLE_RESYNCED, /* inside a doFrame that began so late that it took a newer vsync */
  WK_ROLE_DRAW_FRAME,
  WK_ROLE_SYNC,
  WK_ROLE_QUEUE_BUFFER,
  WK_ROLE_INPUT,
  WK_ROLE_STARTUP,
} WkRole;

WkRole wk_role_of_name (const char *name);

/* Returns the vsync id in the name of a doFrame or a DrawFrame, or -1. */
gint64 wk_vsync_id_of_name (const char *name);

/* Remembers each string's role, for scans over many rows. One thread uses it. */
typedef struct
{
  const WkTrace *trace;
  guint8 *known; /* by WkStringId; 0 until it is asked for */
} WkRoles;

void wk_roles_init (WkRoles *roles, const WkTrace *trace);
void wk_roles_clear (WkRoles *roles);
void wk_roles_learn (WkRoles *roles, WkStringId name);

static inline WkRole
wk_roles_get (WkRoles *roles, WkRow slice)
{
  WkStringId name = roles->trace->data[slice].slice.name;

  if (G_UNLIKELY (name >= roles->trace->n_strings))
    return WK_ROLE_OTHER;
  if (G_UNLIKELY (roles->known[name] == 0))
    wk_roles_learn (roles, name);
  return roles->known[name];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkRoles, wk_roles_clear)
