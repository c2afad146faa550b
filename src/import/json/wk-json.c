/* Cuts the source into full blocks, so that an event's place is its offset, and parses them on all
 * cores.
 *
 * Nothing in a block says where its first event starts, so a worker guesses, and parses on from
 * there. The reader gets the bytes before and after that run, in order, and so knows whether the
 * guess was right. If it was not, the reader parses the block itself. A block with no event in
 * it may be kernel text in a string, and the first line of that is guessed in the same way.
 *
 * Few programs write their events in time order, so the builder always sorts. */

#include "wk-json.h"

#include "wk-block-reader.h"
#include "wk-head.h"
#include "wk-json-reader.h"
#include "wk-pipeline.h"

/* How many bytes a worker reads in objects that are no events before it gives up a block. */
#define MOST_GUESSING (2 * WK_BLOCK_SIZE)

/* Optional lines of banner, then an object or an array of them. */
#define BANNER "(?:[^\\x00-\\x08]*?\\n)??"
#define OPENING "(?:\\xef\\xbb\\xbf)?\\s*+(?:\\[[\\s,]*+)?\\{\\s*+[\"}]"
#define TRACE_KEY "\"(?:ph|traceEvents|systemTraceEvents)\"\\s*:"

typedef struct
{
  WkSourceBlock block;
  WkBlockPacker *packer;
  WkJsonBatch batch;
  WkLineBatch lines;
  gboolean has_lines; /* and so no batch */
} Chunk;

typedef struct
{
  WkJsonParser *parser;
  WkTokenizer *tokenizer; /* NULL until it is needed */
} Worker;

typedef struct
{
  WkImport *import;
  Chunk *chunks;
  Worker *workers;

  /* The read stage's. */
  WkBlockReader blocks;

  /* The apply stage's. */
  WkJsonReader *reader;
  GError *error;
} Reading;

gboolean
wk_json_sniff_trace (const guint8 *head, gsize length)
{
  return wk_head_matches (TRACE_KEY, head, length) &&
         wk_head_matches ("\\A" BANNER OPENING, head, length) &&
         !wk_head_matches ("(?m)^# tracer:", head, length);
}

gboolean
wk_json_sniff_any (const guint8 *head, gsize length)
{
  return wk_head_matches ("\\A(?:\\xef\\xbb\\xbf)?\\s*(?:\\{\\s*(?:[\"}]|\\z)|\\[\\s*(?:[]{]|\\z))",
                          head, length);
}

static gboolean
read_chunk (gpointer data, guint slot)
{
  Reading *reading = data;

  return wk_block_reader_next (&reading->blocks, reading->import, &reading->chunks[slot].block);
}

/* Returns the end of @text if it finds none. */
static const char *
guess_first_event (WkSpan text)
{
  for (gsize spent = 0; spent < MOST_GUESSING && wk_span_skip_past (&text, "{");)
    {
      const WkSpan object = { text.at - 1, text.end };
      WkJsonEvent event = { 0 };
      const char *stop;

      if (wk_json_event_parse (object, &event, &stop) == WIRE_JSON_OBJECT_END &&
          wk_json_event_is_plausible (&event))
        return object.at;
      spent += stop - object.at;
    }
  return text.end;
}

static void
work_on_chunk (gpointer data, guint slot, guint number)
{
  Reading *reading = data;
  Chunk *chunk = &reading->chunks[slot];
  Worker *worker = &reading->workers[number];
  const WkSpan text = { chunk->block.text, chunk->block.text + chunk->block.size };
  const WkSpan events = { guess_first_event (text), text.end };

  wk_block_packer_pack (chunk->packer, chunk->block.text, chunk->block.size, chunk->block.offset);
  wk_json_parser_run (worker->parser, events, chunk->block.offset + (events.at - text.at),
                      &chunk->batch);
  chunk->has_lines = FALSE;
  if (!wk_span_is_empty (events))
    return;
  if (worker->tokenizer == NULL)
    worker->tokenizer = wk_tokenizer_new (reading->import->strings, FALSE);
  wk_line_batch_guess (&chunk->lines, worker->tokenizer, text, chunk->block.offset);
  chunk->has_lines = !wk_span_is_empty (chunk->lines.quoted);
}

static gboolean
apply_chunk (gpointer data, guint slot)
{
  Reading *reading = data;
  WkImport *import = reading->import;
  Chunk *chunk = &reading->chunks[slot];
  const WkSpan guessed = chunk->has_lines ? chunk->lines.quoted : chunk->batch.text;

  wk_block_packer_write (chunk->packer, import->writer);
  wk_json_reader_feed (reading->reader, (WkSpan){ chunk->block.text, guessed.at });
  if (chunk->has_lines)
    wk_json_reader_offer_lines (reading->reader, &chunk->lines);
  else
    wk_json_reader_offer (reading->reader, &chunk->batch);
  wk_json_reader_feed (reading->reader,
                       (WkSpan){ guessed.end, chunk->block.text + chunk->block.size });
  import->progress (chunk->block.progress, import->user_data);
  return !g_cancellable_set_error_if_cancelled (import->cancellable, &reading->error) &&
         wk_builder_check (import->builder, &reading->error);
}

static void
run_pipeline (Reading *reading)
{
  static const WkPipelineStages stages = { read_chunk, work_on_chunk, apply_chunk };
  const guint n_workers = wk_pipeline_workers ();
  const guint n_slots = wk_pipeline_slots (n_workers);
  g_autofree Chunk *chunks = g_new0 (Chunk, n_slots);
  g_autofree Worker *workers = g_new0 (Worker, n_workers);

  for (guint i = 0; i < n_slots; i++)
    chunks[i].packer = wk_block_packer_new (wk_source_is_plain (reading->import->source));
  for (guint i = 0; i < n_workers; i++)
    workers[i].parser = wk_json_parser_new (reading->import->strings);
  reading->chunks = chunks;
  reading->workers = workers;

  wk_pipeline_run (&stages, n_workers, reading);

  for (guint i = 0; i < n_slots; i++)
    {
      wk_block_packer_free (chunks[i].packer);
      wk_json_batch_clear (&chunks[i].batch);
      wk_line_batch_clear (&chunks[i].lines);
    }
  for (guint i = 0; i < n_workers; i++)
    {
      wk_json_parser_free (workers[i].parser);
      g_clear_pointer (&workers[i].tokenizer, wk_tokenizer_free);
    }
}

gboolean
wk_json_read (WkImport *import, GError **error)
{
  g_autoptr (WkJsonReader) reader = NULL;
  Reading reading = { import };
  WkSummary *summary;

  import->builder = wk_builder_new (import->writer, import->strings, WK_BUILDER_SORTING, error);
  if (import->builder == NULL)
    return FALSE;
  reading.reader = reader = wk_json_reader_new (import->builder, import->strings, 0, FALSE);
  run_pipeline (&reading);
  if (!wk_block_reader_finish (&reading.blocks, reading.error, error))
    return FALSE;

  summary = wk_builder_summary (import->builder);
  summary->format = wk_string_pool_add_string (import->strings, WK_JSON_FORMAT);
  summary->source_size = reading.blocks.offset;
  if (reading.blocks.hit_limit)
    summary->extent =
        wk_builder_saw_disorder (import->builder) ? WK_EXTENT_SAMPLE : WK_EXTENT_PREVIEW;
  return wk_json_reader_finish (reader, !reading.blocks.hit_limit, error);
}
