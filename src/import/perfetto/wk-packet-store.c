#include "wk-packet-store.h"

#include "wk-blocks.h"
#include "wk-event-decoder.h"

/* Events in time order come by turns from as many parts of the file as it has CPUs or writers. */
#define KEPT_CHUNKS 48

typedef struct
{
  guint8 *bytes;
  gsize size; /* 0 if it holds nothing */
  guint64 place;
  GArray *packets; /* of WireBytes */
  guint64 last_use;
} Chunk;

struct WkPacketStore
{
  const WkTrace *trace;
  Chunk chunks[KEPT_CHUNKS];
  guint64 n_uses;
};

WkPacketStore *
wk_packet_store_new (const WkTrace *trace)
{
  WkPacketStore *store = g_new0 (WkPacketStore, 1);

  store->trace = trace;
  for (guint i = 0; i < KEPT_CHUNKS; i++)
    store->chunks[i].packets = g_array_new (FALSE, FALSE, sizeof (WireBytes));
  return store;
}

void
wk_packet_store_free (WkPacketStore *store)
{
  for (guint i = 0; i < KEPT_CHUNKS; i++)
    {
      g_free (store->chunks[i].bytes);
      g_array_unref (store->chunks[i].packets);
    }
  g_free (store);
}

static gboolean
load (const WkTrace *trace, guint32 block, Chunk *chunk, GError **error)
{
  guint32 first = block;
  guint32 last = block;
  gsize size = 0;
  WireBytes rest;
  WireField packet;

  while (first > 0 && wk_trace_block_is_continued (trace, first - 1))
    first--;
  while (wk_trace_block_is_continued (trace, last))
    last++;
  chunk->size = 0;
  chunk->bytes = g_realloc_n (chunk->bytes, last - first + 1, WK_BLOCK_SIZE);
  for (block = first; block <= last; block++)
    {
      const gssize got = wk_trace_read_block (trace, block, (char *) chunk->bytes + size, error);

      if (got < 0)
        return FALSE;
      size += got;
    }
  chunk->size = size;
  chunk->place = wk_place (first, 0);
  g_array_set_size (chunk->packets, 0);
  for (rest = (WireBytes){ chunk->bytes, chunk->bytes + size }; wire_next (&rest, &packet);)
    g_array_append_val (chunk->packets, packet.bytes);
  return TRUE;
}

static gboolean
holds (const Chunk *chunk, guint64 place)
{
  return place > chunk->place && place - chunk->place <= chunk->size;
}

static Chunk *
chunk_for (WkPacketStore *store, guint64 place, GError **error)
{
  Chunk *oldest = store->chunks;

  for (Chunk *chunk = store->chunks; chunk < store->chunks + KEPT_CHUNKS; chunk++)
    {
      if (holds (chunk, place))
        return chunk;
      if (chunk->last_use < oldest->last_use)
        oldest = chunk;
    }
  return load (store->trace, place / WK_BLOCK_SIZE, oldest, error) ? oldest : NULL;
}

gboolean
wk_packet_store_find (WkPacketStore *store, guint64 place, WkStoredPacket *packet, GError **error)
{
  Chunk *chunk = chunk_for (store, place, error);
  const WireBytes *packets;
  guint low = 0;

  if (chunk == NULL)
    return FALSE;
  if (!holds (chunk, place) || chunk->packets->len == 0)
    return wk_event_reader_fail (error);
  chunk->last_use = ++store->n_uses;
  packets = &g_array_index (chunk->packets, WireBytes, 0);
  for (guint high = chunk->packets->len; high - low > 1;)
    {
      const guint middle = low + (high - low) / 2;

      *(packets[middle].at <= chunk->bytes + (place - chunk->place) ? &low : &high) = middle;
    }
  *packet = (WkStoredPacket){ packets[low], chunk->place + (packets[low].at - chunk->bytes) };
  return (place >= packet->place && place - packet->place <= wire_size (packet->bytes)) ||
         wk_event_reader_fail (error);
}
