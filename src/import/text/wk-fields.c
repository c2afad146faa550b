#include "wk-fields.h"

#include "wk-graph.h"
#include "wk-payload.h"

#define LONGEST_COMM 15

typedef struct
{
  WkFieldFunc func;
  gpointer user_data;
  gboolean is_of_scheduler;
} Sink;

static void
put (const Sink *sink, const char *key, WkSpan value)
{
  sink->func (wk_span_of (key), wk_span_trim (value), sink->user_data);
}

static void
put_number (const Sink *sink, const char *key, gint64 value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, value);
  put (sink, key, wk_span_of (text));
}

/* Finds the next word that is a key followed by @sign. It may be in a bracket: "[action=RCU]". */
static gboolean
find_key (WkSpan text, const char *sign, WkSpan *key)
{
  for (WkSpan rest = text; wk_span_skip_past (&rest, sign);)
    {
      key->at = key->end = rest.at - strlen (sign);
      while (key->at > text.at && (g_ascii_isalnum (key->at[-1]) || key->at[-1] == '_'))
        key->at--;
      if (!wk_span_is_empty (*key) && !wk_is_digit (*key->at) &&
          (key->at == text.at || key->at[-1] == ' ' || key->at[-1] == '['))
        return TRUE;
    }
  return FALSE;
}

static gboolean
ends_in (WkSpan text, const char *suffix)
{
  return wk_span_skip_from_end (&text, suffix);
}

/* A task may give itself any name, but in the scheduler's events its id comes next. */
static void
pass_name (WkSpan value, WkSpan *next)
{
  const char *start = value.at;

  for (WkSpan key; find_key (value, "=", &key) && key.at - start <= LONGEST_COMM + 1;
       value.at = key.end + 1)
    if (ends_in (key, "pid"))
      {
        *next = key;
        return;
      }
}

/* A value runs to the next key, so it may hold spaces. */
static void
put_pairs (const Sink *sink, WkSpan text, const char *sign)
{
  WkSpan key;
  gboolean more = find_key (text, sign, &key);
  WkSpan lead = { text.at, more ? key.at : text.end };

  if (!wk_span_is_empty (wk_span_trim (lead)))
    put (sink, "text", text);
  while (more)
    {
      const gboolean in_bracket = key.at > text.at && key.at[-1] == '[';
      WkSpan value = { key.end + strlen (sign), text.end };
      WkSpan next;

      more = find_key (value, sign, &next);
      if (more && sink->is_of_scheduler && ends_in (key, "comm"))
        pass_name (value, &next);
      if (more)
        {
          value.end = next.at;
          wk_span_skip_from_end (&value, "[");
        }
      value = wk_span_trim (value);
      wk_span_skip_from_end (&value, in_bracket ? "]" : ",");
      wk_span_skip_from_end (&value, "==>");
      sink->func (key, wk_span_trim (value), sink->user_data);
      if (more)
        key = next;
    }
}

/* ---- Payloads that are not "key=value" ---- */

/* Returns FALSE, having put nothing, if @payload is not in its form. */
typedef gboolean (*Splitter) (const Sink *sink, WkSpan payload);

static gboolean
put_return_value (const Sink *sink, WkSpan payload)
{
  put (sink, "ret", payload);
  return TRUE;
}

static gboolean
put_arguments (const Sink *sink, WkSpan payload)
{
  if (wk_span_skip (&payload, "("))
    wk_span_skip_from_end (&payload, ")");
  put_pairs (sink, payload, ": ");
  return TRUE;
}

static gboolean
put_marker (const Sink *sink, WkSpan payload)
{
  put (sink, "text", payload);
  return TRUE;
}

static gboolean
put_function (const Sink *sink, WkSpan payload)
{
  WkSpan function = payload;

  if (!wk_span_take_until (&payload, " <-", &function))
    payload.at = payload.end;
  put (sink, "ip", wk_kernel_symbol (function));
  wk_span_skip (&payload, "-");
  if (!wk_span_is_empty (payload))
    put (sink, "parent_ip", wk_kernel_symbol (payload));
  return TRUE;
}

static gboolean
put_call (const Sink *sink, WkSpan payload)
{
  WkGraphCall call;

  if (!wk_graph_parse_call (payload, &call))
    return FALSE;
  if (!wk_span_is_empty (call.function))
    put (sink, "func", call.function);
  if (call.duration >= 0)
    put_number (sink, "duration", call.duration);
  return TRUE;
}

/* trace-cmd's short forms get the fields of the long ones. */
static gboolean
put_short_switch (const Sink *sink, WkSpan payload)
{
  WkShortTask prev;
  WkShortTask next;
  WkSpan state;

  if (wk_span_starts (payload, "prev_comm=") ||
      !wk_parse_short_switch (payload, &prev, &state, &next))
    return FALSE;
  put (sink, "prev_comm", prev.comm);
  put_number (sink, "prev_pid", prev.tid);
  put_number (sink, "prev_prio", prev.priority);
  put (sink, "prev_state", state);
  put (sink, "next_comm", next.comm);
  put_number (sink, "next_pid", next.tid);
  put_number (sink, "next_prio", next.priority);
  return TRUE;
}

static gboolean
put_short_wakeup (const Sink *sink, WkSpan payload)
{
  WkShortTask task;
  gint32 cpu;

  if (wk_span_starts (payload, "comm=") || !wk_parse_short_wakeup (payload, &task, &cpu))
    return FALSE;
  put (sink, "comm", task.comm);
  put_number (sink, "pid", task.tid);
  put_number (sink, "prio", task.priority);
  if (cpu >= 0)
    put_number (sink, "target_cpu", cpu);
  return TRUE;
}

static const struct
{
  WkPayloadParser *parse; /* of the event's rule */
  Splitter split;
} splitters[] = {
  { wk_parse_marker_event, put_marker },
  { wk_parse_call, put_call },
  { wk_parse_switch, put_short_switch },
  { wk_parse_wakeup, put_short_wakeup },
};

/* Returns NULL if the line can only have pairs. */
static Splitter
splitter_for (const WkLine *line)
{
  const WkEventRule *rule = wk_event_rule_for (line->name);

  if (line->form == WK_LINE_SYSCALL_EXIT)
    return put_return_value;
  if (line->form == WK_LINE_SYSCALL || wk_span_starts (line->name, "sys_enter_"))
    return put_arguments;
  if (wk_span_equals (line->name, "function"))
    return put_function;
  for (guint i = 0; i < G_N_ELEMENTS (splitters); i++)
    if (splitters[i].parse == rule->parse)
      return splitters[i].split;
  return NULL;
}

void
wk_line_foreach_field (const WkLine *line, WkFieldFunc func, gpointer user_data)
{
  const Sink sink = { func, user_data, wk_span_starts (line->name, "sched_") };
  const Splitter split = splitter_for (line);

  if (split == NULL || !split (&sink, line->payload))
    put_pairs (&sink, line->payload, "=");
}
