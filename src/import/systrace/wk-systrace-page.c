#include "wk-systrace-page.h"

#include <glib/gi18n.h>

#include "wk-blocks.h"
#include "wk-error.h"
#include "json/wk-json-reader.h"

typedef enum
{
  IN_PAGE,
  IN_VIEWER, /* a script that may quote traces */
  IN_BLOCK,
  IN_UNREAD_BLOCK,
} Place;

struct WkSystracePage
{
  WkDocument *document;
  WkBuilder *builder;
  WkStringPool *strings;
  Place place;
  gboolean saw_block;

  const WkTextBlock *block;
  WkJsonReader *json;    /* while the script element holds JSON */
  const char *json_from; /* in .block, the first byte that it has not had */
  guint64 json_line;
  gboolean has_json_events;
};

WkSystracePage *
wk_systrace_page_new (WkDocument *document, WkBuilder *builder, WkStringPool *strings)
{
  WkSystracePage *page = g_new (WkSystracePage, 1);

  *page = (WkSystracePage){ document, builder, strings, IN_PAGE };
  return page;
}

void
wk_systrace_page_free (WkSystracePage *page)
{
  g_clear_pointer (&page->json, wk_json_reader_free);
  g_free (page);
}

/* ---- JSON ---- */

static void
begin_json (WkSystracePage *page, const WkNote *note, const char *from)
{
  const WkTextBlock *block = page->block;

  page->json_from = from;
  page->json_line = wk_document_line_of (page->document, note);
  page->json = wk_json_reader_new (page->builder, page->strings,
                                   block->offset + (from - block->text.at), TRUE);
}

static void
feed_json (WkSystracePage *page, const char *until)
{
  const WkTextBlock *block = page->block;

  if (page->json == NULL || until <= page->json_from)
    return;
  wk_json_reader_locate (page->json, wk_place (block->number, page->json_from - block->text.at));
  wk_json_reader_feed (page->json, (WkSpan){ page->json_from, until });
}

static void
end_json (WkSystracePage *page, gboolean is_whole)
{
  g_autoptr (WkJsonReader) json = g_steal_pointer (&page->json);
  g_autoptr (GError) error = NULL;

  if (json == NULL)
    return;
  page->has_json_events |= wk_json_reader_finish (json, is_whole, &error);
  if (g_error_matches (error, WK_ERROR, WK_ERROR_NOT_A_TRACE))
    wk_builder_count (page->builder, WK_FAULT_UNREAD_BLOCK, 1, page->json_line, NULL, 0);
}

/* ---- Script elements ---- */

/* What the page was in ends at @at. */
static void
enter (WkSystracePage *page, Place place, const char *at)
{
  feed_json (page, at);
  end_json (page, TRUE);
  page->place = place;
  page->saw_block |= place == IN_BLOCK;
  wk_document_begin_part (page->document, place == IN_VIEWER);
}

static void
skip_block (WkSystracePage *page, const WkNote *note)
{
  wk_builder_count (page->builder, WK_FAULT_UNREAD_BLOCK, 1,
                    wk_document_line_of (page->document, note), NULL, 0);
  page->place = IN_UNREAD_BLOCK;
}

/* Returns TRUE if @text is the page's, not a trace's. */
static gboolean
read_markup (WkSystracePage *page, WkSpan text)
{
  WkSpan tag = text;
  WkSpan attributes;

  if ((wk_span_skip (&tag, "<script") && wk_span_take_until (&tag, ">", &attributes) &&
       wk_span_find (attributes, "trace-data") != NULL) ||
      wk_span_starts (text, "var linuxPerfData = \""))
    enter (page, IN_BLOCK, text.at);
  else if ((page->place == IN_BLOCK || page->place == IN_UNREAD_BLOCK) &&
           !wk_span_starts (text, "</script>"))
    return FALSE;
  else
    {
      const char *opens = g_strrstr_len (text.at, (gssize) wk_span_length (text), "<script");
      const char *closes = g_strrstr_len (text.at, (gssize) wk_span_length (text), "</script>");

      if (opens != NULL || closes != NULL)
        enter (page, opens != NULL && (closes == NULL || opens > closes) ? IN_VIEWER : IN_PAGE,
               text.at);
    }
  return TRUE;
}

/* Returns TRUE if @text shows that its block holds no kernel text. */
static gboolean
read_opening (WkSystracePage *page, const WkNote *note, WkSpan text)
{
  wk_span_skip (&text, WK_TEXT_ASIDE);
  if (*text.at == '{' || *text.at == '[')
    begin_json (page, note, text.at);
  else if (wk_span_equals (text, "CGROUP DUMP"))
    skip_block (page, note);
  else
    return FALSE;
  wk_document_begin_part (page->document, TRUE);
  return TRUE;
}

static gboolean
take_note (const WkNote *note, gpointer user_data)
{
  WkSystracePage *page = user_data;
  const WkSpan text = wk_span_trim (note->text);

  if (note->kind == WK_NOTE_BLOCK_END)
    {
      enter (page, IN_PAGE, note->text.end);
      return TRUE;
    }
  if ((note->kind != WK_NOTE_PROSE && note->kind != WK_NOTE_LONG_LINE) || wk_span_is_empty (text))
    return FALSE;
  return read_markup (page, text) ||
         (wk_document_part_is_unknown (page->document) && read_opening (page, note, text));
}

void
wk_systrace_page_add (WkSystracePage *page, WkTokens *tokens, const WkTextBlock *block)
{
  page->block = block;
  page->json_from = block->text.at;
  wk_document_add (page->document, tokens, take_note, page);
  feed_json (page, block->text.end);
}

gboolean
wk_systrace_page_is_in_text (const WkSystracePage *page)
{
  return page->place == IN_BLOCK && page->json == NULL;
}

/* The document sees only that it is empty, where the page may know why. */
static void
explain_no_events (WkSystracePage *page, const GError *cause, GError **error)
{
  const gboolean is_empty = g_error_matches (cause, WK_ERROR, WK_ERROR_EMPTY);

  if (is_empty && !page->saw_block)
    g_set_error_literal (
        error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
        _("This is a web page with no trace in it, or one cut before its trace."));
  else if (is_empty && wk_builder_summary (page->builder)->faults[WK_FAULT_UNREAD_BLOCK].count > 0)
    g_set_error_literal (
        error, WK_ERROR, WK_ERROR_EMPTY,
        _("The page holds no events, only data that this version does not read."));
  else
    g_propagate_error (error, g_error_copy (cause));
}

gboolean
wk_systrace_page_finish (WkSystracePage *page, gboolean is_whole, GError **error)
{
  g_autoptr (GError) cause = NULL;

  end_json (page, FALSE);
  if (!wk_document_finish (page->document, page->has_json_events, &cause))
    {
      explain_no_events (page, cause, error);
      return FALSE;
    }
  if (is_whole && page->place == IN_BLOCK)
    wk_builder_count (page->builder, WK_FAULT_CUT_PAGE, 1, 0, NULL, 0);
  return TRUE;
}
