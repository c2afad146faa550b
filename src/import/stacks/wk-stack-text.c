#include "wk-stack-text.h"

#include "wk-block-reader.h"
#include "wk-pipeline.h"

/* Lines are parsed in order by one worker, while another reads and packs. */
#define MOST_WORKERS 2

typedef struct
{
  WkSourceBlock block;
  WkBlockPacker *packer; /* or NULL */
} Chunk;

typedef struct
{
  WkStackText *text;
  WkStackLineFunc func;
  Chunk *chunks;

  /* The read stage's. */
  WkBlockReader blocks;

  /* The apply stage's. */
  GString *begun; /* a line that began in an earlier block */
  GError *error;
} Reading;

WkSpan
wk_head_lines (const guint8 *head, gsize length)
{
  const char *text = (const char *) head;
  const char *newline = memrchr (text, '\n', length);

  if (memchr (text, '\0', length) != NULL ||
      (newline == NULL && length > 0 && memchr (text, '\r', length - 1) != NULL))
    return (WkSpan){ text, text };
  return (WkSpan){ text,
                   newline != NULL && length == WK_SOURCE_HEAD_SIZE ? newline : text + length };
}

static inline WkSpan
without_line_end (WkSpan line)
{
  while (G_UNLIKELY (wk_span_last (line) == '\r'))
    line.end--;
  wk_span_skip (&line, "\xef\xbb\xbf");
  return line;
}

WkSpan
wk_take_line (WkSpan *lines)
{
  return without_line_end (wk_span_take_part (lines, "\n"));
}

gboolean
wk_stack_text_init (
    WkStackText *text, WkImport *import, const char *format, WkBuilderMode mode, GError **error)
{
  *text = (WkStackText){ .import = import, .frames = wk_frames_new (import) };
  import->builder = wk_builder_new (import->writer, import->strings, mode, error);
  if (import->builder == NULL)
    return FALSE;
  wk_builder_summary (import->builder)->format =
      wk_string_pool_add_string (import->strings, format);
  return TRUE;
}

void
wk_stack_text_clear (WkStackText *text)
{
  g_clear_pointer (&text->frames, wk_frames_free);
}

void
wk_stack_text_count (WkStackText *text, WkFault fault, WkSpan line)
{
  wk_builder_count (text->import->builder, fault, 1, text->number, line.at, wk_span_length (line));
}

void
wk_stack_text_cut (WkStackText *text)
{
  const WkSummary *summary = wk_builder_summary (text->import->builder);

  if (summary->extent == WK_EXTENT_WHOLE && summary->faults[WK_FAULT_CUT_FILE].count == 0)
    wk_builder_count (text->import->builder, WK_FAULT_CUT_FILE, 1, text->number, NULL, 0);
}

void
wk_stack_text_skip (WkStackText *text, WkSpan line)
{
  if (text->is_unended)
    wk_stack_text_cut (text);
  else
    wk_stack_text_count (text, text->has_begun ? WK_FAULT_BAD_LINE : WK_FAULT_BANNER_LINE, line);
}

static gboolean
read_chunk (gpointer data, guint slot)
{
  Reading *reading = data;

  return wk_block_reader_next (&reading->blocks, reading->text->import,
                               &reading->chunks[slot].block);
}

static void
pack_chunk (gpointer data, guint slot, guint worker)
{
  const Chunk *chunk = &((Reading *) data)->chunks[slot];

  if (chunk->packer != NULL)
    wk_block_packer_pack (chunk->packer, chunk->block.text, chunk->block.size, chunk->block.offset);
}

static void
add_to_begun (Reading *reading, WkSpan part)
{
  if (reading->begun->len <= WK_LONGEST_STACK_LINE)
    g_string_append_len (reading->begun, part.at, (gssize) wk_span_length (part));
}

static void
finish_begun (Reading *reading)
{
  const WkSpan line = { reading->begun->str, reading->begun->str + reading->begun->len };

  reading->text->number++;
  if (wk_span_length (line) > WK_LONGEST_STACK_LINE)
    wk_stack_text_count (reading->text, WK_FAULT_LONG_LINE, line);
  else
    reading->func (reading->text, without_line_end (line));
  g_string_truncate (reading->begun, 0);
}

static gboolean
apply_chunk (gpointer data, guint slot)
{
  Reading *reading = data;
  WkStackText *text = reading->text;
  const Chunk *chunk = &reading->chunks[slot];
  WkSpan rest = { chunk->block.text, chunk->block.text + chunk->block.size };
  WkSpan line;

  if (chunk->packer != NULL)
    wk_block_packer_write (chunk->packer, text->import->writer);
  while (wk_span_take_until (&rest, "\n", &line))
    {
      if (G_UNLIKELY (reading->begun->len > 0))
        {
          add_to_begun (reading, line);
          finish_begun (reading);
        }
      else
        {
          text->number++;
          reading->func (text, without_line_end (line));
        }
      text->place = chunk->block.offset + (rest.at - chunk->block.text);
    }
  add_to_begun (reading, rest);
  text->import->progress (chunk->block.progress, text->import->user_data);
  return wk_frames_check (text->frames, &reading->error);
}

gboolean
wk_stack_text_read (WkStackText *text, WkStackLineFunc func, gboolean keeps_source, GError **error)
{
  static const WkPipelineStages stages = { read_chunk, pack_chunk, apply_chunk };
  const guint n_workers = MIN (wk_pipeline_workers (), MOST_WORKERS);
  const guint n_slots = wk_pipeline_slots (n_workers);
  WkSummary *summary = wk_builder_summary (text->import->builder);
  g_autofree Chunk *chunks = g_new0 (Chunk, n_slots);
  g_autoptr (GString) begun = g_string_new (NULL);
  Reading reading = { .text = text, .func = func, .chunks = chunks, .begun = begun };

  for (guint i = 0; i < n_slots && keeps_source; i++)
    chunks[i].packer = wk_block_packer_new (wk_source_is_plain (text->import->source));
  wk_pipeline_run (&stages, n_workers, &reading);
  for (guint i = 0; i < n_slots; i++)
    g_clear_pointer (&chunks[i].packer, wk_block_packer_free);

  if (!wk_block_reader_finish (&reading.blocks, reading.error, error))
    return FALSE;
  summary->source_size = reading.blocks.offset;
  if (reading.blocks.hit_limit)
    summary->extent = WK_EXTENT_PREVIEW;
  text->is_unended = begun->len > 0 && !reading.blocks.hit_limit;
  if (text->is_unended)
    finish_begun (&reading);
  if (text->is_unended && summary->faults[WK_FAULT_CUT_FILE].count == 0)
    wk_builder_count (text->import->builder, WK_FAULT_UNENDED_LINE, 1, 0, NULL, 0);
  return wk_frames_check (text->frames, error);
}
