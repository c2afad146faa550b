#include "wk-clocks.h"

#include "wk-id-map.h"

/* A snapshot links each of its clocks to every other. Real ones have fewer than ten. */
#define MOST_IN_SNAPSHOT 32

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_PRIMARY = 2,
};

enum
{
  READING_ID = 1,
  READING_TIMESTAMP,
  READING_INCREMENTAL,
  READING_MULTIPLIER,
  N_READING_FIELDS
};

typedef struct Clock Clock;

typedef struct
{
  WkTime time;
  WkTime offset;
} Sample;

typedef struct
{
  Clock *to;
  GArray *samples; /* by time; never empty */
} Link;

struct Clock
{
  WkClockKey key;
  guint64 multiplier;
  gboolean is_incremental;
  WkTime latest; /* of an incremental clock */
  gboolean went_backwards;
  GArray *links;

  /* The first link on the way to the trace's clock, or NULL, as of WkClocks.version. */
  const Link *way;
  guint way_version;
  guint64 search;
  const Link *reached_by; /* in that search, the first link of the path that led here */
};

struct WkClocks
{
  GPtrArray *all;
  WkIdMap by_key;
  WkClockKey of_trace;
  gboolean is_settled;
  guint version; /* grows when a path may have changed */
  guint64 n_searches;
};

static void
clear_link (gpointer link)
{
  g_array_unref (((Link *) link)->samples);
}

static void
free_clock (gpointer clock)
{
  g_array_unref (((Clock *) clock)->links);
  g_free (clock);
}

WkClocks *
wk_clocks_new (void)
{
  WkClocks *clocks = g_new0 (WkClocks, 1);

  clocks->all = g_ptr_array_new_with_free_func (free_clock);
  clocks->of_trace = WK_CLOCK_ID_BOOTTIME;
  clocks->version = 1;
  return clocks;
}

void
wk_clocks_free (WkClocks *clocks)
{
  g_ptr_array_unref (clocks->all);
  wk_id_map_clear (&clocks->by_key);
  g_free (clocks);
}

static gboolean
is_private (WkClockKey key)
{
  return key > G_MAXUINT32;
}

static Clock *
find_clock (const WkClocks *clocks, WkClockKey key)
{
  const guint64 place = wk_id_map_get (&clocks->by_key, key);

  return place != WK_ID_MAP_ABSENT ? g_ptr_array_index (clocks->all, place) : NULL;
}

static Clock *
clock_for (WkClocks *clocks, WkClockKey key)
{
  Clock *clock = find_clock (clocks, key);

  if (clock != NULL)
    return clock;
  clock = g_new (Clock, 1);
  *clock =
      (Clock){ .key = key, .multiplier = 1, .links = g_array_new (FALSE, FALSE, sizeof (Link)) };
  g_array_set_clear_func (clock->links, clear_link);
  wk_id_map_set (&clocks->by_key, key, clocks->all->len);
  g_ptr_array_add (clocks->all, clock);
  return clock;
}

static Link *
find_link (const Clock *from, WkClockKey to)
{
  for (guint i = 0; from != NULL && i < from->links->len; i++)
    if (g_array_index (from->links, Link, i).to->key == to)
      return &g_array_index (from->links, Link, i);
  return NULL;
}

void
wk_clocks_link (WkClocks *clocks, WkClockKey from, WkTime from_time, WkClockKey to, WkTime to_time)
{
  const Sample sample = { from_time, to_time - from_time };
  Clock *clock = clock_for (clocks, from);
  Link *link = find_link (clock, to);

  if (link == NULL)
    {
      const Link added = { clock_for (clocks, to), g_array_new (FALSE, FALSE, sizeof (Sample)) };

      g_array_append_val (added.samples, sample);
      g_array_append_val (clock->links, added);
      clocks->version++;
      return;
    }
  if (from_time < g_array_index (link->samples, Sample, link->samples->len - 1).time)
    {
      /* A sequence's packets follow its snapshots, so its clock may start again. A time on any
       * other clock now has two meanings. */
      g_array_set_size (link->samples, 0);
      clock->went_backwards = !is_private (from);
      clocks->version++;
    }
  g_array_append_val (link->samples, sample);
}

static WkTime
scale (guint64 timestamp, guint64 multiplier)
{
  guint64 time;

  return g_uint64_checked_mul (&time, timestamp, multiplier) && time <= WK_TIME_MAX ? (WkTime) time
                                                                                    : -1;
}

gboolean
wk_clocks_add_snapshot (WkClocks *clocks, WireBytes snapshot, guint32 sequence)
{
  const guint32 primary = wire_find (snapshot, SNAPSHOT_PRIMARY).value;
  Clock *read[MOST_IN_SNAPSHOT];
  guint count = 0;
  WireField field;

  if (primary != 0)
    wk_clocks_propose (clocks, primary);
  while (wire_next_numbered (&snapshot, SNAPSHOT_CLOCK, &field))
    {
      WireField reading[N_READING_FIELDS];
      Clock *clock;

      if (!wire_read (field.bytes, reading, N_READING_FIELDS) || count == MOST_IN_SNAPSHOT)
        return FALSE;
      clock = clock_for (clocks, wk_clock_key (reading[READING_ID].value, sequence));
      clock->multiplier = MAX (reading[READING_MULTIPLIER].value, 1);
      clock->is_incremental = reading[READING_INCREMENTAL].value != 0;
      clock->latest = scale (reading[READING_TIMESTAMP].value, clock->multiplier);
      if (clock->latest >= 0)
        read[count++] = clock;
    }
  for (guint i = 0; i < count; i++)
    for (guint k = 0; k < count; k++)
      /* No path from a shared clock goes through a private one, of which there may be thousands. */
      if (read[i] != read[k] && (is_private (read[i]->key) || !is_private (read[k]->key)))
        wk_clocks_link (clocks, read[i]->key, read[i]->latest, read[k]->key, read[k]->latest);
  return wire_is_empty (snapshot);
}

WkTime
wk_clocks_read (WkClocks *clocks, WkClockKey key, guint64 timestamp)
{
  Clock *clock = find_clock (clocks, key);
  const WkTime time = scale (timestamp, clock != NULL ? clock->multiplier : 1);

  if (clock == NULL || !clock->is_incremental)
    return time;
  if (time < 0 || clock->latest < 0 || clock->latest + time > WK_TIME_MAX)
    return -1;
  return clock->latest += time;
}

/* A breadth-first search. */
static const Link *
find_way (WkClocks *clocks, Clock *from)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();

  from->search = ++clocks->n_searches;
  g_ptr_array_add (queue, from);
  for (guint head = 0; head < queue->len; head++)
    {
      const Clock *clock = g_ptr_array_index (queue, head);

      for (guint i = 0; i < clock->links->len && !clock->went_backwards; i++)
        {
          const Link *link = &g_array_index (clock->links, Link, i);

          if (link->to->search == from->search)
            continue;
          link->to->search = from->search;
          link->to->reached_by = clock == from ? link : clock->reached_by;
          if (link->to->key == clocks->of_trace)
            return link->to->reached_by;
          g_ptr_array_add (queue, link->to);
        }
    }
  return NULL;
}

/* A time before the first snapshot gets that one's. Most come after the last that was read. */
static WkTime
offset_at (const Link *link, WkTime time)
{
  const Sample *samples = &g_array_index (link->samples, Sample, 0);
  guint low = samples[link->samples->len - 1].time <= time ? link->samples->len - 1 : 0;

  for (guint high = link->samples->len; high - low > 1;)
    {
      const guint middle = low + (high - low) / 2;

      *(samples[middle].time <= time ? &low : &high) = middle;
    }
  return samples[low].offset;
}

WkTime
wk_clocks_convert (WkClocks *clocks, WkClockKey key, WkTime time)
{
  while (key != clocks->of_trace && time >= 0 && time <= WK_TIME_MAX)
    {
      Clock *clock = find_clock (clocks, key);

      if (clock != NULL && clock->way_version != clocks->version)
        {
          clock->way = find_way (clocks, clock);
          clock->way_version = clocks->version;
        }
      if (clock == NULL || clock->way == NULL)
        return -1;
      time += offset_at (clock->way, time);
      key = clock->way->to->key;
    }
  if (time < 0 || time > WK_TIME_MAX)
    return -1;
  clocks->is_settled = TRUE;
  return time;
}

WkClockKey
wk_clocks_of_trace (const WkClocks *clocks)
{
  return clocks->of_trace;
}

void
wk_clocks_propose (WkClocks *clocks, WkClockKey clock)
{
  if (clocks->is_settled || clock == clocks->of_trace)
    return;
  clocks->of_trace = clock;
  clocks->version++;
}

WkTime
wk_clocks_wall_offset (WkClocks *clocks)
{
  const Link *link = find_link (find_clock (clocks, clocks->of_trace), WK_CLOCK_ID_REALTIME);

  return link != NULL ? offset_at (link, 0) : 0;
}
