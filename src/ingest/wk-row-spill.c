#include "wk-row-spill.h"

#define FIRST_BUFFER_ROWS 1024
#define BUFFER_ROWS (64 * 1024)
#define NO_GROUP G_MAXUINT64

/* A lane's groups lie far apart, so the start of a later one is fetched while one is read. */
#define GROUPS_AHEAD 2
#define LINES_AHEAD 8

/* Smaller groups are given out together, since a call costs more than a copy of them. */
#define LEAST_ALONE 8
#define GATHERED_ROWS 64

typedef struct
{
  guint64 last_group; /* its offset in the file */
  guint32 buffered;
} Lane;

/* In the file, its rows follow it. */
typedef struct
{
  guint64 previous;
  guint64 count;
} Group;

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
  *spill = (WkRowSpill){
    .lanes = g_array_new (FALSE, FALSE, sizeof (Lane)),
    .touched = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };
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
  g_clear_pointer (&spill->lanes, g_array_unref);
  g_clear_pointer (&spill->touched, g_array_unref);
  wk_mapping_clear (&spill->mapping);
  wk_file_writer_clear (&spill->file);
  *spill = (WkRowSpill){ 0 };
}

static void
count_rows (WkRowSpill *spill)
{
  const Lane unused = { NO_GROUP };
  const guint32 *end = spill->full.lanes + spill->full.count;
  Lane *lanes = (Lane *) spill->lanes->data;
  guint n_lanes = spill->lanes->len;
  guint32 *touched = (guint32 *) g_array_set_size (spill->touched, spill->full.count)->data;
  guint n_touched = 0;

  for (const guint32 *at = spill->full.lanes; at < end; at++)
    {
      const guint32 lane = *at;

      for (; G_UNLIKELY (lane >= n_lanes); n_lanes++)
        lanes = (Lane *) g_array_append_val (spill->lanes, unused)->data;
      if (G_UNLIKELY (lanes[lane].buffered++ == 0))
        touched[n_touched++] = lane;
    }
  g_array_set_size (spill->touched, n_touched);
}

static gpointer
write_full (gpointer data)
{
  WkRowSpill *spill = data;
  const WkRowBuffer full = spill->full;
  const gsize most = full.count * (sizeof (WkWholeRow) + sizeof (Group)) + 2 * WK_CACHE_LINE;
  guint8 *grouped;
  const guint32 *touched;
  Lane *lanes;
  guint32 size = 0;

  if (full.count == 0)
    return NULL;
  if (spill->grouped_size < most)
    {
      spill->grouped = g_realloc (spill->grouped, most);
      spill->grouped_size = most;
    }
  grouped = spill->grouped;
  count_rows (spill);
  touched = (const guint32 *) spill->touched->data;
  lanes = (Lane *) spill->lanes->data;
  /* Each lane's .buffered turns from a count into the offset of its next row. */
  for (guint i = 0; i < spill->touched->len; i++)
    {
      Lane *lane = &lanes[touched[i]];
      const Group group = { lane->last_group, lane->buffered };

      memcpy (grouped + size, &group, sizeof group);
      lane->last_group = wk_file_writer_size (&spill->file) + size;
      lane->buffered = size + sizeof group;
      size = lane->buffered + group.count * sizeof (WkWholeRow);
    }
  for (guint32 row = 0; row < full.count; row++)
    {
      guint32 *offset = &lanes[full.lanes[row]].buffered;
      guint8 *to = grouped + *offset;

      *offset += sizeof (WkWholeRow);
      __builtin_prefetch (to + 2 * WK_CACHE_LINE, 1);
      memcpy (to, &full.rows[row], sizeof (WkWholeRow));
    }
  for (guint i = 0; i < spill->touched->len; i++)
    lanes[touched[i]].buffered = 0;
  wk_file_writer_append (&spill->file, grouped, size);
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

/* ---- Reading ---- */

/* A group, in a list that runs forwards. */
typedef struct
{
  const Group *group;
  guint32 next; /* its place among the links, or WK_NONE */
} Link;

/* Each step back along a lane waits for memory, so the lanes take their steps side by side. */
static void
link_groups (
    const WkRowSpill *spill, const guint32 *lanes, guint count, GArray *links, guint32 *firsts)
{
  const guint8 *file = spill->mapping.data;
  guint64 offsets[WK_SPILL_LANES_AT_ONCE];

  for (guint i = 0; i < count; i++)
    {
      g_assert (lanes[i] < spill->lanes->len);
      offsets[i] = g_array_index (spill->lanes, Lane, lanes[i]).last_group;
      firsts[i] = WK_NONE;
    }
  for (guint n_before = G_MAXUINT; n_before != links->len;)
    {
      n_before = links->len;
      for (guint i = 0; i < count; i++)
        if (offsets[i] != NO_GROUP)
          {
            const Link link = { (const Group *) (file + offsets[i]), firsts[i] };

            firsts[i] = links->len;
            g_array_append_val (links, link);
            offsets[i] = link.group->previous;
            if (offsets[i] == NO_GROUP)
              continue;
            __builtin_prefetch (file + offsets[i]);
            __builtin_prefetch (file + offsets[i] + WK_CACHE_LINE);
          }
    }
}

static void
fetch_later_group (const Link *links, guint32 at)
{
  for (guint i = 0; i < GROUPS_AHEAD && at != WK_NONE; i++)
    at = links[at].next;
  for (guint line = 0; line < LINES_AHEAD && at != WK_NONE; line++)
    __builtin_prefetch ((const char *) links[at].group + line * WK_CACHE_LINE);
}

static void
read_lane (const Link *links, guint32 first, guint place, WkRowsFunc func, gpointer user_data)
{
  WkWholeRow gathered[GATHERED_ROWS + LEAST_ALONE];
  gsize n_gathered = 0;

  for (guint32 at = first; at != WK_NONE; at = links[at].next)
    {
      const WkWholeRow *rows = (const WkWholeRow *) (links[at].group + 1);
      const gsize count = links[at].group->count;

      if (n_gathered >= (count < LEAST_ALONE ? GATHERED_ROWS : 1))
        {
          func (place, gathered, n_gathered, user_data);
          n_gathered = 0;
        }
      if (count < LEAST_ALONE)
        for (gsize i = 0; i < count; i++)
          gathered[n_gathered++] = rows[i];
      else
        {
          fetch_later_group (links, at);
          func (place, rows, count, user_data);
        }
    }
  if (n_gathered > 0)
    func (place, gathered, n_gathered, user_data);
}

void
wk_row_spill_read (
    const WkRowSpill *spill, const guint32 *lanes, guint count, WkRowsFunc func, gpointer user_data)
{
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  guint32 firsts[WK_SPILL_LANES_AT_ONCE];

  link_groups (spill, lanes, count, links, firsts);
  for (guint i = 0; i < count; i++)
    read_lane ((const Link *) links->data, firsts[i], i, func, user_data);
}
