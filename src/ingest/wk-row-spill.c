#include "wk-row-spill.h"

#define FIRST_BUFFER_ROWS 1024
#define BUFFER_ROWS (64 * 1024)
#define COUNT_BITS 17
#define NO_GROUP (G_MAXUINT64 >> COUNT_BITS)
#define WORD_BITS 64

#define FIRST_LINKS 512

/* Where groups are small, those of the lanes that are read next lie about this far on. */
#define NEXT_LANES_BYTES 1024

/* With many lanes, their tallies and their places in a buffer are out of the cache. */
#define TALLIES_AHEAD 32
#define PLACES_AHEAD 16

/* In the file, its rows follow it. */
typedef struct
{
  guint64 previous : 64 - COUNT_BITS;
  guint64 count : COUNT_BITS;
} Group;

G_STATIC_ASSERT (BUFFER_ROWS < 1 << COUNT_BITS);

static void
grow_buffer (WkRowBuffer *buffer, guint capacity)
{
  buffer->capacity = capacity;
  buffer->rows = g_renew (WkWholeRow, buffer->rows, capacity + WK_SPILL_ROWS_AHEAD);
  buffer->lanes = g_renew (guint32, buffer->lanes, capacity + WK_SPILL_ROWS_AHEAD);
}

gboolean
wk_row_spill_init (WkRowSpill *spill, const char *folder, GError **error)
{
  *spill = (WkRowSpill){ 0 };
  return wk_file_writer_open (&spill->file, folder, error);
}

void
wk_row_spill_clear (WkRowSpill *spill)
{
  wk_side_job_wait (&spill->job);
  g_free (spill->filling.rows);
  g_free (spill->filling.lanes);
  g_free (spill->full.rows);
  g_free (spill->full.lanes);
  g_free (spill->grouped);
  g_free (spill->lanes);
  g_free (spill->tallies);
  wk_file_writer_clear (&spill->file);
  wk_mapping_drop (&spill->mapping);
  *spill = (WkRowSpill){ 0 };
}

G_GNUC_NO_INLINE static void
make_room_for_lane (WkRowSpill *spill, guint32 lane)
{
  const gsize before = spill->n_lanes;
  const gsize count = ((gsize) lane + lane / 2 + WORD_BITS) / WORD_BITS * WORD_BITS;

  spill->n_lanes = count;
  spill->lanes = g_renew (WkSpilledLane, spill->lanes, count);
  spill->tallies = g_renew (guint32, spill->tallies, count);
  for (gsize i = before; i < count; i++)
    {
      spill->lanes[i] = (WkSpilledLane){ NO_GROUP };
      spill->tallies[i] = 0;
    }
}

static void
tally_rows (WkRowSpill *spill)
{
  const guint32 *end = spill->full.lanes + spill->full.count;

  for (const guint32 *at = spill->full.lanes; at < end; at++)
    {
      const guint32 lane = *at;

      if (G_UNLIKELY (lane >= spill->n_lanes))
        make_room_for_lane (spill, lane);
      spill->tallies[lane]++;
    }
}

/* Returns a bit for each of the next WORD_BITS lanes that has rows. */
static guint64
find_tallied (const guint32 *tallies)
{
  guint32 any = 0;
  guint64 bits = 0;

  for (guint i = 0; i < WORD_BITS; i++)
    any |= tallies[i];
  for (guint i = 0; any != 0 && i < WORD_BITS; i++)
    bits |= (guint64) (tallies[i] != 0) << i;
  return bits;
}

/* Writes each group's head, and returns the size of all groups. */
static gsize
lay_out_groups (WkRowSpill *spill)
{
  const guint64 offset = wk_file_writer_size (&spill->file);
  gsize size = 0;

  for (gsize first = 0; first < spill->n_lanes; first += WORD_BITS)
    for (guint64 bits = find_tallied (spill->tallies + first); bits != 0; bits &= bits - 1)
      {
        const gsize lane = first + __builtin_ctzll (bits);
        const Group group = { spill->lanes[lane].last_group, spill->tallies[lane] };

        memcpy (spill->grouped + size, &group, sizeof group);
        spill->lanes[lane] =
            (WkSpilledLane){ offset + size, spill->lanes[lane].n_rows + group.count };
        spill->tallies[lane] = size + sizeof group;
        size += sizeof group + (gsize) group.count * sizeof (WkWholeRow);
      }
  return size;
}

static void
fill_groups (const WkRowSpill *spill)
{
  const WkRowBuffer full = spill->full;
  guint32 *offsets = spill->tallies;
  guint8 *grouped = spill->grouped;

  for (gsize row = 0; row < full.count; row++)
    {
      guint32 *offset = &offsets[full.lanes[row]];
      guint8 *to = grouped + *offset;

      *offset += sizeof (WkWholeRow);
      if (G_LIKELY (row + TALLIES_AHEAD < full.count))
        {
          const guint8 *later = grouped + offsets[full.lanes[row + PLACES_AHEAD]];

          __builtin_prefetch (&offsets[full.lanes[row + TALLIES_AHEAD]], 1);
          __builtin_prefetch (later + sizeof (WkWholeRow) - 1, 1);
        }
      __builtin_prefetch (to + 2 * WK_CACHE_LINE, 1);
      memcpy (to, &full.rows[row], sizeof (WkWholeRow));
    }
}

static gpointer
write_full (gpointer data)
{
  WkRowSpill *spill = data;
  const gsize most = spill->full.count * (sizeof (WkWholeRow) + sizeof (Group)) + 2 * WK_CACHE_LINE;
  gsize size;

  if (spill->full.count == 0)
    return NULL;
  if (spill->grouped_size < most)
    {
      spill->grouped = g_realloc (spill->grouped, most);
      spill->grouped_size = most;
    }
  if (spill->n_lanes > 0)
    memset (spill->tallies, 0, spill->n_lanes * sizeof *spill->tallies);
  tally_rows (spill);
  size = lay_out_groups (spill);
  fill_groups (spill);
  wk_file_writer_append (&spill->file, spill->grouped, size);
  return NULL;
}

static void
swap_buffers (WkRowSpill *spill)
{
  const WkRowBuffer emptied = { spill->full.rows, spill->full.lanes, 0, spill->full.capacity };

  wk_side_job_wait (&spill->job);
  spill->failure = spill->file.failure;
  spill->n_rows += spill->filling.count;
  spill->full = spill->filling;
  spill->filling = emptied;
}

void
wk_row_spill_turn (WkRowSpill *spill)
{
  if (spill->filling.capacity < BUFFER_ROWS)
    {
      grow_buffer (&spill->filling, spill->filling.capacity == 0 ? FIRST_BUFFER_ROWS : BUFFER_ROWS);
      return;
    }
  swap_buffers (spill);
  if (spill->filling.capacity == 0)
    grow_buffer (&spill->filling, BUFFER_ROWS);
  wk_side_job_start (&spill->job, write_full, spill);
}

gboolean
wk_row_spill_finish (WkRowSpill *spill, GError **error)
{
  swap_buffers (spill);
  write_full (spill);
  return wk_file_writer_map (&spill->file, &spill->mapping, error);
}

G_ALWAYS_INLINE static inline const Group *
group_at (const WkRowSpill *spill, guint64 offset)
{
  const char *group = (const char *) spill->mapping.data + offset;

  __builtin_prefetch (group + NEXT_LANES_BYTES);
  __builtin_prefetch (group + NEXT_LANES_BYTES + WK_CACHE_LINE);
  return (const Group *) group;
}

/* Each step back along a lane waits for memory, so here and in a walk the lanes take their steps
 * side by side. */
void
wk_row_spill_gather (const WkRowSpill *spill, const guint32 *lanes, guint count, WkWholeRow *rows)
{
  guint64 offsets[WK_SPILL_LANES_AT_ONCE];
  WkWholeRow *ends[WK_SPILL_LANES_AT_ONCE];

  for (guint i = 0; i < count; i++)
    {
      offsets[i] = spill->lanes[lanes[i]].last_group;
      ends[i] = rows += spill->lanes[lanes[i]].n_rows;
    }
  for (guint n_open = 0; count > 0; count = n_open, n_open = 0)
    for (guint i = 0; i < count; i++)
      {
        const Group *stored = group_at (spill, offsets[i]);
        const Group group = *stored;
        WkWholeRow *to = ends[i] - group.count;

        for (guint row = 0; row < group.count; row++)
          to[row] = ((const WkWholeRow *) (stored + 1))[row];
        offsets[n_open] = group.previous;
        ends[n_open] = to;
        n_open += group.previous != NO_GROUP;
      }
}

void
wk_spill_walk_start (WkSpillWalk *walk, const WkRowSpill *spill, const guint32 *lanes, guint count)
{
  guint64 offsets[WK_SPILL_LANES_AT_ONCE];
  guint32 places[WK_SPILL_LANES_AT_ONCE];
  guint32 n_links = 0;
  guint n_open = 0;

  walk->n_lanes = count;
  walk->place = 0;
  for (guint i = 0; i < count; i++)
    {
      g_assert (lanes[i] < spill->n_lanes);
      offsets[n_open] = spill->lanes[lanes[i]].last_group;
      places[n_open] = i;
      walk->nexts[i] = WK_NONE;
      n_open += offsets[n_open] != NO_GROUP;
    }
  while (n_open > 0)
    {
      const guint n_stepping = n_open;

      if (n_links + n_stepping > walk->room)
        {
          walk->room = 2 * (n_links + n_stepping) + FIRST_LINKS;
          walk->links = g_renew (WkRowLink, walk->links, walk->room);
        }
      n_open = 0;
      for (guint i = 0; i < n_stepping; i++)
        {
          const Group *group = group_at (spill, offsets[i]);
          const guint32 place = places[i];

          walk->links[n_links] = (WkRowLink){
            { (const WkWholeRow *) (group + 1), group->count, place },
            walk->nexts[place],
          };
          walk->nexts[place] = n_links++;
          offsets[n_open] = group->previous;
          places[n_open] = place;
          n_open += group->previous != NO_GROUP;
        }
    }
}
