/* Reads an event's line, and writes one. */

#include "text/wk-line.h"
#include "wk-kernel-text.h"
#include "wk-quoting.h"

#define COMM_COLUMN 16
#define TID_COLUMN 7

static const char *
comm_of (const WkTrace *trace, WkUtid utid)
{
  if (utid == WK_UTID_IDLE)
    return "<idle>";
  return trace->threads[utid].name != 0 ? wk_trace_string (trace, trace->threads[utid].name)
                                        : "<...>";
}

/* ---- Writing ---- */

void
wk_kernel_put_line (WkKernelText *text)
{
  GString *out = text->job->text;

  for (char *at = text->line->str; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at) && *at != '\t')
      *at = ' ';
    else if (*at == '\xc2' && (guchar) at[1] >= 0x80 &&
             (guchar) at[1] < 0xa0) /* U+0080 to U+009F */
      at[0] = at[1] = ' ';
  if (text->is_quoted)
    wk_append_json_text (out, text->line->str);
  else
    g_string_append_len (out, text->line->str, (gssize) text->line->len);
  g_string_append (out, text->is_quoted ? "\\n" : "\n");
}

static void
pad (GString *line, gsize length, gsize width)
{
  if (length < width)
    g_string_append_len (line, "                ", (gssize) (width - length));
}

/* Appends at least @n_digits, and returns how many. It is several times as quick as printf (). */
static gsize
append_digits (GString *line, guint64 number, gsize n_digits, gsize width)
{
  char digits[sizeof "18446744073709551615"];
  char *const end = digits + sizeof digits;
  char *at = end;

  for (; number > 0 || (gsize) (end - at) < n_digits; number /= 10)
    *--at = (char) ('0' + number % 10);
  pad (line, end - at, width);
  g_string_append_len (line, at, end - at);
  return end - at;
}

static void
append_time (WkKernelText *text, WkTime time)
{
  const gboolean is_coarse = time % WK_USEC == 0;

  if (text->trace->summary->clock == WK_CLOCK_COUNTER && !text->is_quoted)
    {
      append_digits (text->line, time, 1, 0);
      return;
    }
  append_digits (text->line, time / WK_SEC, 1, 5);
  append_digits (g_string_append_c (text->line, '.'), time % WK_SEC / (is_coarse ? WK_USEC : 1),
                 is_coarse ? 6 : 9, 0);
}

void
wk_kernel_put (WkKernelText *text, const WkKernelHead *head)
{
  const WkTrace *trace = text->trace;
  const WkUtid utid = head->utid != WK_NONE ? head->utid : WK_UTID_IDLE;
  const WkThread *thread = &trace->threads[utid];
  const gint64 pid = thread->upid != WK_NONE ? trace->processes[thread->upid].pid : 0;
  const char *comm = comm_of (trace, utid);
  GString *line = g_string_truncate (text->line, 0);

  /* The space keeps a long name that starts with "#" from making a comment. */
  pad (line, MIN (strlen (comm), COMM_COLUMN - (*comm == '#')), COMM_COLUMN);
  g_string_append_c (g_string_append (line, comm), '-');
  pad (line, append_digits (line, thread->tid, 1, 0), TID_COLUMN);
  g_string_append (line, pid > 0 ? " (" : " (-------");
  if (pid > 0)
    append_digits (line, pid, 1, TID_COLUMN);
  append_digits (g_string_append (line, ") ["), head->cpu != WK_NO_CPU ? head->cpu : 0, 3, 0);
  g_string_append (g_string_append (line, "] "), head->flags);
  g_string_append_c (line, ' ');
  append_time (text, MAX (head->time, 0));
  g_string_append (g_string_append (line, ": "), head->name);
  g_string_append_len (g_string_append (line, ": "), text->payload->str,
                       (gssize) text->payload->len);
  wk_kernel_put_line (text);
}

void
wk_kernel_printf (WkKernelText *text, const WkKernelHead *head, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (text->payload, format, arguments);
  va_end (arguments);
  wk_kernel_put (text, head);
  wk_export_job_step (text->job, 0, 0);
}

/* ---- Reading ---- */

/* Keeps the line's own flags where they have the shape that Perfetto takes: three letters or dots,
 * and one or two digits or dots. Of any others, it keeps what they say of interrupts. */
static void
read_flags (WkKernelText *text, WkSpan before, guint8 meaning)
{
  static const char letters[] = ".ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  WkSpan column = { 0 };

  text->flags[0] = '\0';
  if (!(meaning & WK_RECORD_CONTEXT_KNOWN))
    return;
  if (wk_span_skip_past (&before, "] "))
    column = wk_span_take_word (&before);
  if (wk_span_length (column) == 4 || wk_span_length (column) == 5)
    *(char *) mempcpy (text->flags, column.at, wk_span_length (column)) = '\0';
  if (strspn (text->flags, letters) < 3 ||
      text->flags[3 + strspn (text->flags + 3, ".0123456789abcdef")] != '\0')
    g_strlcpy (text->flags, meaning & WK_RECORD_IN_INTERRUPT ? "..h." : "....", sizeof text->flags);
}

/* Perfetto's format tells the architecture, so the slice has a name where its events have numbers.
 */
static void
name_syscall (WkKernelText *text, WkEventId event, WkKernelHead *head)
{
  const WkTrace *trace = text->trace;
  const WkTrackId track = wk_trace_thread_track (trace, head->utid, WK_TRACK_THREAD_SYSCALLS);
  const WkLane *lane = wk_trace_lane (trace, track, 0);
  const char *arguments = strchr (text->payload->str + MIN (text->payload->len, 3), ' ');
  const gssize length = arguments != NULL ? arguments - text->payload->str : -1;

  if (lane == NULL)
    return;
  for (WkRow row = wk_lane_first_from (trace, lane, wk_event_time (trace, event));
       row < lane->end && trace->data[row].event <= event; row++)
    text->syscalls[head->utid] = trace->data[row].slice.name;
  if (!g_str_has_prefix (wk_trace_string (trace, text->syscalls[head->utid]), "sys_"))
    return;
  g_string_erase (text->payload, 0, length);
  g_string_prepend (text->payload,
                    wk_trace_string (trace, text->syscalls[head->utid]) + strlen ("sys_"));
  g_string_prepend (text->payload, "NR ");
}

/* A compact switch in Perfetto's format does not always give the priority that text must have. */
static void
complete_switch (GString *payload)
{
  const char *state = strstr (payload->str, " prev_state=");

  if (state != NULL && strstr (payload->str, " prev_prio=") == NULL)
    g_string_insert (payload, state - payload->str, " prev_prio=" G_STRINGIFY (WK_NORMAL_PRIORITY));
}

gboolean
wk_kernel_read (WkKernelText *text, WkEventId event, WkKernelHead *head)
{
  WkExportJob *job = text->job;
  const WkTrace *trace = text->trace;
  const char *original = wk_event_reader_line (job->reader, event, wk_export_job_error (job));
  WkLine line;

  *head = (WkKernelHead){ wk_export_job_time (job, wk_event_time (trace, event)),
                          wk_trace_event (trace, event).utid, wk_trace_event (trace, event).cpu,
                          text->flags, wk_event_name (trace, event) };
  text->flags[0] = '\0';
  if (original != NULL && wk_line_parse (wk_span_of (original), &line))
    {
      read_flags (text, wk_span_of (original), line.flags);
      g_string_append_len (g_string_truncate (text->payload, 0), line.payload.at,
                           (gssize) wk_span_length (line.payload));
    }
  else if (original != NULL &&
           (original = wk_event_reader_payload (job->reader, event, &job->error)) != NULL)
    g_string_assign (text->payload, original);
  else
    return FALSE;

  if (text->syscalls == NULL)
    return TRUE;
  if (g_str_equal (head->name, "sched_switch"))
    complete_switch (text->payload);
  else if (g_str_equal (head->name, "sys_enter") || g_str_equal (head->name, "sys_exit"))
    name_syscall (text, event, head);
  /* Up to a CPU's first switch, compact events are of no known task, and made no rows. */
  return head->utid != WK_NONE || !g_str_has_prefix (head->name, "sched_");
}

static gboolean
is_marker (const char *text)
{
  const char *rest = text + 1;

  if (!g_ascii_isupper (*text))
    return FALSE;
  if (*text == 'E' && (*rest == '|' || rest[strspn (rest, " ")] == '\0'))
    return TRUE;
  while (g_ascii_isalpha (*rest))
    rest++;
  return rest[0] == '|' && g_ascii_isdigit (rest[1]);
}

char *
wk_kernel_marker (const WkKernelText *text)
{
  char *payload = text->payload->str;
  char *rest = payload + strcspn (payload, " ");

  if (is_marker (payload))
    return payload;
  /* trace-cmd puts the function that wrote it first. */
  if (rest == payload || rest[-1] != ':')
    return NULL;
  rest += strspn (rest, " ");
  return is_marker (rest) ? rest : NULL;
}
