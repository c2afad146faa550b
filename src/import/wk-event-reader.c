#include <glib/gi18n.h>

#include "art/wk-art.h"
#include "matrix/wk-matrix.h"
#include "perfetto/wk-perfetto.h"
#include "stacks/wk-stacks.h"
#include "text/wk-text-decoder.h"
#include "wk-blocks.h"
#include "wk-error.h"
#include "json/wk-json.h"

/* More than one, so that a walk by thread, or over a file that is not in order, rereads less. */
#define KEPT_BLOCKS 16
#define GLIMPSE_SIZE 1024
/* After so many glimpses in a row into one block, it is read whole. */
#define MOST_GLIMPSES 8

/* By WkEventType.is_kernel. */
#define N_ORIGINS 2

/* clang-format off */
static const struct
{
  const char *format; /* the last row is for all the others */
  const WkEventDecoder *decoders[N_ORIGINS];
} formats[] = {
  { WK_PERFETTO_FORMAT, { &wk_packet_decoder, &wk_ftrace_decoder } },
  { WK_JSON_FORMAT, { &wk_json_decoder, &wk_json_kernel_decoder } },
  { WK_ART_FORMAT, { &wk_art_decoder, &wk_art_decoder } },
  { WK_MATRIX_FORMAT, { &wk_matrix_decoder, &wk_matrix_decoder } },
  { WK_PERF_FORMAT, { &wk_perf_decoder, &wk_perf_decoder } },
  { WK_SIMPLEPERF_FORMAT, { &wk_sample_decoder, &wk_sample_decoder } },
  { WK_FOLDED_FORMAT, { &wk_sample_decoder, &wk_sample_decoder } },
  { WK_DTRACE_FORMAT, { &wk_sample_decoder, &wk_sample_decoder } },
  { NULL, { &wk_json_decoder, &wk_text_decoder } },
};
/* clang-format on */

typedef struct
{
  char *text;  /* NULL until it is needed */
  gssize size; /* 0 or less if it holds nothing */
  guint32 number;
} Block;

struct WkEventReader
{
  WkTrace *trace;
  const WkEventDecoder *const *decoders;
  gpointer states[N_ORIGINS];
  Block blocks[KEPT_BLOCKS];
  WkGlimpser *glimpser; /* NULL until a block is read */
  guint32 glimpsed;     /* the block of the last glimpse */
  guint n_glimpses;
  char glimpse[GLIMPSE_SIZE];
  GString *text; /* what the last call returned */
  GStringChunk *field_texts;
  GArray *fields;
};

WkEventReader *
wk_event_reader_new (WkTrace *trace)
{
  WkEventReader *reader = g_new0 (WkEventReader, 1);
  const char *format = wk_trace_string (trace, trace->summary->format);
  guint row = 0;

  while (formats[row].format != NULL && !g_str_equal (formats[row].format, format))
    row++;
  reader->trace = wk_trace_ref (trace);
  reader->decoders = formats[row].decoders;
  for (guint i = 0; i < N_ORIGINS; i++)
    if (reader->decoders[i]->new_state != NULL)
      reader->states[i] = reader->decoders[i]->new_state (trace);
  reader->text = g_string_new (NULL);
  reader->field_texts = g_string_chunk_new (1024);
  reader->fields = g_array_sized_new (FALSE, FALSE, sizeof (WkField), 1);
  return reader;
}

void
wk_event_reader_free (WkEventReader *reader)
{
  for (guint i = 0; i < N_ORIGINS; i++)
    if (reader->states[i] != NULL)
      reader->decoders[i]->free_state (reader->states[i]);
  for (guint i = 0; i < KEPT_BLOCKS; i++)
    g_free (reader->blocks[i].text);
  g_clear_pointer (&reader->glimpser, wk_glimpser_free);
  g_string_free (reader->text, TRUE);
  g_string_chunk_free (reader->field_texts);
  g_array_unref (reader->fields);
  wk_trace_unref (reader->trace);
  g_free (reader);
}

const WkTrace *
wk_event_reader_trace (const WkEventReader *reader)
{
  return reader->trace;
}

gboolean
wk_event_reader_fail (GError **error)
{
  g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                       _("The index does not lead to this event’s text."));
  return FALSE;
}

const char *
wk_event_reader_bytes (WkEventReader *reader, guint64 place, gsize *size, GError **error)
{
  const guint32 number = place / WK_BLOCK_SIZE;
  const gsize offset = place % WK_BLOCK_SIZE;
  Block *block = &reader->blocks[number % KEPT_BLOCKS];

  if (reader->glimpser == NULL)
    reader->glimpser = wk_glimpser_new (reader->trace);
  if (block->text == NULL)
    block->text = g_malloc (WK_BLOCK_SIZE);
  if (block->size <= 0 || block->number != number)
    {
      block->number = number;
      block->size = wk_trace_read_block (reader->trace, number, block->text, error);
      if (block->size > 0)
        wk_glimpser_vouch (reader->glimpser, number);
    }
  if (block->size < 0)
    return NULL;
  if (offset >= (gsize) block->size)
    {
      wk_event_reader_fail (error);
      return NULL;
    }
  *size = block->size - offset;
  return block->text + offset;
}

WkSpan
wk_event_reader_glimpse (WkEventReader *reader, guint64 place)
{
  const guint32 number = place / WK_BLOCK_SIZE;
  WkSpan bytes = { reader->glimpse, reader->glimpse };

  if (reader->glimpser == NULL || reader->blocks[number % KEPT_BLOCKS].number == number)
    return bytes;
  reader->n_glimpses = number == reader->glimpsed ? reader->n_glimpses + 1 : 0;
  reader->glimpsed = number;
  if (reader->n_glimpses < MOST_GLIMPSES)
    bytes.end += wk_glimpser_read (reader->glimpser, place, reader->glimpse, GLIMPSE_SIZE);
  return bytes;
}

static guint
origin_of (const WkEventReader *reader, WkEventId event)
{
  return wk_event_type (reader->trace, event)->is_kernel != 0;
}

static const char *
keep_valid (WkEventReader *reader, const char *text, gsize length)
{
  g_autofree char *mended = NULL;

  if (g_utf8_validate_len (text, length, NULL))
    return g_string_chunk_insert_len (reader->field_texts, text, (gssize) length);
  mended = g_utf8_make_valid (text, (gssize) length);
  return g_string_chunk_insert (reader->field_texts, mended);
}

static const char *
decode_line (WkEventReader *reader, WkEventId event, gboolean only_payload, GError **error)
{
  const guint origin = origin_of (reader, event);
  GString *text = g_string_truncate (reader->text, 0);
  gsize start = 0;

  if (!reader->decoders[origin]->line (reader, reader->states[origin], event, text, &start, error))
    return NULL;
  if (!only_payload)
    start = 0;
  if (g_utf8_validate_len (text->str + start, text->len - start, NULL))
    return text->str + start;
  g_string_chunk_clear (reader->field_texts);
  return keep_valid (reader, text->str + start, text->len - start);
}

const char *
wk_event_reader_line (WkEventReader *reader, WkEventId event, GError **error)
{
  return decode_line (reader, event, FALSE, error);
}

const char *
wk_event_reader_payload (WkEventReader *reader, WkEventId event, GError **error)
{
  return decode_line (reader, event, TRUE, error);
}

WkField *
wk_event_reader_add_field (
    WkEventReader *reader, const char *key, gsize key_length, const char *text, gsize length)
{
  WkField field = { keep_valid (reader, key, key_length), keep_valid (reader, text, length) };

  g_array_append_val (reader->fields, field);
  return &g_array_index (reader->fields, WkField, reader->fields->len - 1);
}

const WkField *
wk_event_reader_fields (WkEventReader *reader, WkEventId event, guint *count, GError **error)
{
  const guint origin = origin_of (reader, event);

  *count = 0;
  g_array_set_size (reader->fields, 0);
  g_string_chunk_clear (reader->field_texts);
  if (!reader->decoders[origin]->fields (reader, reader->states[origin], event, error))
    return NULL;
  *count = reader->fields->len;
  return (const WkField *) reader->fields->data;
}

/* Leaves one field for each key that both the first @n_first and the rest have. */
static void
merge_fields (GArray *fields, guint n_first)
{
  g_autoptr (GHashTable) first = g_hash_table_new (g_str_hash, g_str_equal);
  WkField *all = (WkField *) fields->data;
  guint kept = n_first;

  for (guint i = 0; i < n_first; i++)
    g_hash_table_insert (first, (gpointer) all[i].key, &all[i]);
  for (guint i = n_first; i < fields->len; i++)
    {
      WkField *same = g_hash_table_lookup (first, all[i].key);

      if (same == NULL)
        all[kept++] = all[i];
      else if (g_str_has_prefix (same->key, "args.") || g_str_has_prefix (same->key, "debug."))
        *same = all[i];
    }
  g_array_set_size (fields, kept);
}

const WkField *
wk_event_reader_arguments (WkEventReader *reader, WkEventId event, guint *count, GError **error)
{
  const WkSliceExtra *extra = wk_event_extra (reader->trace, event);
  const WkField *fields = wk_event_reader_fields (reader, event, count, error);
  guint origin;

  if (fields == NULL || extra == NULL || extra->end_event == WK_NONE)
    return fields;
  origin = origin_of (reader, extra->end_event);
  if (!reader->decoders[origin]->fields (reader, reader->states[origin], extra->end_event, error))
    {
      *count = 0;
      return NULL;
    }
  merge_fields (reader->fields, *count);
  *count = reader->fields->len;
  return (const WkField *) reader->fields->data;
}
