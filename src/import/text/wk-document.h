/* The part of reading kernel text that needs the lines in order: the header, the process dump and
 * lost events. It hands the records that count to the builder. */

#pragma once

#include "wk-builder.h"
#include "wk-tokenizer.h"

typedef struct WkDocument WkDocument;

/* Borrows @builder and @strings. */
WkDocument *wk_document_new (WkBuilder *builder, WkStringPool *strings);
void wk_document_free (WkDocument *document);

/* Returns TRUE to keep @note from the document. The records before it have been added. */
typedef gboolean (*WkNoteFilter) (const WkNote *note, gpointer user_data);

/* Takes each block's tokens in turn, and may change their records. @filter may be NULL. */
void
wk_document_add (WkDocument *document, WkTokens *tokens, WkNoteFilter filter, gpointer user_data);

/* Fails, with the cause, if there was no event, unless it @may_be_empty. The code is then
 * WK_ERROR_EMPTY if no line was bad either. */
gboolean wk_document_finish (WkDocument *document, gboolean may_be_empty, GError **error);

/* ---- For a filter, where the text comes in parts with other things between them ---- */

void wk_document_begin_part (WkDocument *document, gboolean is_ignored);

/* Whether the part is being read, and no line has yet shown what it holds. */
gboolean wk_document_part_is_unknown (const WkDocument *document);

/* From 1. */
guint64 wk_document_line_of (const WkDocument *document, const WkNote *note);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkDocument, wk_document_free)
