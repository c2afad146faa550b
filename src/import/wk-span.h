/* A piece of text being read. A function that "takes" or "skips" moves the span's start past what
 * it read; one "from the end" moves its end. After a failure the span is still valid, but may have
 * moved unless the function says otherwise. Nothing here reads outside the span. */

#pragma once

#include <string.h>

#include "wk-time.h"

typedef struct
{
  const char *at;
  const char *end;
} WkSpan;

static inline WkSpan
wk_span_of (const char *text)
{
  return (WkSpan){ text, text + strlen (text) };
}

static inline gsize
wk_span_length (WkSpan span)
{
  return span.end - span.at;
}

static inline gboolean
wk_span_is_empty (WkSpan span)
{
  return span.at == span.end;
}

/* Both return NUL for an empty span. */
static inline char
wk_span_first (WkSpan span)
{
  return span.at < span.end ? *span.at : (char) 0;
}

static inline char
wk_span_last (WkSpan span)
{
  return span.at < span.end ? span.end[-1] : (char) 0;
}

static inline gboolean
wk_is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

static inline gboolean
wk_span_starts (WkSpan span, const char *text)
{
  return wk_span_length (span) >= strlen (text) && memcmp (span.at, text, strlen (text)) == 0;
}

static inline gboolean
wk_span_equals (WkSpan span, const char *text)
{
  return wk_span_length (span) == strlen (text) && wk_span_starts (span, text);
}

static inline const char *
wk_span_find (WkSpan span, const char *text)
{
  if (text[1] == '\0')
    return memchr (span.at, text[0], wk_span_length (span));
  return memmem (span.at, wk_span_length (span), text, strlen (text));
}

/* Leaves the span alone if it does not start with @text. */
static inline gboolean
wk_span_skip (WkSpan *span, const char *text)
{
  if (!wk_span_starts (*span, text))
    return FALSE;
  span->at += strlen (text);
  return TRUE;
}

/* Leaves the span alone if it does not end with @text. */
static inline gboolean
wk_span_skip_from_end (WkSpan *span, const char *text)
{
  if (wk_span_length (*span) < strlen (text) ||
      memcmp (span->end - strlen (text), text, strlen (text)) != 0)
    return FALSE;
  span->end -= strlen (text);
  return TRUE;
}

static inline void
wk_span_skip_spaces (WkSpan *span)
{
  while (span->at < span->end && (*span->at == ' ' || *span->at == '\t'))
    span->at++;
}

static inline void
wk_span_skip_spaces_from_end (WkSpan *span)
{
  while (span->at < span->end && (span->end[-1] == ' ' || span->end[-1] == '\t'))
    span->end--;
}

static inline WkSpan
wk_span_trim (WkSpan span)
{
  wk_span_skip_spaces (&span);
  wk_span_skip_spaces_from_end (&span);
  return span;
}

/* Takes the next run of anything but spaces, and the spaces before it. */
static inline WkSpan
wk_span_take_word (WkSpan *span)
{
  WkSpan word;

  wk_span_skip_spaces (span);
  word.at = span->at;
  while (span->at < span->end && *span->at != ' ' && *span->at != '\t')
    span->at++;
  word.end = span->at;
  return word;
}

/* Takes what comes before @text into @before, and skips @text. Leaves the span alone if @text is
 * not in it. It looks for the last byte first, which in a " key=" is the rare one. */
G_ALWAYS_INLINE static inline gboolean
wk_span_take_until (WkSpan *span, const char *text, WkSpan *before)
{
  const gsize lead = strlen (text) - 1;

  if (wk_span_length (*span) <= lead)
    return FALSE;
  for (const char *last = span->at + lead;
       (last = memchr (last, text[lead], span->end - last)) != NULL; last++)
    if (memcmp (last - lead, text, lead) == 0)
      {
        *before = (WkSpan){ span->at, last - lead };
        span->at = last + 1;
        return TRUE;
      }
  return FALSE;
}

/* Takes what comes before @separator, and skips that; or else takes all that is left. */
G_ALWAYS_INLINE static inline WkSpan
wk_span_take_part (WkSpan *span, const char *separator)
{
  WkSpan part = *span;

  if (!wk_span_take_until (span, separator, &part))
    span->at = span->end;
  return part;
}

static inline gboolean
wk_span_skip_past (WkSpan *span, const char *text)
{
  WkSpan before;

  return wk_span_take_until (span, text, &before);
}

/* Fails on no digits, or on a number that needs more than 64 bits. */
G_ALWAYS_INLINE static inline gboolean
wk_span_take_unsigned (WkSpan *span, guint64 *value)
{
  const gsize always_fit = 19;
  const char *at = span->at;
  const char *safe_end = at + MIN (wk_span_length (*span), always_fit);
  guint64 sum = 0;

  for (; at < safe_end && wk_is_digit (*at); at++)
    sum = sum * 10 + (guint64) (*at - '0');
  if (G_UNLIKELY (at == safe_end))
    for (; at < span->end && wk_is_digit (*at); at++)
      if (!g_uint64_checked_mul (&sum, sum, 10) || !g_uint64_checked_add (&sum, sum, *at - '0'))
        return FALSE;
  if (at == span->at)
    return FALSE;
  span->at = at;
  *value = sum;
  return TRUE;
}

static inline gboolean
wk_span_take_int64 (WkSpan *span, gint64 *value)
{
  gboolean negative = wk_span_skip (span, "-");
  guint64 magnitude;

  if (!wk_span_take_unsigned (span, &magnitude) || magnitude > (guint64) G_MAXINT64 + negative)
    return FALSE;
  *value = (gint64) (negative ? -magnitude : magnitude);
  return TRUE;
}

static inline gboolean
wk_span_take_int32 (WkSpan *span, gint32 *value)
{
  gint64 wide;

  if (!wk_span_take_int64 (span, &wide) || wide != (gint32) wide)
    return FALSE;
  *value = (gint32) wide;
  return TRUE;
}

/* A tid, pid or CPU: never negative. */
static inline gboolean
wk_span_take_id (WkSpan *span, gint32 *value)
{
  guint64 wide;

  if (!wk_span_take_unsigned (span, &wide) || wide > G_MAXINT32)
    return FALSE;
  *value = (gint32) wide;
  return TRUE;
}

static inline gboolean
wk_span_take_id_from_end (WkSpan *span, gint32 *value)
{
  WkSpan digits = { span->end, span->end };

  while (digits.at > span->at && wk_is_digit (digits.at[-1]))
    digits.at--;
  span->end = digits.at;
  return wk_span_take_id (&digits, value);
}

/* With or without "0x". */
static inline gboolean
wk_span_take_hex (WkSpan *span, guint64 *value)
{
  const char *first;

  wk_span_skip (span, "0x");
  first = span->at;
  for (*value = 0; span->at < span->end && g_ascii_isxdigit (*span->at); span->at++)
    *value = *value << 4 | (guint64) g_ascii_xdigit_value (*span->at);
  return span->at > first && span->at - first <= 16;
}

/* Takes digits, with or without a fraction, as a time in a unit of 10^@decimals nanoseconds.
 * Digits past the nanosecond are dropped. */
G_ALWAYS_INLINE static inline gboolean
wk_span_take_decimal (WkSpan *span, guint decimals, WkTime *time)
{
  static const guint32 powers[] = { 1,      10,      100,      1000,      10000,
                                    100000, 1000000, 10000000, 100000000, 1000000000 };
  guint64 whole;
  guint32 fraction = 0;
  guint missing = decimals;

  if (!wk_span_take_unsigned (span, &whole) || whole >= (guint64) WK_TIME_MAX / powers[decimals])
    return FALSE;
  if (wk_span_skip (span, "."))
    {
      const char *at = span->at;

      for (; missing > 0 && at < span->end && wk_is_digit (*at); at++, missing--)
        fraction = fraction * 10 + (guint32) (*at - '0');
      while (at < span->end && wk_is_digit (*at))
        at++;
      span->at = at;
    }
  *time = (WkTime) (whole * powers[decimals] + (guint64) fraction * powers[missing]);
  return TRUE;
}

/* Reads the number after the first @key, such as " cpu_id=". */
static inline gboolean
wk_span_field (WkSpan span, const char *key, gint64 *value)
{
  return wk_span_skip_past (&span, key) && wk_span_take_int64 (&span, value);
}
