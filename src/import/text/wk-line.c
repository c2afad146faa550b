#include "wk-line.h"

#include "wk-graph.h"

/* A task's name may hold anything, so the columns are found by their shape, this far in at most. */
#define LONGEST_TASK_COLUMNS 512

#define COMM_COLUMN 16

#define USUAL_FRACTION 7 /* a point and six decimals */
#define SECOND_DECIMALS 9
#define MICROSECOND_DECIMALS 3

WkSpan
wk_line_take (WkSpan *text, gboolean in_page, gboolean *ends_block)
{
  WkSpan line = *text;

  if (!wk_span_take_until (text, "\n", &line))
    text->at = text->end;
  /* adb's terminal, then Windows, may each have added a carriage return. */
  while (line.at < line.end && (line.end[-1] == '\r' || line.end[-1] == '\0'))
    line.end--;
  wk_span_skip (&line, "\xef\xbb\xbf");

  *ends_block = in_page && wk_span_skip_from_end (&line, "</script>");
  if (*ends_block)
    wk_span_skip_spaces_from_end (&line);
  /* Before 2015, a page held the trace as a JavaScript string. */
  else if (in_page && !wk_span_skip_from_end (&line, "\\n\\"))
    *ends_block = wk_span_skip_from_end (&line, "\\n\";");
  return line;
}

inline gboolean
wk_line_take_cpu (WkSpan *text, guint16 *cpu)
{
  gint32 number;

  if (!wk_span_take_id (text, &number) || number >= WK_MOST_CPUS)
    return FALSE;
  *cpu = number;
  return TRUE;
}

/* A real-time kernel has more flags, but no letter of the interrupt's flag means anything else. */
inline guint8
wk_line_flags (WkSpan column)
{
  static const guint8 meanings[256] = {
    ['h'] = WK_RECORD_IN_INTERRUPT, ['H'] = WK_RECORD_IN_INTERRUPT, ['s'] = WK_RECORD_IN_INTERRUPT,
    ['z'] = WK_RECORD_IN_INTERRUPT, ['Z'] = WK_RECORD_IN_INTERRUPT,
  };
  guint8 flags = WK_RECORD_CONTEXT_KNOWN;

  for (; column.at < column.end; column.at++)
    flags |= meanings[(guchar) *column.at];
  return flags;
}

/* trace-cmd puts the name of a buffer instance, and a colon, before the task's column. */
static void
skip_instance (WkSpan *text)
{
  WkSpan before = { text->at, text->end - COMM_COLUMN };

  wk_span_skip_spaces_from_end (&before);
  if (wk_span_last (before) == ':' && *before.end == ' ')
    *text = wk_span_trim ((WkSpan){ before.end, text->end });
}

gboolean
wk_line_parse_task (WkSpan text, WkLine *line)
{
  line->pid = WK_NO_ID;
  wk_span_skip_spaces_from_end (&text);
  if (wk_span_skip_from_end (&text, ")"))
    {
      if (!wk_span_take_id_from_end (&text, &line->pid))
        line->pid = WK_NO_ID;
      while (wk_span_last (text) == ' ' || wk_span_last (text) == '-')
        text.end--;
      if (!wk_span_skip_from_end (&text, "("))
        return FALSE;
      wk_span_skip_spaces_from_end (&text);
    }
  if (!wk_span_take_id_from_end (&text, &line->tid) || !wk_span_skip_from_end (&text, "-"))
    return FALSE;
  if (line->tid == 0 || wk_span_skip_from_end (&text, "<...>"))
    text.at = text.end;
  wk_span_skip_spaces (&text);
  if (G_UNLIKELY (wk_span_length (text) > COMM_COLUMN))
    skip_instance (&text);
  line->comm = text;
  return TRUE;
}

static gboolean
parse_unnamed_body (WkSpan text, WkSpan rest, WkLine *line)
{
  gboolean is_syscall = wk_span_starts (text, "sys_");

  line->payload = rest;
  if (is_syscall && wk_span_first (rest) == '(')
    line->form = WK_LINE_SYSCALL;
  else if (is_syscall && wk_span_skip (&line->payload, " -> "))
    line->form = WK_LINE_SYSCALL_EXIT;
  else if (wk_span_find (rest, " <-") != NULL)
    {
      line->form = WK_LINE_FUNCTION;
      line->name = wk_span_of ("function");
      line->payload = text;
    }
  else if (wk_span_starts (text, "<stack trace>") || wk_span_starts (text, "<user stack trace>"))
    {
      line->name = wk_span_of (text.at[1] == 'u' ? "user_stack" : "kernel_stack");
      line->payload = text;
    }
  else
    return FALSE;
  return TRUE;
}

/* Skips letters and underscores eight at a time. They have a bit that signs and digits lack. */
static inline void
skip_letters (WkSpan *text)
{
  const guint64 letter_bits = 0x4040404040404040;

  for (; wk_span_length (*text) >= sizeof (guint64); text->at += sizeof (guint64))
    {
      const guint64 others = ~wk_word_at (text->at) & letter_bits;

      if (others != 0)
        {
          text->at += __builtin_ctzll (others) / CHAR_BIT;
          return;
        }
    }
}

G_ALWAYS_INLINE static inline gboolean
parse_body (WkSpan text, WkLine *line)
{
  static const guint8 ends_name[256] = { [':'] = TRUE, [' '] = TRUE, ['('] = TRUE };
  WkSpan rest;

  wk_span_skip_spaces (&text);
  rest = text;
  skip_letters (&rest);
  while (rest.at < rest.end && !ends_name[(guchar) *rest.at])
    rest.at++;
  line->form = WK_LINE_EVENT;
  line->name = (WkSpan){ text.at, rest.at };
  if (wk_span_is_empty (line->name))
    return FALSE;
  if (!wk_span_skip (&rest, ":"))
    return parse_unnamed_body (text, rest, line);
  wk_span_skip_spaces (&rest);
  line->payload = rest;
  return TRUE;
}

gboolean
wk_line_parse_body (WkSpan text, WkLine *line)
{
  return parse_body (text, line);
}

/* A timestamp with no fraction: microseconds in the latency format, else a counter clock's. */
static gboolean
take_whole_time (WkSpan *text, WkLine *line)
{
  WkSpan start = *text;

  if (!wk_span_take_decimal (text, 0, &line->time))
    return FALSE;
  if (!wk_span_skip (text, "us"))
    {
      line->clock = WK_CLOCK_COUNTER;
      return TRUE;
    }
  /* A mark for the delay until the next line follows. */
  text->at += !wk_span_is_empty (*text) && *text->at != ':';
  return wk_span_take_decimal (&start, MICROSECOND_DECIMALS, &line->time);
}

G_ALWAYS_INLINE static inline gboolean
parse_time_and_body (WkSpan text, WkLine *line)
{
  WkSpan rest = text;

  line->clock = WK_CLOCK_SECONDS;
  if (!wk_span_take_decimal (&rest, SECOND_DECIMALS, &line->time) ||
      (rest.at - text.at < USUAL_FRACTION || rest.at[-USUAL_FRACTION] != '.'))
    {
      WkSpan number = { text.at, rest.at };

      if (wk_span_find (number, ".") == NULL)
        {
          WkSpan whole = text;

          if (!take_whole_time (&whole, line))
            return FALSE;
          rest = whole;
        }
    }
  if (!wk_span_skip (&rest, ":"))
    return FALSE;
  /* trace-cmd report --ts-diff */
  if (wk_span_starts (rest, " (+") && !wk_span_skip_past (&rest, ")"))
    return FALSE;
  return parse_body (rest, line);
}

/* Takes "[cpu]" off @text. */
G_ALWAYS_INLINE static inline gboolean
take_cpu_column (WkSpan *text, WkLine *line)
{
  return wk_span_skip (text, "[") && wk_line_take_cpu (text, &line->cpu) &&
         wk_span_skip (text, "]");
}

G_ALWAYS_INLINE static inline gboolean
parse_after_cpu (WkSpan text, WkLine *line)
{
  line->flags = 0;
  wk_span_skip_spaces (&text);
  if (!wk_is_digit (wk_span_first (text)))
    {
      line->flags = wk_line_flags (wk_span_take_word (&text));
      wk_span_skip_spaces (&text);
    }
  return parse_time_and_body (text, line);
}

static gboolean
parse_around_cpu (WkSpan text, const char *bracket, WkLine *line)
{
  WkSpan rest = { bracket, text.end };

  return take_cpu_column (&rest, line) && wk_line_parse_task ((WkSpan){ text.at, bracket }, line) &&
         parse_after_cpu (rest, line);
}

static gboolean
parse_latency_after (WkSpan text, const char *dash, WkLine *line)
{
  const gsize fewest_flags = 3;
  WkSpan rest = { dash, text.end };
  WkSpan flags;

  wk_span_take_word (&rest);
  if (!wk_line_parse_task ((WkSpan){ text.at, rest.at }, line))
    return FALSE;
  flags = wk_span_take_word (&rest);
  if (!wk_line_take_cpu (&flags, &line->cpu) || wk_span_length (flags) < fewest_flags)
    return FALSE;
  line->flags = wk_line_flags (flags) | WK_RECORD_COMM_IS_CUT;
  wk_span_skip_spaces (&rest);
  return parse_time_and_body (rest, line);
}

static gboolean
parse_unusual (WkSpan text, WkSpan columns, WkLine *line)
{
  WkSpan rest = columns;

  if (wk_graph_parse_line (text, line))
    return TRUE;
  while (wk_span_skip_past (&rest, "-"))
    if (wk_is_digit (wk_span_first (rest)) && parse_latency_after (text, rest.at - 1, line))
      return TRUE;
  return FALSE;
}

gboolean
wk_line_parse (WkSpan text, WkLine *line)
{
  WkSpan columns = { text.at, text.at + MIN (wk_span_length (text), LONGEST_TASK_COLUMNS) };

  if (wk_span_first (text) == '#')
    return FALSE;
  for (WkSpan rest = columns; wk_span_skip_past (&rest, "[");)
    if (parse_around_cpu (text, rest.at - 1, line))
      return TRUE;
  return parse_unusual (text, columns, line);
}

/* ---- The cache ---- */

/* A task that is kept holds no bracket, so the one after it is a line's first. */
static gboolean
learn_task (WkLineCache *cache, WkSpan text, WkLineTask *task)
{
  WkLine line;

  if (wk_span_length (text) > sizeof task->text || wk_span_first (text) == '#' ||
      wk_span_find (text, "[") != NULL || !wk_line_parse_task (text, &line))
    return FALSE;
  task->tid = line.tid;
  task->pid = line.pid;
  task->comm = wk_string_cache_add (cache->strings, line.comm.at, wk_span_length (line.comm));
  task->length = wk_span_length (text);
  memcpy (task->text, text.at, task->length);
  return TRUE;
}

static inline gboolean
parse_usual (WkLineCache *cache, WkSpan text, WkLine *line, WkStringId *comm)
{
  WkLineTask *task;
  WkSpan rest;

  if (cache->bracket >= wk_span_length (text) || text.at[cache->bracket] != '[')
    {
      const char *bracket = wk_span_find (text, "[");

      if (bracket == NULL)
        return FALSE;
      cache->bracket = bracket - text.at;
    }
  rest = (WkSpan){ text.at + cache->bracket, text.end };
  if (cache->bracket == 0 || !take_cpu_column (&rest, line) || !parse_after_cpu (rest, line))
    return FALSE;

  task = &cache->tasks[line->cpu % WK_LINE_CACHE_CPUS];
  if ((task->length != cache->bracket || !wk_text_equal (task->text, text.at, task->length)) &&
      !learn_task (cache, (WkSpan){ text.at, text.at + cache->bracket }, task))
    return FALSE;
  line->tid = task->tid;
  line->pid = task->pid;
  *comm = task->comm;
  return TRUE;
}

gboolean
wk_line_parse_cached (WkLineCache *cache, WkSpan text, WkLine *line, WkStringId *comm)
{
  if (G_LIKELY (parse_usual (cache, text, line, comm)))
    return TRUE;
  if (!wk_line_parse (text, line))
    return FALSE;
  *comm = wk_string_cache_add (cache->strings, line->comm.at, wk_span_length (line->comm));
  return TRUE;
}
