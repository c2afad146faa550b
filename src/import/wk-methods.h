/* Gathers WkTrace.methods, for the formats that name methods by numbers. */

#pragma once

#include "wk-event-reader.h"
#include "wk-id-map.h"
#include "wk-import.h"
#include "wk-span.h"

typedef struct
{
  GArray *all; /* of WkMethod */
  WkIdMap places;
  WkStringPool *strings;
  GString *scratch;
} WkMethods;

void wk_methods_init (WkMethods *methods, WkStringPool *strings);
void wk_methods_clear (WkMethods *methods);

/* Fails if there are more than the limit. */
gboolean wk_methods_check (const WkMethods *methods, GError **error);

guint32 wk_methods_add (WkMethods *methods, guint64 id);

/* Returns the method's place, or WK_NONE. */
static inline guint32
wk_methods_find (const WkMethods *methods, guint64 id)
{
  return (guint32) wk_id_map_get (&methods->places, id);
}

/* The same, but adds one that is new, with no name yet. */
static inline guint32
wk_methods_place (WkMethods *methods, guint64 id)
{
  const guint32 place = wk_methods_find (methods, id);

  return G_LIKELY (place != WK_NONE) ? place : wk_methods_add (methods, id);
}

/* Valid until the next is added. */
static inline WkMethod *
wk_methods_at (const WkMethods *methods, guint32 place)
{
  return &g_array_index (methods->all, WkMethod, place);
}

/* @class may be written a.b.C, a/b/C or La/b/C;. */
void
wk_methods_name (WkMethods *methods, guint32 place, WkSpan class, WkSpan name, WkSpan signature);

/* Names the nameless by their ids, counts them as @fault, and writes the table. */
void wk_methods_finish (WkMethods *methods, const WkImport *import, WkFault fault, gboolean in_hex);

/* ---- For decoders ---- */

/* An empty text is left out. */
void wk_add_text_field (WkEventReader *reader, const char *key, const char *text);
void wk_add_integer_field (WkEventReader *reader, const char *key, gint64 value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkMethods, wk_methods_clear)
