/* Reads the file once, in order. Each chunk starts a new block, so a place is a byte of the packets
 * as they are after expansion. The kernel's events are only indexed, and built afterwards. */

#include "wk-perfetto.h"

#include "wk-ftrace.h"
#include "wk-packet-reader.h"
#include "wk-pipeline.h"

/* The share of a kernel event's time that is spent after the file has been read. */
#define FTRACE_LATER_SHARE 0.85

typedef struct
{
  WkChunk chunk;
  double progress;
  GArray *surveys;
  WkBlockPacker *packers[2]; /* by WkChunk.is_expanded */
} Slot;

typedef struct
{
  WkImport *import;
  Slot *slots;

  /* The read stage's. */
  WkFramer *framer;
  guint64 size;
  gboolean hit_limit;
  GError *read_error;

  /* The apply stage's. */
  WkPacketReader *packets;
  guint32 n_blocks;
  guint64 applied_size;
  double progress;
  GError *error;
} Reading;

gboolean
wk_perfetto_sniff (const guint8 *head, gsize length)
{
  return wk_framer_sniff (head, length);
}

static gboolean
read_chunk (gpointer data, guint number)
{
  Reading *reading = data;
  Slot *slot = &reading->slots[number];

  reading->hit_limit = reading->import->limit > 0 && reading->size >= reading->import->limit;
  if (reading->hit_limit || !wk_framer_next (reading->framer, &slot->chunk, &reading->read_error))
    return FALSE;
  if (slot->chunk.kind == WK_CHUNK_PACKETS)
    reading->size += wire_size (slot->chunk.bytes);
  slot->progress = wk_source_progress (reading->import->source);
  return TRUE;
}

static void
pack_block (Slot *slot, gsize start)
{
  const WkChunk *chunk = &slot->chunk;

  wk_block_packer_pack (slot->packers[chunk->is_expanded], (const char *) chunk->bytes.at + start,
                        MIN (wire_size (chunk->bytes) - start, WK_BLOCK_SIZE),
                        chunk->offset + start);
}

static void
prepare_chunk (gpointer data, guint number, guint worker)
{
  Slot *slot = &((Reading *) data)->slots[number];

  if (slot->chunk.kind != WK_CHUNK_PACKETS)
    return;
  pack_block (slot, 0);
  wk_ftrace_survey (&slot->chunk, &slot->surveys);
}

/* A chunk's last block is never full, even if it must be empty, so that its first can be found. */
static void
store_chunk (Reading *reading, Slot *slot)
{
  for (gsize start = 0; start <= wire_size (slot->chunk.bytes); start += WK_BLOCK_SIZE)
    {
      if (start > 0)
        pack_block (slot, start);
      wk_block_packer_write (slot->packers[slot->chunk.is_expanded], reading->import->writer);
      reading->n_blocks++;
    }
}

static void
report_progress (Reading *reading, double of_file)
{
  const double of_ftrace =
      (double) reading->packets->ftrace_size / (double) (reading->applied_size + 1);

  reading->progress = MAX (reading->progress, of_file * (1 - FTRACE_LATER_SHARE * of_ftrace));
  reading->import->progress (of_file < 0 ? of_file : reading->progress, reading->import->user_data);
}

static gboolean
apply_chunk (gpointer data, guint number)
{
  Reading *reading = data;
  WkImport *import = reading->import;
  Slot *slot = &reading->slots[number];

  if (slot->chunk.kind == WK_CHUNK_PACKETS)
    {
      if (!wk_packet_reader_add (reading->packets, &slot->chunk, slot->surveys,
                                 wk_place (reading->n_blocks, 0), &reading->error))
        return FALSE;
      store_chunk (reading, slot);
      reading->applied_size += wire_size (slot->chunk.bytes);
    }
  else
    wk_builder_count_at (import->builder,
                         slot->chunk.kind == WK_CHUNK_CUT ? WK_FAULT_CUT_FILE : WK_FAULT_BAD_PACKET,
                         1, slot->chunk.offset, NULL);
  report_progress (reading, slot->progress);
  return !g_cancellable_set_error_if_cancelled (import->cancellable, &reading->error) &&
         wk_builder_check (import->builder, &reading->error);
}

static gboolean
read_packets (Reading *reading, GError **error)
{
  static const WkPipelineStages stages = { read_chunk, prepare_chunk, apply_chunk };
  const guint n_workers = wk_pipeline_workers ();
  const guint n_slots = wk_pipeline_slots (n_workers);
  g_autofree Slot *slots = g_new0 (Slot, n_slots);

  reading->slots = slots;
  for (guint i = 0; i < n_slots; i++)
    {
      slots[i].packers[FALSE] = wk_block_packer_new (wk_source_is_plain (reading->import->source));
      slots[i].packers[TRUE] = wk_block_packer_new (FALSE);
    }
  wk_pipeline_run (&stages, n_workers, reading);
  for (guint i = 0; i < n_slots; i++)
    {
      wk_chunk_clear (&slots[i].chunk);
      g_clear_pointer (&slots[i].surveys, g_array_unref);
      wk_block_packer_free (slots[i].packers[FALSE]);
      wk_block_packer_free (slots[i].packers[TRUE]);
    }

  if (reading->error == NULL)
    reading->error = g_steal_pointer (&reading->read_error);
  g_clear_error (&reading->read_error);
  if (reading->error == NULL)
    return TRUE;
  g_propagate_error (error, reading->error);
  return FALSE;
}

gboolean
wk_perfetto_read (WkImport *import, GError **error)
{
  g_autoptr (WkFramer) framer =
      wk_framer_new (import->source, wk_trace_writer_folder (import->writer), import->cancellable);
  g_autoptr (WkPacketReader) packets = NULL;
  Reading reading = { .import = import, .framer = framer };
  WkSummary *summary;

  import->builder = wk_builder_new (import->writer, import->strings, WK_BUILDER_SORTING, error);
  if (import->builder == NULL)
    return FALSE;
  reading.packets = packets = wk_packet_reader_new (import, error);
  if (packets == NULL || !read_packets (&reading, error) ||
      !wk_packet_reader_finish (packets, error) ||
      !wk_ftrace_build (packets, reading.progress, error) ||
      !wk_interned_writer_finish (packets->interned, error))
    return FALSE;

  summary = wk_builder_summary (import->builder);
  summary->format = wk_string_pool_add_string (import->strings, WK_PERFETTO_FORMAT);
  summary->source_size = wk_framer_size (framer);
  summary->extent = reading.hit_limit ? WK_EXTENT_SAMPLE : WK_EXTENT_WHOLE;
  /* The format promises no order, so there is nothing to tell. */
  summary->faults[WK_FAULT_OUT_OF_ORDER] = (WkFaultCount){ 0 };
  return TRUE;
}
