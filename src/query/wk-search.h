/* What a pattern finds in a trace. Each distinct string is matched once.
 *
 * Matches are in one order: processes, threads, then rows by start. A search keeps a bit for each
 * string and each row, and no list. It is immutable and reference-counted, and holds its trace. */

#pragma once

#include "wk-event-reader.h"
#include "wk-navigate.h"
#include "wk-pattern.h"

typedef struct WkSearch WkSearch;

typedef enum
{
  /* Of slices, threads, processes and counters. A whole number also finds a thread or a process by
   * its id. A counter's match is its first row. */
  WK_SEARCH_NAMES = 1 << 0,
  WK_SEARCH_LOG = 1 << 1,       /* a line's tag or message */
  WK_SEARCH_ARGUMENTS = 1 << 2, /* of slices; see wk_search_with_arguments () */
} WkSearchScope;

/* These scan the trace, so they belong on a worker. They fail when cancelled, and as
 * wk_matcher_check () does. An empty pattern matches nothing. */

/* Searches those of @scopes that are in the index, which are all but the arguments. */
WkSearch *wk_search_new_for (WkTrace *trace,
                             WkPattern *pattern,
                             WkSearchScope scopes,
                             GCancellable *cancellable,
                             GError **error);

/* The same for plain @text in names. */
WkSearch *
wk_search_new (WkTrace *trace, const char *text, GCancellable *cancellable, GError **error);

/* Returns a search that also has the slices with a matching argument. A pattern that holds "=" is
 * matched against "key=value", and any other against the value. It reads the trace's file on all
 * cores, and fails as wk_event_reader_line () does. It keeps @percent, unless NULL, atomically at
 * how far it is.
 * Returns: (transfer full): @search itself if that adds nothing */
WkSearch *wk_search_with_arguments (WkSearch *search,
                                    gint *percent,
                                    GCancellable *cancellable,
                                    GError **error);

WkSearch *wk_search_ref (WkSearch *search);
void wk_search_unref (WkSearch *search);

const WkTrace *wk_search_trace (const WkSearch *search);
WkPattern *wk_search_pattern (const WkSearch *search);
guint64 wk_search_count (const WkSearch *search);

/* One lookup each, for painters. Any id may be asked, WK_NONE too. */
gboolean wk_search_has_name (const WkSearch *search, WkStringId name);
gboolean wk_search_has_thread (const WkSearch *search, WkUtid utid);
gboolean wk_search_has_process (const WkSearch *search, WkUpid upid);
gboolean wk_search_has_track (const WkSearch *search, WkTrackId track); /* a row of it */
gboolean wk_search_has_row (const WkSearch *search, WkRow row);

/* Whether any of @rows is a match, in a time that does not grow with them. */
gboolean wk_search_has_rows (const WkSearch *search, WkRows rows);

/* Where matches start, in thousands of equal spans of the whole trace. */
typedef struct
{
  const guint8 *has_match; /* by span */
  guint count;
  WkTime origin; /* the start of the first */
  WkTime width;
} WkSearchMarks;

const WkSearchMarks *wk_search_marks (const WkSearch *search);

/* Returns the first argument of the slice @row that @matcher finds, which is the reader's until its
 * next call; or NULL, with @error set if it could not be read. */
const WkField *wk_search_find_argument (
    const WkSearch *search, WkMatcher *matcher, WkEventReader *reader, WkRow row, GError **error);

/* ---- In order ---- */

typedef struct
{
  WkSelection selection; /* a process, a thread or a row; it owns nothing */
  guint64 ordinal;       /* from 1 to wk_search_count () */
} WkMatch;

/* Finds the match after or before @current, wrapping round. Where @current is NULL or no match, it
 * finds the first row that starts at or after @time, or the last one before it, and wraps round
 * likewise. It costs a binary search in each lane that has a match.
 * Returns FALSE if there are no matches. */
gboolean wk_search_step (const WkSearch *search,
                         const WkSelection *current,
                         WkTime time,
                         WkDirection direction,
                         WkMatch *match);

/* Returns the ordinal of @selection, at the same cost, or 0 if it is no match. */
guint64 wk_search_ordinal (const WkSearch *search, const WkSelection *selection);

/* All matches by their place, at four bytes each. Immutable and reference-counted. */
typedef struct WkMatchList WkMatchList;

/* It belongs on a worker, and fails when cancelled or out of disk. Keeps a reference to @search. */
WkMatchList *wk_match_list_new (WkSearch *search, GCancellable *cancellable, GError **error);
WkMatchList *wk_match_list_ref (WkMatchList *list);
void wk_match_list_unref (WkMatchList *list);

WkSearch *wk_match_list_search (const WkMatchList *list);

/* @index is one less than the ordinal. */
WkSelection wk_match_list_get (const WkMatchList *list, guint64 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkSearch, wk_search_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkMatchList, wk_match_list_unref)
