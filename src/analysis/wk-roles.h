/* The slices of Android's framework that the analyses know by name. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_ROLE_OTHER,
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

/* The roles in a trace, which few strings and few threads have. */
typedef struct
{
  guint32 n_strings;
  guint8 *of_strings;  /* a WkRole by WkStringId */
  guint16 *of_threads; /* by WkUtid: a bit for each WkRole among its slices */
} WkRoles;

/* It reads only strings, tracks and rows. When cancelled, it leaves threads out. */
void wk_roles_init (WkRoles *roles, const WkTrace *trace, GCancellable *cancellable);
void wk_roles_clear (WkRoles *roles);

static inline WkRole
wk_roles_get (const WkRoles *roles, const WkRowData *slice)
{
  return G_LIKELY (slice->slice.name < roles->n_strings) ? roles->of_strings[slice->slice.name]
                                                         : WK_ROLE_OTHER;
}

/* Whether @utid, which may be WK_NONE, has a slice with a role from @first to @last. */
static inline gboolean
wk_roles_in_thread (const WkRoles *roles, WkUtid utid, WkRole first, WkRole last)
{
  return utid != WK_NONE && (roles->of_threads[utid] & ((2U << last) - (1U << first))) != 0;
}
