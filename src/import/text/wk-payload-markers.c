/* atrace markers: a letter, a pid and fields, with pipes between them. A name may hold pipes too,
 * so a number is taken from the right. */

#include <math.h>

#include "wk-payload.h"

#define LONGEST_REAL 64

static WkStringId
intern_name (WkStringCache *strings, WkSpan name)
{
  return wk_intern (strings, wk_span_is_empty (name) ? wk_span_of ("[empty slice name]") : name);
}

static WkStringId
intern_kill (WkStringCache *strings, gint64 victim)
{
  g_autofree char *name = g_strdup_printf ("lmk %" G_GINT64_FORMAT, victim);

  return wk_intern (strings, wk_span_of (name));
}

static gboolean
parse_section (WkStringCache *strings, gint32 pid, WkSpan rest, WkRecord *record)
{
  WkSpan key;
  gint32 victim;

  record->section.pid = pid;
  record->section.key = record->section.name = intern_name (strings, rest);
  if (wk_span_take_until (&rest, "|", &key))
    record->section.key = wk_intern (strings, key);
  else if (wk_span_skip (&rest, "lmk,") && wk_span_take_id (&rest, &victim))
    record->section.kill = intern_kill (strings, victim);
  return TRUE;
}

static gboolean
parse_end (WkStringCache *strings, WkSpan rest, WkRecord *record)
{
  WkSpan key;

  record->kind = WK_RECORD_END;
  if (!wk_span_skip (&rest, "|") || !wk_span_take_id (&rest, &record->section.pid) ||
      !wk_span_skip (&rest, "|"))
    return TRUE;
  key = rest;
  wk_span_take_until (&rest, "|", &key);
  record->section.key = wk_intern (strings, key);
  return TRUE;
}

typedef gboolean (*NumberParser) (WkSpan text, WkRecord *record);

static gboolean
parse_cookie (WkSpan text, WkRecord *record)
{
  guint64 address;

  if (wk_span_skip (&text, "-"))
    text.at--;
  /* An object's address, as a cookie, may not fit a signed number. */
  else if (wk_span_take_unsigned (&text, &address))
    {
      record->async.cookie = (gint64) address;
      return wk_span_is_empty (text);
    }
  return wk_span_take_int64 (&text, &record->async.cookie) && wk_span_is_empty (text);
}

static gboolean
parse_value (WkSpan text, WkRecord *record)
{
  char copy[LONGEST_REAL];
  WkSpan rest = text;
  char *end;

  if (wk_span_take_int64 (&rest, &record->counter.integer) && wk_span_is_empty (rest))
    return TRUE;
  if (wk_span_is_empty (text) || wk_span_length (text) >= sizeof copy)
    return FALSE;
  *(char *) mempcpy (copy, text.at, wk_span_length (text)) = '\0';
  record->counter.real = g_ascii_strtod (copy, &end);
  if (*end != '\0' || !isfinite (record->counter.real))
    return FALSE;
  record->flags |= WK_RECORD_REAL;
  return TRUE;
}

/* Takes the rightmost field that is a number off @rest, with the arguments and category that
 * Chrome writes after it. */
static gboolean
take_number_from_end (WkSpan *rest, NumberParser parse, WkRecord *record)
{
  const char *pipe;

  while ((pipe = memrchr (rest->at, '|', wk_span_length (*rest))) != NULL)
    {
      WkSpan field = { pipe + 1, rest->end };

      rest->end = pipe;
      if (parse (wk_span_trim (field), record))
        return TRUE;
    }
  return FALSE;
}

/* An older low-memory killer reports its victim's pid as a counter, and then zero. */
static void
make_kill (WkStringCache *strings, WkRecord *record)
{
  const gint64 victim = record->counter.integer;

  record->kind = victim != 0 ? WK_RECORD_ASYNC_INSTANT : WK_RECORD_RAW;
  record->track = WK_TRACK_GLOBAL_SLICES;
  record->async.track_name = wk_intern (strings, wk_span_of (WK_KILLS_TRACK));
  record->async.name = intern_kill (strings, victim);
}

static gboolean
parse_counter (WkStringCache *strings, gint32 pid, WkSpan rest, WkRecord *record)
{
  gboolean is_global;

  if (!take_number_from_end (&rest, parse_value, record))
    return FALSE;
  is_global = wk_span_equals (rest, "ScreenState") || wk_span_starts (rest, "battery_stats.");
  record->track = is_global ? WK_TRACK_GLOBAL_COUNTER : WK_TRACK_PROCESS_COUNTER;
  record->counter.owner = is_global ? 0 : pid;
  record->counter.name = wk_intern (strings, rest);
  if (wk_span_equals (rest, "kill_one_process") && !(record->flags & WK_RECORD_REAL))
    make_kill (strings, record);
  return TRUE;
}

static gboolean
parse_async (WkStringCache *strings, gint32 pid, WkSpan rest, WkRecord *record)
{
  if (!take_number_from_end (&rest, parse_cookie, record))
    return FALSE;
  record->track = WK_TRACK_PROCESS_ASYNC;
  record->async.pid = pid;
  record->async.track_name = record->async.name = intern_name (strings, rest);
  return TRUE;
}

static gboolean
parse_on_track (WkStringCache *strings, gint32 pid, WkSpan rest, WkRecord *record)
{
  WkSpan track;

  if (record->kind != WK_RECORD_ASYNC_INSTANT &&
      !take_number_from_end (&rest, parse_cookie, record))
    return FALSE;
  track = rest;
  if (!wk_span_take_until (&rest, "|", &track) && record->kind != WK_RECORD_ASYNC_END)
    return FALSE;
  record->track = WK_TRACK_PROCESS_ASYNC;
  record->async.pid = pid;
  record->async.track_name = intern_name (strings, track);
  record->async.name = intern_name (strings, rest);
  record->async.nests = TRUE;
  return TRUE;
}

static void
skip_letters (WkSpan *text)
{
  while (g_ascii_isalpha (wk_span_first (*text)))
    text->at++;
}

static gboolean
parse_marker (WkStringCache *strings, WkSpan payload, WkRecord *record)
{
  static const struct
  {
    gboolean (*parse) (WkStringCache *strings, gint32 pid, WkSpan rest, WkRecord *record);
    WkRecordKind kind;
  } markers[128] = {
    ['B'] = { parse_section, WK_RECORD_BEGIN },
    ['I'] = { parse_section, WK_RECORD_INSTANT },
    ['C'] = { parse_counter, WK_RECORD_COUNTER },
    ['S'] = { parse_async, WK_RECORD_ASYNC_BEGIN },
    ['F'] = { parse_async, WK_RECORD_ASYNC_END },
    ['G'] = { parse_on_track, WK_RECORD_ASYNC_BEGIN },
    ['H'] = { parse_on_track, WK_RECORD_ASYNC_END },
    ['N'] = { parse_on_track, WK_RECORD_ASYNC_INSTANT },
  };
  const guchar letter = *payload.at++;
  gint32 pid;

  skip_letters (&payload);
  if (letter == 'E')
    return parse_end (strings, payload, record);
  if (letter >= G_N_ELEMENTS (markers) || markers[letter].parse == NULL)
    return TRUE;
  record->kind = markers[letter].kind;
  return wk_span_skip (&payload, "|") && wk_span_take_id (&payload, &pid) &&
         wk_span_skip (&payload, "|") && markers[letter].parse (strings, pid, payload, record);
}

static gboolean
looks_like_marker (WkSpan payload)
{
  gint32 pid;

  if ((wk_span_length (payload) >= 2 && payload.at[1] == '|') ||
      (wk_span_first (payload) == 'E' && wk_span_equals (wk_span_trim (payload), "E")))
    return TRUE;

  /* The kind may be spelt out, but then only a pid tells the marker from free text. */
  if (!g_ascii_isupper (wk_span_first (payload)))
    return FALSE;
  skip_letters (&payload);
  return wk_span_skip (&payload, "|") && wk_span_take_id (&payload, &pid) &&
         (wk_span_first (payload) == '|' || wk_span_is_empty (wk_span_trim (payload)));
}

/* Anything may be written to trace_marker; what is no marker stays a raw event. */
gboolean
wk_parse_marker_event (WkStringCache *strings,
                       const WkEventRule *rule,
                       WkSpan payload,
                       WkRecord *record)
{
  WkSpan rest = payload;
  gint64 milliseconds;

  if (looks_like_marker (payload))
    return parse_marker (strings, payload, record);

  /* trace-cmd puts the function that wrote it first. */
  if (wk_span_last (wk_span_take_word (&rest)) != ':')
    return TRUE;
  wk_span_skip_spaces (&rest);
  if (looks_like_marker (rest))
    return parse_marker (strings, rest, record);
  if (wk_span_field (payload, "trace_event_clock_sync: realtime_ts=", &milliseconds) &&
      milliseconds > 0 && milliseconds < WK_TIME_MAX / WK_MSEC)
    {
      record->kind = WK_RECORD_WALL_CLOCK;
      record->wall_time = milliseconds * WK_MSEC;
    }
  return TRUE;
}

/* Drivers write markers inside events of their own. Here it is no fault if one cannot be read. */
gboolean
wk_parse_unknown_event (WkStringCache *strings,
                        const WkEventRule *rule,
                        WkSpan payload,
                        WkRecord *record)
{
  if (wk_span_length (payload) > 2 && payload.at[1] == '|' && wk_is_digit (payload.at[2]) &&
      !parse_marker (strings, payload, record))
    record->kind = WK_RECORD_RAW;
  return TRUE;
}
