/* Gives each of a strand's spans a parent and a lane. They go into a pile, each under the innermost
 * span that holds it. One that partly overlaps another starts a further pile, lower on the track,
 * so none is dropped or shortened. */

#pragma once

#include "wk-lanes.h"
#include "wk-span-file.h"

typedef struct
{
  WkRange range;
  WkSpanId id;
  gboolean is_whole; /* it came as one event */
  WkRowRef row;      /* stays with the depth: the last that its lane got */
} WkPileLevel;

typedef struct WkPile WkPile;

/* All zeroes is empty. */
typedef struct
{
  WkPile *piles;
  guint n_piles;
  GSequence *flat; /* lanes for what fits no pile, by their ends; or NULL */
} WkPiles;

/* Where a span's row goes. */
typedef struct
{
  WkRowRef row; /* its lane is WK_NONE if there was no room */
  guint32 parent;
  guint depth;
} WkSeat;

void wk_piles_clear (WkPiles *piles);

/* Spans come by their starts, outermost first. @end stands for that of @span, which may have none.
 */
WkSeat wk_piles_add (WkPiles *piles,
                     WkLanes *lanes,
                     WkTrackId track,
                     const WkPairedSpan *span,
                     WkSpanId id,
                     WkTime end);

/* Returns the innermost span at @time, or NULL. No span that starts earlier may be added then. */
const WkPileLevel *wk_piles_find_holder (WkPiles *piles, WkTime time);
