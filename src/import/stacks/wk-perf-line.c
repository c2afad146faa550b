#include "wk-perf-line.h"

#include "wk-symbols.h"

#define SECOND_DECIMALS 9
#define FEWEST_DECIMALS 3

/* A comm may hold anything, so the columns are found by their shape, this far in at most. */
#define MOST_WORDS_BEFORE_TIME 16

/* Numbers are told apart by the widths that perf pads them to, here with the space before. */
#define PERIOD_WIDTH 11
#define LATENCY_CPU_WIDTH 4

#define LONGEST_ADDRESS 16

static inline gboolean
is_space (char c)
{
  return c == ' ' || c == '\t';
}

static inline gboolean
is_hex (char c)
{
  return wk_is_digit (c) || (guchar) (c - 'a') < 6;
}

static gboolean
is_address (WkSpan word)
{
  for (const char *at = word.at; at < word.end; at++)
    if (!is_hex (*at))
      return FALSE;
  return !wk_span_is_empty (word) && wk_span_length (word) <= LONGEST_ADDRESS;
}

static gboolean
is_made_of (WkSpan word, const char *letters)
{
  for (const char *at = word.at; at < word.end; at++)
    if (*at == '\0' || strchr (letters, *at) == NULL)
      return FALSE;
  return !wk_span_is_empty (word);
}

static gboolean
parse_count (WkSpan word, gint64 *count)
{
  gint64 value;

  if (!wk_span_take_int64 (&word, &value) || !wk_span_is_empty (word) || value < 0)
    return FALSE;
  *count = value;
  return TRUE;
}

/* Returns the last word of @text, and sets @before to the rest without the spaces between. */
static WkSpan
last_word (WkSpan text, WkSpan *before)
{
  WkSpan word;

  wk_span_skip_spaces_from_end (&text);
  word = (WkSpan){ text.end, text.end };
  while (word.at > text.at && !is_space (word.at[-1]))
    word.at--;
  *before = (WkSpan){ text.at, word.at };
  wk_span_skip_spaces_from_end (before);
  return word;
}

static gboolean
parse_time (WkSpan word, WkPerfHeader *header)
{
  WkSpan rest = word;
  guint64 part;
  const char *point;

  if (!wk_span_skip_from_end (&rest, ":") || !wk_span_take_unsigned (&rest, &part) ||
      !wk_span_skip (&rest, "."))
    return FALSE;
  point = rest.at;
  if (!wk_span_take_unsigned (&rest, &part) || !wk_span_is_empty (rest) ||
      rest.at - point < FEWEST_DECIMALS)
    return FALSE;
  header->has_time = TRUE;
  if (!wk_span_take_decimal (&word, SECOND_DECIMALS, &header->time))
    header->time = -1;
  return TRUE;
}

static gboolean
parse_ids (WkSpan word, WkPerfHeader *header)
{
  gint32 pid = WK_NO_ID;
  gint32 tid;

  if (!wk_span_take_int32 (&word, &tid))
    return FALSE;
  if (wk_span_skip (&word, "/"))
    {
      pid = tid;
      if (!wk_span_take_int32 (&word, &tid))
        return FALSE;
    }
  if (!wk_span_is_empty (word) || pid < WK_NO_ID || tid < WK_NO_ID)
    return FALSE;
  header->pid = pid;
  header->tid = tid;
  return header->has_tid = TRUE;
}

static gboolean
parse_cpu (WkSpan word, WkPerfHeader *header)
{
  gint32 cpu;

  if (!wk_span_take_int32 (&word, &cpu) || !wk_span_is_empty (word))
    return FALSE;
  header->cpu = cpu >= 0 && cpu < WK_MOST_CPUS ? cpu : WK_NO_CPU;
  return TRUE;
}

static gboolean
parse_cpu_column (WkSpan word, WkPerfHeader *header)
{
  return wk_span_skip (&word, "[") && wk_span_skip_from_end (&word, "]") &&
         parse_cpu (word, header);
}

/* With --Latency, the CPU has no brackets. */
static gboolean
parse_latency_cpu (WkSpan word, WkSpan before, WkPerfHeader *header)
{
  WkSpan rest;

  return word.end - before.end == LATENCY_CPU_WIDTH && word.at - before.end > 1 &&
         is_made_of (last_word (before, &rest), "0123456789/") && parse_cpu (word, header);
}

/* The columns before the time, from the last to the first. What remains is the comm. */
static void
parse_task (WkSpan text, WkPerfHeader *header)
{
  WkSpan before;
  WkSpan word = last_word (text, &before);
  WkSpan earlier;

  /* -F +tod */
  if (wk_span_find (word, ":") != NULL && is_made_of (word, "0123456789:.") &&
      is_made_of (last_word (before, &earlier), "0123456789-"))
    word = last_word (text = earlier, &before);
  if (is_made_of (word, "KUHGgMESp") && is_made_of (last_word (before, &earlier), "0123456789/[]"))
    word = last_word (text = before, &before);
  if (parse_cpu_column (word, header) || parse_latency_cpu (word, before, header))
    word = last_word (text = before, &before);
  header->comm = wk_span_trim (parse_ids (word, header) ? before : text);
}

static gboolean
is_event (WkSpan word)
{
  return (wk_span_length (word) > 1 && wk_span_last (word) == ':') ||
         wk_span_starts (word, WK_PERF_OWN_RECORD);
}

/* Finds the frame at the end of @text, which starts at the end of a word or of nothing. Earlier
 * addresses are those of data. */
static const char *
find_frame (WkSpan text)
{
  WkSpan trimmed = wk_span_trim (text);
  const gboolean has_module = wk_span_last (trimmed) == ')';
  const char *found = NULL;

  for (WkSpan rest = { text.at, trimmed.end }; rest.at < rest.end;)
    {
      const char *start = rest.at;
      const WkSpan word = wk_span_take_word (&rest);
      const gboolean is_first = start == text.at;

      if (!is_address (word))
        continue;
      /* A tracepoint may print an address too, but pads none. */
      if (word.end - start >= WK_PERF_ADDRESS_WIDTH
              ? is_first || has_module || found != NULL || word.at - start > 1
              : is_first && has_module && wk_span_find (rest, " (") != NULL)
        found = word.at;
    }
  return found;
}

static void
parse_body (WkSpan text, WkPerfHeader *header)
{
  WkSpan rest = text;
  WkSpan word = wk_span_take_word (&rest);
  WkSpan after = rest;
  const WkSpan next = wk_span_take_word (&after);
  const char *frame;

  if ((is_event (next) || word.end - text.at < WK_PERF_ADDRESS_WIDTH) &&
      parse_count (word, &header->period))
    {
      text = rest;
      word = next;
      rest = after;
    }
  if (is_event (word))
    {
      wk_span_skip_from_end (&word, ":");
      header->event = word;
      /* The name of PERF_RECORD_FORK runs on into its ids. */
      if (wk_span_starts (word, WK_PERF_OWN_RECORD) && wk_span_find (word, "(") != NULL)
        header->event.end = rest.at = wk_span_find (word, "(");
      text = rest;
    }
  frame = wk_span_starts (word, WK_PERF_OWN_RECORD) ? NULL : find_frame (text);
  header->payload = wk_span_trim ((WkSpan){ text.at, frame != NULL ? frame : text.end });
  header->frame = wk_span_trim ((WkSpan){ frame != NULL ? frame : text.end, text.end });
}

/* With no time between them, the body begins at the period, the event or the frame. */
static const char *
find_body (WkSpan line)
{
  const char *period = NULL;

  for (WkSpan rest = line; rest.at < rest.end;)
    {
      const char *start = rest.at;
      const WkSpan word = wk_span_take_word (&rest);
      const gssize width = word.end - start;
      gint64 count;

      if (is_event (word) || (width >= WK_PERF_ADDRESS_WIDTH && is_address (word)))
        return period != NULL ? period : start;
      if (!wk_span_is_empty (word))
        period =
            width + (start == line.at) >= PERIOD_WIDTH && parse_count (word, &count) ? start : NULL;
    }
  return period != NULL ? period : line.end;
}

void
wk_perf_parse_header (WkSpan line, WkPerfHeader *header)
{
  WkSpan rest = line;
  const char *body;

  *header = (WkPerfHeader){
    .pid = WK_NO_ID,
    .tid = WK_NO_ID,
    .cpu = WK_NO_CPU,
    .time = -1,
    .period = -1,
    .event = { line.at, line.at },
  };
  for (guint i = 0; i < MOST_WORDS_BEFORE_TIME && rest.at < rest.end; i++)
    {
      const WkSpan word = wk_span_take_word (&rest);

      if (parse_time (word, header))
        {
          parse_task ((WkSpan){ line.at, word.at }, header);
          parse_body (rest, header);
          return;
        }
    }
  body = find_body (line);
  parse_task ((WkSpan){ line.at, body }, header);
  parse_body ((WkSpan){ body, line.end }, header);
}

/* The usual frame, with no branch on its digits: a tab, a padded address and a space. */
static inline gboolean
split_padded_frame (WkSpan line, WkSpan *address, WkSpan *rest)
{
  const guchar *column = (const guchar *) line.at + 1;
  guint8 n_digits = 0;
  guint8 n_spaces = 0;

  if (wk_span_length (line) <= WK_PERF_ADDRESS_WIDTH || *line.at != '\t' ||
      line.at[WK_PERF_ADDRESS_WIDTH] != ' ')
    return FALSE;
  for (int i = 0; i < LONGEST_ADDRESS; i++)
    {
      n_digits += ((guchar) (column[i] - '0') < 10) | ((guchar) (column[i] - 'a') < 6);
      n_spaces += (column[i] == ' ') & (column[i - 1] <= ' ');
    }
  *rest = (WkSpan){ line.at + WK_PERF_ADDRESS_WIDTH, line.end };
  *address = (WkSpan){ rest->at - n_digits, rest->at };
  return n_digits > 0 && n_digits + n_spaces == LONGEST_ADDRESS;
}

gboolean
wk_perf_split_frame (WkSpan line, WkSpan *address, WkSpan *rest)
{
  if (G_LIKELY (split_padded_frame (line, address, rest)))
    return TRUE;
  wk_span_skip_spaces (&line);
  address->at = line.at;
  while (line.at < line.end && is_hex (*line.at))
    line.at++;
  address->end = line.at;
  *rest = line;
  return !wk_span_is_empty (*address) && wk_span_length (*address) <= LONGEST_ADDRESS &&
         (wk_span_is_empty (line) || is_space (*line.at));
}

/* Takes " (module)" off the end. Both a symbol and a path may hold parentheses of their own. */
static WkSpan
take_module (WkSpan *text)
{
  const char *open = NULL;
  WkSpan module = { text->end, text->end };
  guint depth = 0;

  if (wk_span_last (*text) != ')')
    return module;
  for (const char *at = text->end; at-- > text->at && open == NULL;)
    {
      depth += (*at == ')') - (*at == '(');
      if (depth == 0)
        open = at;
    }
  if (open == NULL || open == text->at || open[-1] != ' ')
    {
      open = wk_span_find (*text, " (/");
      if (open == NULL)
        return module;
      open++;
    }
  module = (WkSpan){ open + 1, text->end - 1 };
  text->end = open;
  return module;
}

gboolean
wk_perf_has_module (WkSpan frame)
{
  wk_span_skip_spaces_from_end (&frame);
  return !wk_span_is_empty (take_module (&frame));
}

WkStackFrame
wk_perf_parse_frame (WkStringPool *strings, WkSpan text)
{
  WkSpan module;

  wk_span_skip_spaces_from_end (&text);
  module = take_module (&text);
  text = wk_span_trim (text);
  module.end = module.at + wk_symbol_without_offset (module.at, wk_span_length (module));
  wk_span_skip_from_end (&module, " (deleted)");
  if (wk_span_equals (module, "inlined") || wk_span_equals (module, "[unknown]") ||
      wk_span_equals (module, "unknown"))
    module.end = module.at;
  /* report_sample.py writes "libc.so[+1f2e]" for want of a symbol. */
  if (wk_span_last (text) == ']' && wk_span_find (text, "[+") != NULL)
    text.end = text.at;
  return wk_stack_frame (strings, text, module);
}

WkPerfLineKind
wk_perf_line_kind (WkSpan line, gboolean in_chain, WkPerfHeader *header)
{
  const char first = wk_span_first (line);
  WkSpan address;
  WkSpan rest;

  if (wk_span_starts (line, "\t\t") || wk_span_equals (line, "\ttracing data:"))
    return WK_PERF_DETAIL;
  if (first == '\t' && wk_perf_split_frame (line, &address, &rest))
    return WK_PERF_FRAME;
  if (wk_span_is_empty (wk_span_trim (line)))
    return WK_PERF_BLANK;
  if (wk_span_starts (line, "# ") || wk_span_starts (line, "#\t") || wk_span_equals (line, "#") ||
      (first == '|' && wk_is_digit (wk_span_first ((WkSpan){ line.at + 1, line.end }))))
    return WK_PERF_COMMENT;

  wk_perf_parse_header (line, header);
  if (header->has_time)
    return WK_PERF_HEADER;
  /* Pasting has taken its indent. A comm may look like an address too, but has a tid after it. */
  if (in_chain && (!header->has_tid || wk_span_is_empty (header->comm)) &&
      wk_perf_split_frame (line, &address, &rest) && wk_perf_has_module (rest))
    return WK_PERF_FRAME;
  if (first != ' ')
    return WK_PERF_HEADER;
  /* A terminal has made spaces of its tab. */
  if (in_chain && wk_span_starts (line, "    ") && wk_perf_split_frame (line, &address, &rest))
    return WK_PERF_FRAME;
  if (wk_span_starts (line, "  ") && !is_space (line.at[2]) && wk_span_is_empty (header->event) &&
      wk_span_is_empty (header->frame))
    return WK_PERF_DETAIL;
  return WK_PERF_HEADER;
}
