/* Follows a Systrace page's script elements. Kernel text in them goes to a document, JSON to a
 * reader of its own, and the rest nowhere. */

#pragma once

#include "text/wk-document.h"

typedef struct WkSystracePage WkSystracePage;

/* Borrows all three. */
WkSystracePage *
wk_systrace_page_new (WkDocument *document, WkBuilder *builder, WkStringPool *strings);
void wk_systrace_page_free (WkSystracePage *page);

/* A block of the source. */
typedef struct
{
  WkSpan text;
  guint64 offset;
  guint32 number;
} WkTextBlock;

/* In place of wk_document_add (). */
void wk_systrace_page_add (WkSystracePage *page, WkTokens *tokens, const WkTextBlock *block);

/* Whether what was added ends within a script element that holds kernel text. */
gboolean wk_systrace_page_is_in_text (const WkSystracePage *page);

/* In place of wk_document_finish (). @is_whole is FALSE for a preview. */
gboolean wk_systrace_page_finish (WkSystracePage *page, gboolean is_whole, GError **error);
