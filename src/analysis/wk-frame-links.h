/* One frame's way through SurfaceFlinger's frame timeline. Tokens tie its parts together:
 *
 *   the app's doFrame N, DrawFrames N ─► its frame N, on each layer ─► the display's frame M,
 *                                                                     SurfaceFlinger's commit M */

#pragma once

#include "wk-trace.h"

#define WK_MOST_LINKS 16

typedef struct
{
  WkRow rows[WK_MOST_LINKS];
  guint count;
} WkLinks;

typedef struct
{
  WkLinks work;     /* slices of its process's threads that are named with its token, by start */
  WkLinks expected; /* its process's frames with its token */
  WkLinks actual;
  WkLinks displays; /* of an app's frame: the display's actual frames that showed it */
  WkLinks surfaces; /* of the display's frame: the apps' actual frames in it */
} WkFrameLinks;

/* A layer's name in the timeline, without the mark of a transaction that may stand before it. */
const char *wk_layer_bare_name (const char *layer);

/* @row is an expected or actual frame, or a slice that is named with a token. Returns FALSE if it
 * is not, or if the timeline has no such frame. The work is bounded for each process and thread. */
gboolean wk_frame_links_find (const WkTrace *trace, WkRow row, WkFrameLinks *links);
