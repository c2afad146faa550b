/* Turns bundles into records. It keeps nothing from one bundle to the
 * next but caches, so batches are tokenized side by side. */

#pragma once

#include "wk-ftrace-memo.h"
#include "wk-ftrace.h"
#include "wk-run-merger.h"

/* So many bytes after a bundle may be read, though they do not count. */
#define WK_FTRACE_PADDING WK_MEMO_KEY_SIZE

/* What is wrong with some events. */
typedef struct
{
  WkFault fault;
  guint64 count;
  guint64 offset;
} WkFtraceNote;

/* All zeroes may be emptied or cleared. */
typedef struct
{
  WkRecords records;
  GArray *notes;
} WkFtraceTokens;

void wk_ftrace_tokens_empty (WkFtraceTokens *tokens);
void wk_ftrace_tokens_clear (WkFtraceTokens *tokens);

typedef struct WkFtraceTokenizer WkFtraceTokenizer;

/* If @layout is unknown, states stay WK_STATE_NUMERIC. */
WkFtraceTokenizer *wk_ftrace_tokenizer_new (const WkPacketReader *reader,
                                            const WkFtrace *ftrace,
                                            WkStateLayout layout);
void wk_ftrace_tokenizer_free (WkFtraceTokenizer *tokenizer);

void wk_ftrace_tokenizer_add (WkFtraceTokenizer *tokenizer,
                              const WkBundle *bundle,
                              WireBytes bytes,
                              WkFtraceTokens *tokens);
