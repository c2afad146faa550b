/* A touch, from the kernel's event to the frame that answered it:
 *
 *   InputReader ─► counter iq ─► InputDispatcher ─► counter oq:WINDOW
 *                            the app's aq:pending:WINDOW ─► deliverInputEvent ─► the next frame
 *
 * An app takes the moves that have come since its last frame in one delivery. */

#pragma once

#include "wk-trace.h"

#define WK_MOST_WINDOWS 16

/* Any row but .delivery may be WK_NONE. */
typedef struct
{
  WkRow read;     /* InputReader's slice, or its sample of iq */
  WkRow dispatch; /* InputDispatcher's slice, or its sample of the window's queue */
  WkRow delivery;
  WkRow frame;
  WkRange range; /* from the first of these until the last has ended */
  WkTime sent;   /* when the oldest touch of the delivery was sent to the app */
} WkTouch;

typedef struct
{
  const char *name;
  const WkLane *pending;  /* the app's counter */
  const WkLane *outbound; /* InputDispatcher's, or NULL */
} WkInputWindow;

/* The ways by which input reaches one process. It borrows its trace. */
typedef struct
{
  const WkTrace *trace;
  WkUpid upid;
  WkTrackId deliveries;  /* its async slices, or else its main thread's slices; or WK_NONE */
  const WkLane *inbound; /* iq, or NULL */
  WkUtid reader;
  WkUtid dispatcher;
  WkInputWindow windows[WK_MOST_WINDOWS];
  guint n_windows;
} WkInputRoute;

/* Scans the tracks and the process's threads. All else here does bounded work. */
void wk_input_route_init (WkInputRoute *route, const WkTrace *trace, WkUpid upid);

/* Returns the first delivery to start in @range, or WK_NONE. The work grows with the range. */
WkRow wk_input_route_next (const WkInputRoute *route, WkRange range);
WkTouch wk_input_route_follow (const WkInputRoute *route, WkRow delivery);

/* Finds the touch that @slice is a part of: a delivery, or a slice of InputReader or
 * InputDispatcher. Of several apps that got it, the highest ranked counts. */
gboolean wk_slice_touch (const WkTrace *trace, WkRow slice, WkTouch *touch);

/* Returns the first delivery that the frame in @row answered, or WK_NONE. */
WkRow wk_frame_delivery (const WkTrace *trace, WkRow row);
