/* What has been read of a Matrix log: its reports, and the one that is being read.
 *
 *   wk-matrix-lines.c  tells the wrappers apart, and reads bare rows and Matrix's log form
 *   wk-matrix-json.c   reads JSON, however it is escaped, prefixed or cut
 *   wk-matrix-log.c    gathers what they find
 *   wk-matrix.c        then names the methods, and lays the reports out in time */

#pragma once

#include "wk-feed.h"
#include "wk-methods.h"

/* The id of the main looper's dispatch, which is the root of most stacks. */
#define WK_MATRIX_DISPATCH 1048574

/* Matrix packs an id into 20 bits. */
#define WK_MATRIX_HIGHEST_ID 0xfffff

#define WK_MATRIX_STAMP_SIZE 32

typedef enum
{
  WK_MATRIX_NONE = 0,
  WK_MATRIX_BARE = 1 << 0,
  WK_MATRIX_PRINTED = 1 << 1, /* Matrix's own log form */
  WK_MATRIX_JSON = 1 << 2,
} WkMatrixForm;

typedef struct
{
  guint32 depth;
  guint32 id;
  guint32 count;
  gint32 cost; /* milliseconds */
} WkMatrixRow;

typedef struct
{
  WkMatrixReport report; /* all but what depends on the layout and the names; .cost may be -1 */
  guint64 first_row;
  guint64 n_rows;
  guint64 hash;  /* of its rows */
  guint32 forms; /* WkMatrixForm: all that it came in */
} WkMatrixDraft;

/* What opens and closes a JSON string at some level of escaping, such as " or \". */
typedef struct
{
  char text[16];
} WkMatrixQuote;

typedef struct
{
  WkImport *import;
  WkFileWriter rows; /* of WkMatrixRow */
  GArray *drafts;
  guint64 line;        /* the number of the one being read */
  gboolean may_be_cut; /* that line, so a number that ends with it may have lost digits */
  char stamp[WK_MATRIX_STAMP_SIZE]; /* logcat's latest */

  /* Of the report being read. */
  struct
  {
    WkMatrixDraft draft;
    WkMatrixForm form;
    char stamp[WK_MATRIX_STAMP_SIZE];
    gboolean is_report;   /* it is surely Matrix's, even if it has no rows */
    gboolean is_doubtful; /* it is a lone row behind another program's prefix */
    gboolean is_open;     /* its form has an end, which is still to come */
    gboolean is_cut;

    gint64 key_depth;    /* the braces around its latest key */
    guint keys;          /* a bit for each of JSON's that it had at that depth */
    WkMatrixQuote quote; /* what will close its stack; empty outside that */
    gboolean has_escaped_rows;
    gboolean broke_off; /* in a string, so that the next brace is another object's */
  } current;
  gint64 depth; /* of braces; only differences mean anything */
} WkMatrixLog;

/* wk-matrix-log.c */
gboolean wk_matrix_log_init (WkMatrixLog *log, WkImport *import, GError **error);
void wk_matrix_log_clear (WkMatrixLog *log);

/* Ends the current report, and begins one unless @form is WK_MATRIX_NONE. */
void wk_matrix_log_turn (WkMatrixLog *log, WkMatrixForm form);
void wk_matrix_log_add_row (WkMatrixLog *log, WkMatrixRow row);

/* Takes `depth,id,count,ms`. Leaves the span alone if it does not start with that. */
gboolean wk_matrix_take_row (WkSpan *text, WkMatrixRow *row);

/* wk-matrix-json.c. Both return whether the line had a part in a report. */
gboolean wk_matrix_scan_json (WkMatrixLog *log, WkSpan line);

/* For a line that comes while a stack's string is open. If it does not go on with that, the stack
 * was cut. */
gboolean wk_matrix_resume_stack (WkMatrixLog *log, WkSpan line);

/* wk-matrix-lines.c */
void wk_matrix_read_lines (WkMatrixLog *log, WkFeed *feed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkMatrixLog, wk_matrix_log_clear)
