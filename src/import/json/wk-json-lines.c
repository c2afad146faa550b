#include "wk-json-lines.h"

#include "text/wk-document.h"
#include "wk-blocks.h"

typedef struct
{
  gsize at;       /* in the text */
  guint64 offset; /* in the source */
} Start;

struct WkJsonLines
{
  WkJsonSink *sink;
  WkTokenizer *tokenizer;
  WkDocument *document;
  WkLineBatch gathered; /* the lines that came one by one */
};

/* ---- Batches ---- */

static WkSpan
text_of (const WkLineBatch *batch)
{
  return (WkSpan){ batch->text->str, batch->text->str + batch->text->len };
}

static void
empty (WkLineBatch *batch)
{
  if (batch->text == NULL)
    {
      batch->text = g_string_new (NULL);
      batch->starts = g_array_new (FALSE, FALSE, sizeof (Start));
    }
  g_string_truncate (batch->text, 0);
  g_array_set_size (batch->starts, 0);
}

static void
append (WkLineBatch *batch, const WireJsonToken *line, guint64 offset)
{
  g_array_append_vals (batch->starts, &((Start){ batch->text->len, offset }), 1);
  wk_json_append (batch->text, line);
  g_string_append_c (batch->text, '\n');
}

static void
tokenize (WkLineBatch *batch, WkTokenizer *tokenizer)
{
  const Start *starts = (const Start *) batch->starts->data;
  guint line = 0;

  wk_tokenizer_run (tokenizer, text_of (batch), 0, FALSE, &batch->tokens);
  for (guint i = 0; i < batch->tokens.n_records; i++)
    {
      WkRecord *record = &batch->tokens.records[i];

      while (line + 1 < batch->starts->len && starts[line + 1].at <= record->place)
        line++;
      record->place = starts[line].offset;
    }
}

void
wk_line_batch_guess (WkLineBatch *batch, WkTokenizer *tokenizer, WkSpan text, guint64 offset)
{
  WkSpan rest = text;
  WireJsonToken line;

  empty (batch);
  batch->quoted = (WkSpan){ text.end, text.end };
  if (wk_json_take_line (&rest, &line) != '\n')
    return;
  batch->quoted = (WkSpan){ rest.at, rest.at };
  for (; wk_json_take_line (&rest, &line) == '\n'; batch->quoted.end = rest.at)
    append (batch, &line, offset + (line.text - text.at));
  tokenize (batch, tokenizer);
}

void
wk_line_batch_clear (WkLineBatch *batch)
{
  if (batch->text == NULL)
    return;
  wk_tokens_clear (&batch->tokens);
  g_string_free (batch->text, TRUE);
  g_array_unref (batch->starts);
}

/* ---- In order ---- */

WkJsonLines *
wk_json_lines_new (WkJsonSink *sink)
{
  WkJsonLines *lines = g_new0 (WkJsonLines, 1);

  lines->sink = sink;
  lines->tokenizer = wk_tokenizer_new (sink->strings, FALSE);
  lines->document = wk_document_new (sink->builder, sink->strings);
  empty (&lines->gathered);
  return lines;
}

void
wk_json_lines_free (WkJsonLines *lines)
{
  wk_tokenizer_free (lines->tokenizer);
  wk_document_free (lines->document);
  wk_line_batch_clear (&lines->gathered);
  g_free (lines);
}

static void
build (WkJsonLines *lines, WkLineBatch *batch)
{
  wk_document_add (lines->document, &batch->tokens, NULL, NULL);
  lines->sink->n_records += batch->tokens.n_records;
}

static void
flush (WkJsonLines *lines)
{
  tokenize (&lines->gathered, lines->tokenizer);
  build (lines, &lines->gathered);
  empty (&lines->gathered);
}

void
wk_json_lines_add (WkJsonLines *lines, const WireJsonToken *line, guint64 offset)
{
  if (lines->gathered.text->len + line->length >= WK_BLOCK_SIZE)
    flush (lines);
  append (&lines->gathered, line, offset);
}

void
wk_json_lines_add_batch (WkJsonLines *lines, WkLineBatch *batch)
{
  flush (lines);
  build (lines, batch);
}

void
wk_json_lines_finish (WkJsonLines *lines)
{
  flush (lines);
  /* It is no error if the text holds no event, since the JSON may. */
  wk_document_finish (lines->document, FALSE, NULL);
}
