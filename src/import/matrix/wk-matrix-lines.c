/* Logcat and its viewers have a dozen prefixes, so none is parsed: a row is known by how its line
 * ends, and Matrix's log form by its "|*". */

#include <glib/gi18n.h>

#include "wire-json.h"
#include "wk-error.h"
#include "wk-matrix-log.h"

#define MOST_REPORTS 1000000
/* Logcat cuts a message a little short of 4 KiB. */
#define LONGEST_WHOLE_LINE 4000

typedef struct
{
  WkMatrixLog *log;
  gboolean after_row; /* the last line that was not blank was a bare row */
} Reading;

static void
count_line (const WkMatrixLog *log, WkFault fault, WkSpan line)
{
  wk_builder_count (log->import->builder, fault, 1, log->line, line.at, wk_span_length (line));
}

/* Keeps `12-25 19:15:32.123`, with its year if it has one. */
static void
note_stamp (WkMatrixLog *log, WkSpan line)
{
  WkSpan date;
  WkSpan time;

  wk_span_skip (&line, "[ ");
  if (!wk_is_digit (wk_span_first (line)))
    return;
  date = wk_span_take_word (&line);
  time = wk_span_take_word (&line);
  if (time.end - date.at >= WK_MATRIX_STAMP_SIZE || wk_span_length (date) < 5 ||
      wk_span_length (time) < 8 || date.end[-3] != '-' || time.at[2] != ':')
    return;
  wk_span_skip_from_end (&time, ":");
  memcpy (log->stamp, date.at, time.end - date.at);
  log->stamp[time.end - date.at] = '\0';
}

/* `logcat -v process` puts the tag at the end, and `-v color` an escape sequence at both. */
static WkSpan
strip_decoration (WkSpan line)
{
  WkSpan before;

  if (wk_span_starts (line, "\033["))
    wk_span_skip_past (&line, "m");
  wk_span_skip_from_end (&line, "\033[0m");
  if (wk_span_last (line) == ')' && wk_span_length (line) > 2 && line.at[1] == '(' &&
      wk_span_take_until (&(WkSpan){ line.at, line.end }, "  (", &before))
    line = before;
  return wk_span_trim (line);
}

/* ---- Matrix's log form ---- */

static WkStringId
add_text (const WkMatrixLog *log, WkSpan text)
{
  text = wk_span_trim (text);
  return wk_span_equals (text, "null")
             ? 0
             : wk_string_pool_add (log->import->strings, text.at, wk_span_length (text));
}

static gboolean
skip_label (WkSpan *text, const char *label)
{
  if (wk_span_length (*text) < strlen (label) ||
      g_ascii_strncasecmp (text->at, label, strlen (label)) != 0)
    return FALSE;
  text->at += strlen (label);
  return TRUE;
}

static WkMatrixReport *
begin_printed (WkMatrixLog *log, const char *kind)
{
  wk_matrix_log_turn (log, WK_MATRIX_PRINTED);
  log->current.draft.report.kind = wk_string_pool_add_string (log->import->strings, kind);
  return &log->current.draft.report;
}

static void
end_printed (WkMatrixLog *log)
{
  log->current.is_open = FALSE;
  wk_matrix_log_turn (log, WK_MATRIX_NONE);
}

/* Returns the report that a line above the rows belongs to. */
static WkMatrixReport *
printed_head (WkMatrixLog *log)
{
  if (log->current.form != WK_MATRIX_PRINTED || log->current.draft.n_rows > 0)
    return begin_printed (log, "");
  return &log->current.draft.report;
}

static gboolean
parse_printed_row (WkSpan text, WkMatrixRow *row)
{
  gint32 id;
  gint32 count;

  for (row->depth = 0; wk_span_skip (&text, ".");)
    row->depth++;
  if (!wk_span_take_id (&text, &id) || id > WK_MATRIX_HIGHEST_ID)
    return FALSE;
  wk_span_skip_spaces (&text);
  if (!wk_span_take_id (&text, &count))
    return FALSE;
  wk_span_skip_spaces (&text);
  row->id = id;
  row->count = count;
  return wk_span_take_int32 (&text, &row->cost) && wk_span_is_empty (text);
}

static void
read_starred (WkMatrixLog *log, WkSpan text)
{
  WkMatrixRow row;

  if (parse_printed_row (text, &row))
    {
      if (log->current.form != WK_MATRIX_PRINTED)
        begin_printed (log, "");
      wk_matrix_log_add_row (log, row);
    }
  else if (skip_label (&text, "Scene:"))
    printed_head (log)->scene = add_text (log, text);
  else if (skip_label (&text, "StackKey:"))
    printed_head (log)->key = add_text (log, text);
  else if (skip_label (&text, "TraceStack:"))
    printed_head (log);
  else if (wk_span_first (text) == '.' || wk_is_digit (wk_span_first (text)))
    count_line (log, WK_FAULT_BAD_LINE, text);
}

/* `maybe happens Jankiness!(812ms)`, or `maybe happens ANR(5000 ms)!`. */
static void
read_heading (WkMatrixLog *log, WkSpan text)
{
  WkMatrixReport *report = begin_printed (log, wk_span_find (text, "ANR") ? "ANR" : "NORMAL");

  if (wk_span_skip_past (&text, "("))
    wk_span_take_decimal (&text, 6, &report->cost);
  log->current.is_report = log->current.is_open = TRUE;
}

static gboolean
read_printed (WkMatrixLog *log, WkSpan line)
{
  WkSpan rest = line;

  /* An ANR's JSON has "|*" in its threadStack. */
  if (wk_span_find (line, "\"") != NULL && wk_span_find (line, "threadStack") != NULL)
    return FALSE;
  if (wk_span_skip_past (&rest, "|*"))
    read_starred (log, wk_span_trim (rest));
  else if (wk_span_skip_past (&rest, ">> maybe happens "))
    read_heading (log, rest);
  else if (wk_span_skip_past (&rest, "stackKey:") && wk_span_find (rest, ",") == NULL)
    begin_printed (log, "STARTUP")->key = add_text (log, rest);
  else if (log->current.form == WK_MATRIX_PRINTED && wk_span_skip_from_end (&line, "========"))
    end_printed (log);
  else
    return FALSE;
  return TRUE;
}

/* Android Studio exports its log as JSON, with each whole message in a string. */
static gboolean
read_escaped_message (WkMatrixLog *log, WkSpan line)
{
  g_autofree char *text = NULL;
  WkSpan rest;
  WkSpan part;

  if (wk_span_find (line, "[id count cost]\\n") == NULL)
    return FALSE;
  text = g_malloc (wk_span_length (line));
  rest = (WkSpan){ text, text + wire_json_unescape (&line.at, line.end, TRUE, text) };
  while (wk_span_take_until (&rest, "\n", &part))
    read_printed (log, wk_span_trim (part));
  end_printed (log);
  return TRUE;
}

/* ---- Bare rows ---- */

/* Leaves the prefix in @line. */
static gboolean
take_last_row (WkSpan *line, WkMatrixRow *row)
{
  WkSpan text = *line;

  if (!wk_matrix_take_row (&text, row))
    {
      text.at = text.end;
      while (text.at > line->at &&
             (wk_is_digit (text.at[-1]) || text.at[-1] == ',' || text.at[-1] == '-'))
        text.at--;
      if (text.at == line->at || strchr (" \t:=", text.at[-1]) == NULL)
        return FALSE;
      line->end = text.at;
      return wk_matrix_take_row (&text, row) && wk_span_is_empty (text);
    }
  line->end = line->at;
  return wk_span_is_empty (text);
}

/* Other programs log four numbers too, such as a rectangle. */
static gboolean
read_bare (Reading *reading, WkSpan line)
{
  WkMatrixLog *log = reading->log;
  const gboolean in_stack = log->current.form == WK_MATRIX_BARE;
  WkMatrixRow row;
  gboolean is_prefixed;

  if (!take_last_row (&line, &row))
    return FALSE;
  is_prefixed = !wk_span_is_empty (line);
  if (is_prefixed && (row.id == 0 || row.count == 0 || (row.depth > 0 && !reading->after_row)))
    return FALSE;
  if (row.depth == 0 || !in_stack)
    {
      wk_matrix_log_turn (log, WK_MATRIX_BARE);
      log->current.is_doubtful = is_prefixed && row.id != WK_MATRIX_DISPATCH;
    }
  else if (log->current.is_doubtful && row.depth > 1)
    return FALSE;
  else
    log->current.is_doubtful = FALSE;
  wk_matrix_log_add_row (log, row);
  return TRUE;
}

/* ---- Lines ---- */

static gboolean
resembles_row (WkSpan line)
{
  gint32 depth;

  return wk_span_take_id (&line, &depth) && (wk_span_is_empty (line) || *line.at == ',');
}

static void
read_line (Reading *reading, WkSpan line, gboolean is_last)
{
  WkMatrixLog *log = reading->log;
  gboolean is_row;

  log->may_be_cut = is_last || wk_span_length (line) >= LONGEST_WHOLE_LINE;
  line = strip_decoration (line);
  if (wk_span_is_empty (line))
    return;
  note_stamp (log, line);
  if (log->current.quote.text[0] != '\0' && wk_matrix_resume_stack (log, line))
    return;
  is_row = read_bare (reading, line);
  reading->after_row = is_row;
  if (is_row && is_last)
    wk_builder_count (log->import->builder, WK_FAULT_UNENDED_LINE, 1, 0, NULL, 0);
  if (is_row || read_escaped_message (log, line) || read_printed (log, line) ||
      wk_matrix_scan_json (log, line))
    return;
  if (log->current.form != WK_MATRIX_BARE || !resembles_row (line))
    count_line (log, WK_FAULT_OTHER_LINE, line);
  else
    count_line (log, is_last ? WK_FAULT_CUT_FILE : WK_FAULT_BAD_LINE, line);
}

/* A whole array of reports may be one line. What follows its last brace or row is put back. */
static void
read_piece (WkMatrixLog *log, WkFeed *feed, WkSpan piece)
{
  const char *last = memrchr (piece.at, '}', wk_span_length (piece));

  if (last == NULL)
    for (last = piece.end - 1; last > piece.at && (last[-1] != '\\' || *last != 'n');)
      last--;
  if (last <= piece.at)
    {
      count_line (log, WK_FAULT_LONG_LINE, piece);
      while (wk_feed_line (feed, &piece) == WK_FEED_PIECE)
        continue;
      log->line++;
      return;
    }
  feed->rest.at = piece.end = last + 1;
  if (log->current.quote.text[0] == '\0' || !wk_matrix_resume_stack (log, piece))
    wk_matrix_scan_json (log, piece);
}

void
wk_matrix_read_lines (WkMatrixLog *log, WkFeed *feed)
{
  Reading reading = { log };
  WkFeedLine kind;
  WkSpan line;

  while (feed->error == NULL && (kind = wk_feed_line (feed, &line)) != WK_FEED_END)
    {
      if (kind == WK_FEED_PIECE)
        read_piece (log, feed, line);
      else
        {
          read_line (&reading, line, kind == WK_FEED_LAST_LINE);
          log->line++;
        }
      if (log->drafts->len > MOST_REPORTS && feed->error == NULL)
        g_set_error_literal (&feed->error, WK_ERROR, WK_ERROR_LIMIT,
                             _("The log has more than a million reports, which is the limit."));
    }
  if (log->current.is_open && !feed->hit_limit)
    wk_builder_count (log->import->builder, WK_FAULT_CUT_FILE, 1, 0, NULL, 0);
  wk_matrix_log_turn (log, WK_MATRIX_NONE);
}
