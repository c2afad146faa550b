/* The part of reading JSON that needs the bytes in order: where in the document they are. It takes
 * them in pieces of any size, and gives the same result however they are cut. */

#pragma once

#include "wk-builder.h"
#include "wk-json-lines.h"
#include "wk-json-parser.h"

typedef struct WkJsonReader WkJsonReader;

/* Borrows @builder and @strings. The first byte is at @offset in the source. */
WkJsonReader *
wk_json_reader_new (WkBuilder *builder, WkStringPool *strings, guint64 offset, gboolean in_page);
void wk_json_reader_free (WkJsonReader *reader);

/* Gives the wk_place () of the next byte. Without this call, places are offsets. */
void wk_json_reader_locate (WkJsonReader *reader, guint64 place);

void wk_json_reader_feed (WkJsonReader *reader, WkSpan text);

/* Takes a batch that was parsed from the next bytes, in the guess that an event starts there. If
 * the guess was wrong, it reads the batch's text instead. */
void wk_json_reader_offer (WkJsonReader *reader, WkJsonBatch *batch);

/* The same, for the guess that a line of kernel text starts there. */
void wk_json_reader_offer_lines (WkJsonReader *reader, WkLineBatch *batch);

/* @is_whole is FALSE for a preview. Fails, with the cause, if there was no event. */
gboolean wk_json_reader_finish (WkJsonReader *reader, gboolean is_whole, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkJsonReader, wk_json_reader_free)
