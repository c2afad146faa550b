/* Where the rows of many lanes wait until they are written.
 *
 * They fill one buffer (a buffer for each lane would not fit 100,000 threads). When it is full,
 * another thread groups its rows by lane with a counting sort, and writes each group with a link to
 * its lane's previous one, while a second buffer fills. The groups follow in the order of their
 * lanes, so that reading lane after lane walks through each buffer's bytes in order. */

#pragma once

#include "wk-cache-line.h"
#include "wk-side-job.h"
#include "wk-trace-writer.h"

#define WK_SPILL_ROWS_AHEAD 48

typedef struct
{
  WkWholeRow *rows;
  guint32 *lanes;
  gsize count;
  gsize capacity; /* it grows at first, since most traces have few rows of some kinds */
} WkRowBuffer;

typedef struct
{
  guint64 last_group; /* its offset in the file */
  guint32 n_rows;
} WkSpilledLane;

typedef struct
{
  WkRowBuffer filling;
  guint64 n_rows; /* but for those in .filling */
  int failure;    /* an errno */

  /* The job's, while it runs. */
  guint8 apart[WK_CACHE_LINE]; /* so that no line of the cache is both threads' */
  WkSideJob job;
  WkRowBuffer full;
  guint8 *grouped;
  gsize grouped_size;
  gsize n_lanes; /* for which the next two have room */
  WkSpilledLane *lanes;
  guint32 *tallies; /* by lane: its rows in .full, and then where the next of them goes */
  WkFileWriter file;

  WkMapping mapping;
  guint8 apart_from_next[WK_CACHE_LINE];
} WkRowSpill;

/* @folder is as for wk_file_open_unlinked (). It may be cleared even if this fails. */
gboolean wk_row_spill_init (WkRowSpill *spill, const char *folder, GError **error);
void wk_row_spill_clear (WkRowSpill *spill);

/* Makes room in .filling. */
void wk_row_spill_turn (WkRowSpill *spill);

/* Returns where to put the next row of @lane. */
G_ALWAYS_INLINE static inline WkWholeRow *
wk_row_spill_add (WkRowSpill *spill, guint32 lane)
{
  WkRowBuffer *buffer = &spill->filling;
  WkWholeRow *row;
  gsize at;

  if (G_UNLIKELY (buffer->count == buffer->capacity))
    wk_row_spill_turn (spill);
  at = buffer->count++;
  row = &buffer->rows[at];
  /* Another core had this memory last, and a store that waits for it holds up all later ones. */
  __builtin_prefetch (row + WK_SPILL_ROWS_AHEAD, 1);
  __builtin_prefetch (&buffer->lanes[at + WK_SPILL_ROWS_AHEAD], 1);
  buffer->lanes[at] = lane;
  return row;
}

/* Ends the adding. */
gboolean wk_row_spill_finish (WkRowSpill *spill, GError **error);

/* After that. */
static inline guint32
wk_row_spill_count (const WkRowSpill *spill, guint32 lane)
{
  return lane < spill->n_lanes ? spill->lanes[lane].n_rows : 0;
}

#define WK_SPILL_LANES_AT_ONCE 32

/* Copies all rows of up to WK_SPILL_LANES_AT_ONCE @lanes to @rows, lane after lane. For lanes of
 * few rows, it is quicker than a walk. */
void
wk_row_spill_gather (const WkRowSpill *spill, const guint32 *lanes, guint count, WkWholeRow *rows);

/* Rows that follow each other in a lane. They stay until the spill is cleared. */
typedef struct
{
  const WkWholeRow *rows;
  guint32 count;
  guint32 place; /* of their lane among the walk's */
} WkRowGroup;

typedef struct
{
  WkRowGroup group;
  guint32 next; /* the place of its lane's next link, or WK_NONE */
} WkRowLink;

/* Gives out the rows of some lanes, in order. All zeroes is one that has ended. */
typedef struct
{
  WkRowLink *links;
  guint32 room;
  guint n_lanes;
  guint place;
  guint32 nexts[WK_SPILL_LANES_AT_ONCE];
} WkSpillWalk;

/* Starts @walk anew, over up to WK_SPILL_LANES_AT_ONCE @lanes. */
void
wk_spill_walk_start (WkSpillWalk *walk, const WkRowSpill *spill, const guint32 *lanes, guint count);

/* Returns NULL at the end. */
static inline const WkRowGroup *
wk_spill_walk_next (WkSpillWalk *walk)
{
  for (; walk->place < walk->n_lanes; walk->place++)
    if (walk->nexts[walk->place] != WK_NONE)
      {
        const WkRowLink *link = &walk->links[walk->nexts[walk->place]];

        walk->nexts[walk->place] = link->next;
        return &link->group;
      }
  return NULL;
}

static inline void
wk_spill_walk_clear (WkSpillWalk *walk)
{
  g_clear_pointer (&walk->links, g_free);
}
