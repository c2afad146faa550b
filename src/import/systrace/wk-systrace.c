/* Cuts the source into blocks of whole lines, tokenizes them on all cores, and builds them in
 * order.
 *
 * The kernel prints events in time order, so they are built as they come. If one turns out not to
 * be, the rest of the source is only stored, and a second pass sorts all blocks' records. */

#include "wk-systrace.h"

#include "wk-blocks.h"
#include "wk-head.h"
#include "wk-pipeline.h"
#include "wk-systrace-page.h"

typedef struct
{
  char text[WK_BLOCK_SIZE];
  gsize size;
  guint64 offset;
  guint32 number;
  gboolean starts_mid_line;
  double progress;
  WkBlockPacker *packer;
  WkTokens tokens;
} Chunk;

typedef struct
{
  WkImport *import;
  Chunk *chunks;
  WkTokenizer **tokenizers;
  WkTrace *stored;   /* in the second pass, for its blocks */
  gint only_storing; /* atomic */

  /* The read stage's. */
  char *rest; /* the start of a line, read with the block before */
  gsize rest_size;
  guint64 offset;
  guint32 n_blocks;
  gboolean mid_line;
  gboolean hit_limit;
  GError *read_error;

  /* The apply stage's. */
  WkDocument *document;
  WkSystracePage *page;     /* or NULL for bare text */
  double progress_in_order; /* how far the first pass came before it met disorder */
  GError *error;
} Reading;

gboolean
wk_systrace_sniff_html (const guint8 *head, gsize length)
{
  /* A page with bare carriage returns for line ends is left to the refusal that says so. */
  if (memchr (head, '\n', length) == NULL && memchr (head, '\r', length) != NULL)
    return FALSE;
  return wk_head_matches ("(?i)(^|\\n)(\\xef\\xbb\\xbf)?[ \\t]*<(!doctype html|html|script class=)",
                          head, length);
}

gboolean
wk_systrace_sniff_page (const guint8 *head, gsize length)
{
  return wk_systrace_sniff_html (head, length) &&
         wk_head_matches ("(?i)Android System Trace|trace-data|BEGIN TRACE|linuxPerfData", head,
                          length);
}

gboolean
wk_systrace_sniff_text (const guint8 *head, gsize length)
{
  WkSpan text = { (const char *) head, (const char *) head + length };

  /* Neither a file with bare carriage returns for line ends nor JSON that quotes a trace is one. */
  if (wk_head_matches ("(?i)\\A[^\\n]*\\r[^\\n\\r]|\\A(\\xef\\xbb\\xbf)?\\s*[{[]\\s*[\"{]", head,
                       length) &&
      !wk_head_matches ("(?i)\\n# tracer:", head, length))
    return FALSE;
  while (!wk_span_is_empty (text))
    {
      gboolean ends_block;
      WkSpan content = wk_line_take (&text, FALSE, &ends_block);
      WkLine line;

      if (wk_span_starts (content, "# tracer:") || wk_span_equals (content, "TRACE:") ||
          wk_span_equals (content, "PROCESS DUMP") || wk_span_starts (content, "cpus=") ||
          wk_line_parse (content, &line))
        return TRUE;
    }
  return FALSE;
}

static gssize
read_from_source (Reading *reading, Chunk *chunk)
{
  const gsize wanted = WK_BLOCK_SIZE - reading->rest_size;
  gssize size = wk_source_read (reading->import->source, chunk->text + reading->rest_size, wanted,
                                &reading->read_error);
  const char *newline;

  if (size < 0)
    return -1;
  memcpy (chunk->text, reading->rest, reading->rest_size);
  size += (gssize) reading->rest_size;
  newline = size == WK_BLOCK_SIZE ? memrchr (chunk->text, '\n', size) : NULL;
  reading->rest_size = newline != NULL ? chunk->text + size - newline - 1 : 0;
  size -= (gssize) reading->rest_size;
  memcpy (reading->rest, chunk->text + size, reading->rest_size);
  chunk->progress = wk_source_progress (reading->import->source);
  return size;
}

static gssize
read_from_store (Reading *reading, Chunk *chunk)
{
  const guint32 n_blocks = wk_trace_n_blocks (reading->stored);

  chunk->progress = (double) reading->n_blocks / n_blocks;
  if (reading->n_blocks == n_blocks)
    return 0;
  return wk_trace_read_block (reading->stored, reading->n_blocks, chunk->text,
                              &reading->read_error);
}

static gboolean
read_chunk (gpointer data, guint slot)
{
  Reading *reading = data;
  Chunk *chunk = &reading->chunks[slot];
  const guint64 limit = reading->import->limit;
  gssize size;

  if (limit > 0 && reading->offset >= limit)
    {
      reading->hit_limit = TRUE;
      return FALSE;
    }
  size = reading->stored != NULL ? read_from_store (reading, chunk)
                                 : read_from_source (reading, chunk);
  if (size <= 0)
    return FALSE;
  chunk->size = size;
  chunk->offset = reading->offset;
  chunk->number = reading->n_blocks++;
  chunk->starts_mid_line = reading->mid_line;
  reading->offset += size;
  reading->mid_line = chunk->text[size - 1] != '\n';
  return TRUE;
}

static void
work_on_chunk (gpointer data, guint slot, guint worker)
{
  Reading *reading = data;
  Chunk *chunk = &reading->chunks[slot];

  if (reading->stored == NULL)
    wk_block_packer_pack (chunk->packer, chunk->text, chunk->size, chunk->offset);
  if (!g_atomic_int_get (&reading->only_storing))
    wk_tokenizer_run (reading->tokenizers[worker],
                      (WkSpan){ chunk->text, chunk->text + chunk->size }, chunk->number,
                      chunk->starts_mid_line, &chunk->tokens);
}

/* After disorder, storing and the second pass share what is left of the bar. */
static double
overall_progress (Reading *reading, double of_pass)
{
  const double storing_share = 0.25;
  const double stored =
      reading->progress_in_order + (1 - reading->progress_in_order) * storing_share;

  if (of_pass < 0)
    return of_pass;
  if (reading->stored != NULL)
    return stored + (1 - stored) * of_pass;
  if (!g_atomic_int_get (&reading->only_storing))
    reading->progress_in_order = of_pass;
  return reading->progress_in_order + (of_pass - reading->progress_in_order) * storing_share;
}

static void
build_chunk (Reading *reading, Chunk *chunk)
{
  const WkTextBlock block = { { chunk->text, chunk->text + chunk->size },
                              chunk->offset,
                              chunk->number };

  if (reading->page != NULL)
    wk_systrace_page_add (reading->page, &chunk->tokens, &block);
  else
    wk_document_add (reading->document, &chunk->tokens, NULL, NULL);
}

static gboolean
apply_chunk (gpointer data, guint slot)
{
  Reading *reading = data;
  WkImport *import = reading->import;
  Chunk *chunk = &reading->chunks[slot];

  if (reading->stored == NULL)
    wk_block_packer_write (chunk->packer, import->writer);
  if (!g_atomic_int_get (&reading->only_storing))
    build_chunk (reading, chunk);
  if (reading->stored == NULL && wk_builder_saw_disorder (import->builder))
    g_atomic_int_set (&reading->only_storing, TRUE);
  import->progress (overall_progress (reading, chunk->progress), import->user_data);
  return !g_cancellable_set_error_if_cancelled (import->cancellable, &reading->error) &&
         wk_builder_check (import->builder, &reading->error);
}

static gboolean
run_pass (Reading *reading, WkBuilderMode mode, gboolean is_page, guint n_workers, GError **error)
{
  static const WkPipelineStages stages = { read_chunk, work_on_chunk, apply_chunk };
  WkImport *import = reading->import;

  g_clear_pointer (&reading->page, wk_systrace_page_free);
  g_clear_pointer (&reading->document, wk_document_free);
  g_clear_pointer (&import->builder, wk_builder_free);
  import->builder = wk_builder_new (import->writer, import->strings, mode, error);
  if (import->builder == NULL)
    return FALSE;
  reading->document = wk_document_new (import->builder, import->strings);
  if (is_page)
    reading->page = wk_systrace_page_new (reading->document, import->builder, import->strings);
  reading->offset = 0;
  reading->n_blocks = 0;
  reading->mid_line = FALSE;
  reading->only_storing = FALSE;

  wk_pipeline_run (&stages, n_workers, reading);
  if (reading->error == NULL)
    reading->error = g_steal_pointer (&reading->read_error);
  if (reading->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&reading->error));
  return FALSE;
}

static gboolean
run_passes (Reading *reading, gboolean is_page, guint n_workers, GError **error)
{
  WkImport *import = reading->import;
  const char *format = is_page ? WK_SYSTRACE_FORMAT : WK_FTRACE_FORMAT;
  WkSummary *summary;

  if (!run_pass (reading, WK_BUILDER_STREAMING, is_page, n_workers, error))
    return FALSE;
  if (wk_builder_saw_disorder (import->builder))
    {
      reading->stored = wk_trace_writer_map (import->writer, error);
      if (reading->stored == NULL ||
          !run_pass (reading, WK_BUILDER_SORTING, is_page, n_workers, error))
        return FALSE;
    }

  if (g_str_has_suffix (wk_source_wrappings (import->source), "trace.dat"))
    format = WK_DAT_FORMAT;
  summary = wk_builder_summary (import->builder);
  summary->format = wk_string_pool_add_string (import->strings, format);
  summary->source_size = reading->offset;
  if (reading->hit_limit)
    summary->extent = reading->stored != NULL ? WK_EXTENT_SAMPLE : WK_EXTENT_PREVIEW;
  else if (reading->mid_line && (!is_page || wk_systrace_page_is_in_text (reading->page)))
    wk_builder_count (import->builder, WK_FAULT_UNENDED_LINE, 1, 0, NULL, 0);
  return is_page ? wk_systrace_page_finish (reading->page, !reading->hit_limit, error)
                 : wk_document_finish (reading->document, FALSE, error);
}

static gboolean
read_text (WkImport *import, gboolean is_page, GError **error)
{
  const guint n_workers = wk_pipeline_workers ();
  const guint n_slots = wk_pipeline_slots (n_workers);
  g_autofree Chunk *chunks = g_new0 (Chunk, n_slots);
  g_autofree WkTokenizer **tokenizers = g_new0 (WkTokenizer *, n_workers);
  g_autofree char *rest = g_malloc (WK_BLOCK_SIZE);
  Reading reading = { .import = import, .chunks = chunks, .tokenizers = tokenizers, .rest = rest };
  gboolean done;

  for (guint i = 0; i < n_slots; i++)
    chunks[i].packer = wk_block_packer_new (wk_source_is_plain (import->source));
  for (guint i = 0; i < n_workers; i++)
    tokenizers[i] = wk_tokenizer_new (import->strings, is_page);

  done = run_passes (&reading, is_page, n_workers, error);

  for (guint i = 0; i < n_slots; i++)
    {
      wk_block_packer_free (chunks[i].packer);
      wk_tokens_clear (&chunks[i].tokens);
    }
  for (guint i = 0; i < n_workers; i++)
    wk_tokenizer_free (tokenizers[i]);
  g_clear_pointer (&reading.page, wk_systrace_page_free);
  g_clear_pointer (&reading.document, wk_document_free);
  g_clear_pointer (&reading.stored, wk_trace_unref);
  g_clear_error (&reading.read_error);
  return done;
}

gboolean
wk_systrace_read_page (WkImport *import, GError **error)
{
  return read_text (import, TRUE, error);
}

gboolean
wk_systrace_read_text (WkImport *import, GError **error)
{
  return read_text (import, FALSE, error);
}
