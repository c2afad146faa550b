/* A report's JSON is seldom a document. It sits in a log line, which may be cut at 4 KiB, or in
 * another JSON string, or in a cell of CSV, or has been broken into lines. So this looks only for
 * braces and for the keys that it knows, in whatever quotes they have. */

#include "wire-json.h"
#include "wk-matrix-log.h"

typedef enum
{
  KEY_STACK,
  KEY_COST,
  KEY_DETAIL,
  KEY_SCENE,
  KEY_STACK_KEY,
  KEY_THREAD_STACK,
  /* Other programs' JSON has these too. */
  KEY_TIME,
  KEY_PROCESS,
  KEY_TAG,
  N_KEYS
} Key;

static const char *const key_names[N_KEYS] = {
  "stack", "cost", "detail", "scene", "stackKey", "threadStack", "time", "process", "tag",
};

static gboolean
is_quoting (char c)
{
  return c == '"' || c == '\'' || c == '\\';
}

/* Returns the key that @before ends in, or N_KEYS. */
static Key
find_key (WkSpan before, WkMatrixQuote *quote)
{
  const char *end;

  wk_span_skip_spaces_from_end (&before);
  end = before.end;
  while (is_quoting (wk_span_last (before)) && (gsize) (end - before.end) < sizeof quote->text - 1)
    before.end--;
  if (before.end == end || end[-1] == '\\')
    return N_KEYS;
  *quote = (WkMatrixQuote){ "" };
  memcpy (quote->text, before.end, end - before.end);
  for (Key key = 0; key < N_KEYS; key++)
    {
      WkSpan rest = before;

      if (wk_span_skip_from_end (&rest, key_names[key]) &&
          wk_span_skip_from_end (&rest, quote->text))
        return key;
    }
  return N_KEYS;
}

/* Takes a string whose opening quote has been skipped. Returns FALSE if the line ends first. */
static gboolean
take_string (WkSpan *text, const WkMatrixQuote *quote, WkSpan *value)
{
  const char *start = text->at;

  while (wk_span_take_until (text, quote->text, value))
    if (wk_span_last (*value) != '\\')
      {
        value->at = start;
        return TRUE;
      }
  text->at = text->end;
  return FALSE;
}

static WkStringId
add_unescaped (const WkMatrixLog *log, WkSpan value, const WkMatrixQuote *quote)
{
  g_autofree char *text = g_strndup (value.at, wk_span_length (value));

  /* Each level of escaping doubles a quote's length. */
  for (gsize length = quote->text[0] == '\\' ? strlen (quote->text) : 1; length > 0; length /= 2)
    {
      g_autofree char *escaped = g_strdup (text);
      const char *at = escaped;

      text[wire_json_unescape (&at, at + strlen (at), TRUE, text)] = '\0';
    }
  return wk_string_pool_add_string (log->import->strings, g_strstrip (text));
}

/* ---- The stack ---- */

static gboolean
skip_escaped_space (WkSpan *text)
{
  WkSpan rest = *text;

  if (!wk_span_skip (&rest, "\\"))
    return FALSE;
  while (wk_span_skip (&rest, "\\"))
    continue;
  if (!wk_span_skip (&rest, "n") && !wk_span_skip (&rest, "r") && !wk_span_skip (&rest, "t"))
    return FALSE;
  *text = rest;
  return TRUE;
}

static void
skip_separators (WkMatrixLog *log, WkSpan *text)
{
  for (wk_span_skip_spaces (text); skip_escaped_space (text); wk_span_skip_spaces (text))
    log->current.has_escaped_rows = TRUE;
}

static void
close_stack (WkMatrixLog *log, gboolean is_cut)
{
  log->current.quote.text[0] = '\0';
  log->current.is_cut |= is_cut;
  log->current.broke_off |= is_cut && log->current.draft.n_rows > 0;
}

/* Reads rows up to the closing quote or the line's end. */
static void
take_rows (WkMatrixLog *log, WkSpan *text)
{
  for (skip_separators (log, text); !wk_span_is_empty (*text); skip_separators (log, text))
    {
      const char *start = text->at;
      WkMatrixRow row;
      WkSpan rest;

      if (wk_span_skip (text, log->current.quote.text))
        {
          close_stack (log, FALSE);
          return;
        }
      /* Where rows end in \n, one that ends with the line may have lost digits. */
      if (wk_matrix_take_row (text, &row) &&
          !(wk_span_is_empty (*text) && (log->current.has_escaped_rows || log->may_be_cut)))
        {
          wk_matrix_log_add_row (log, row);
          continue;
        }

      /* Other plugins' stacks are Java's, and have no rows at all. */
      while (log->current.draft.n_rows > 0 && !wk_span_is_empty (*text) &&
             !is_quoting (wk_span_first (*text)))
        text->at++;
      rest = *text;
      if (log->current.draft.n_rows == 0 || text->at == start ||
          !(skip_escaped_space (&rest) || wk_span_starts (rest, log->current.quote.text)))
        {
          close_stack (log, TRUE);
          return;
        }
      wk_builder_count (log->import->builder, WK_FAULT_BAD_EVENT, 1, log->line, start,
                        text->at - start);
    }
}

/* ---- Members ---- */

/* Returns FALSE if the key is of some other object. */
static gboolean
claim (WkMatrixLog *log, Key key)
{
  const gboolean is_again = (log->current.keys & 1 << key) != 0;

  if (log->current.form == WK_MATRIX_JSON && (log->current.keys & 1 << KEY_STACK) &&
      log->depth > log->current.key_depth && (!is_again || key >= KEY_TIME))
    return FALSE;
  /* Another program's line may fall between the lines of a report. */
  if (log->current.form != WK_MATRIX_JSON && log->current.is_open && key >= KEY_TIME)
    return FALSE;
  if (log->current.form != WK_MATRIX_JSON || is_again)
    wk_matrix_log_turn (log, WK_MATRIX_JSON);
  /* The keys of an envelope hold only until the report within gives its own. */
  if (log->current.keys == 0 || log->depth != log->current.key_depth)
    {
      log->current.keys = 0;
      log->current.key_depth = log->depth;
    }
  log->current.keys |= 1 << key;
  return TRUE;
}

static void
set_member (WkMatrixLog *log, Key key, WkSpan value, const WkMatrixQuote *quote)
{
  WkMatrixReport *report = &log->current.draft.report;
  WkStringId *const texts[N_KEYS] = {
    [KEY_DETAIL] = &report->kind,
    [KEY_SCENE] = &report->scene,
    [KEY_STACK_KEY] = &report->key,
    [KEY_PROCESS] = &report->process,
  };
  gint64 number;

  if (texts[key] != NULL && !wk_span_equals (value, "null"))
    *texts[key] = add_unescaped (log, value, quote);
  else if (key == KEY_COST)
    wk_span_take_decimal (&value, 6, &report->cost);
  else if (key == KEY_TIME && wk_span_take_int64 (&value, &number) && wk_span_is_empty (value))
    report->time = MAX (number, 0);
  log->current.is_report |= key == KEY_STACK_KEY || key == KEY_THREAD_STACK ||
                            (key == KEY_TAG && wk_span_starts (value, "Trace"));
}

static void
take_value (WkMatrixLog *log, Key key, const WkMatrixQuote *quote, WkSpan *text)
{
  WkSpan value;

  wk_span_skip_spaces (text);
  value.at = text->at;
  if (!wk_span_skip (text, quote->text))
    {
      while (g_ascii_isalnum (wk_span_first (*text)) || wk_span_first (*text) == '.')
        text->at++;
      value.end = text->at;
      if (!wk_span_is_empty (value) && !(wk_span_is_empty (*text) && log->may_be_cut))
        set_member (log, key, value, quote);
    }
  else if (key == KEY_STACK)
    {
      log->current.quote = *quote;
      log->current.is_open = log->depth > 0;
      take_rows (log, text);
    }
  else if (take_string (text, quote, &value))
    set_member (log, key, value, quote);
  else
    log->current.broke_off = TRUE;
}

gboolean
wk_matrix_scan_json (WkMatrixLog *log, WkSpan line)
{
  gboolean is_used = log->current.form == WK_MATRIX_JSON && line.at < line.end &&
                     (is_quoting (*line.at) || *line.at == '}');

  for (WkSpan rest = line; !wk_span_is_empty (rest);)
    {
      const char *at = rest.at++;
      WkMatrixQuote quote;
      Key key;

      if (*at == '{')
        {
          WkSpan before = { line.at, at };

          log->depth++;
          if (log->current.broke_off || wk_span_skip_from_end (&before, "content["))
            wk_matrix_log_turn (log, WK_MATRIX_NONE);
        }
      else if (*at == '}')
        {
          if (log->current.form == WK_MATRIX_JSON && log->depth <= log->current.key_depth)
            wk_matrix_log_turn (log, WK_MATRIX_NONE);
          log->depth = MAX (log->depth - 1, 0);
        }
      else if (*at == ':' && (key = find_key ((WkSpan){ line.at, at }, &quote)) != N_KEYS &&
               claim (log, key))
        {
          take_value (log, key, &quote, &rest);
          is_used |= key < KEY_TIME;
        }
    }
  return is_used;
}

static gboolean
goes_on (const WkMatrixLog *log, WkSpan text)
{
  WkMatrixRow row;

  if (!wk_span_skip (&text, log->current.quote.text))
    return wk_matrix_take_row (&text, &row);
  wk_span_skip_spaces (&text);
  return wk_span_is_empty (text) || *text.at == ',' || *text.at == '}';
}

gboolean
wk_matrix_resume_stack (WkMatrixLog *log, WkSpan line)
{
  for (; !wk_span_is_empty (line); wk_span_take_word (&line), wk_span_skip_spaces (&line))
    if (goes_on (log, line))
      {
        take_rows (log, &line);
        wk_matrix_scan_json (log, line);
        return TRUE;
      }
  close_stack (log, TRUE);
  return FALSE;
}
