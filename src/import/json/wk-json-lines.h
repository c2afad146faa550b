/* Kernel text that is quoted in a JSON string. It is gathered into blocks for the text tokenizer,
 * and each event keeps the place of its quoted line. */

#pragma once

#include "text/wk-tokenizer.h"
#include "wk-json-event.h"
#include "wk-json-sink.h"

/* Whole lines, unquoted and tokenized. All zeroes is empty. */
typedef struct
{
  WkSpan quoted; /* where they were, if they were guessed */
  GString *text;
  GArray *starts;
  WkTokens tokens;
} WkLineBatch;

/* Guesses that @text, which is at @offset in the source, starts inside the string, and takes the
 * whole lines that follow. Batches are made side by side. */
void wk_line_batch_guess (WkLineBatch *batch, WkTokenizer *tokenizer, WkSpan text, guint64 offset);
void wk_line_batch_clear (WkLineBatch *batch);

typedef struct WkJsonLines WkJsonLines;

/* Borrows @sink. */
WkJsonLines *wk_json_lines_new (WkJsonSink *sink);
void wk_json_lines_free (WkJsonLines *lines);

/* @line is from wk_json_take_line (), and shorter than a block. */
void wk_json_lines_add (WkJsonLines *lines, const WireJsonToken *line, guint64 offset);

void wk_json_lines_add_batch (WkJsonLines *lines, WkLineBatch *batch);

void wk_json_lines_finish (WkJsonLines *lines);
