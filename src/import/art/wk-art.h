/* Method traces of ART and Dalvik: classic and streaming, versions 1 to 5. */

#pragma once

#include "wk-event-decoder.h"
#include "wk-import.h"

gboolean wk_art_sniff (const guint8 *head, gsize length);
gboolean wk_art_read (WkImport *import, GError **error);

typedef enum
{
  WK_ART_ENTER,
  WK_ART_EXIT,
  WK_ART_UNWIND, /* an exit by exception */
  WK_ART_N_ACTIONS
} WkArtAction;

#define WK_ART_ACTION_BITS 2
#define WK_ART_ACTION_MASK 3U

/* Of an exit that does not say what it leaves. */
#define WK_ART_NO_METHOD (G_MAXUINT32 >> WK_ART_ACTION_BITS)

/* An event's place is its method's in WkTrace.methods, and its action. */
static inline guint32
wk_art_place (guint32 method, WkArtAction action)
{
  return method << WK_ART_ACTION_BITS | action;
}

extern const WkEventDecoder wk_art_decoder;
