/* A line of output in memory that the caller owns. What does not fit is left off. */

#pragma once

#include <glib.h>

typedef struct
{
  char *at;
  char *end;
} WkPrintout;

/* Room for a 64-bit number in any base from 8 up, with its sign. */
#define WK_PRINTOUT_DIGITS 24

static inline void
wk_printout_add (WkPrintout *line, const char *bytes, gsize length)
{
  line->at = mempcpy (line->at, bytes, MIN (length, (gsize) (line->end - line->at)));
}

static inline void
wk_printout_add_char (WkPrintout *line, char c)
{
  if (line->at < line->end)
    *line->at++ = c;
}

static inline void
wk_printout_pad (WkPrintout *line, char c, gssize count)
{
  for (; count > 0; count--)
    wk_printout_add_char (line, c);
}

static inline char
wk_printout_flatten (char c)
{
  return c == '\n' || c == '\r' ? ' ' : c;
}

/* Adds text from the trace, up to a NUL or @limit bytes. Line breaks become spaces, but for one at
 * the end, which is dropped. */
static inline void
wk_printout_add_text (WkPrintout *line, const char *text, gsize limit)
{
  gsize length = strnlen (text, MIN (limit, (gsize) (line->end - line->at)));
  char *out = line->at;

  if (length > 0 && text[length - 1] == '\n')
    length--;
  for (gsize i = 0; i < length; i++)
    out[i] = wk_printout_flatten (text[i]);
  line->at = out + length;
}

/* Writes @value backwards from @end, and returns its first digit. */
static inline char *
wk_printout_digits (char *end, guint64 value, guint base)
{
  do
    *--end = "0123456789abcdef"[value % base];
  while ((value /= base) != 0);
  return end;
}

/* Pads with zeros to @width. */
static inline void
wk_printout_add_decimal (WkPrintout *line, guint64 value, int width)
{
  char digits[WK_PRINTOUT_DIGITS];
  const char *end = digits + sizeof digits;
  const char *start = wk_printout_digits (digits + sizeof digits, value, 10);

  wk_printout_pad (line, '0', width - (end - start));
  wk_printout_add (line, start, end - start);
}

/* With 0x before it. */
static inline void
wk_printout_add_hex (WkPrintout *line, guint64 value)
{
  char digits[WK_PRINTOUT_DIGITS];
  const char *start = wk_printout_digits (digits + sizeof digits, value, 16);

  wk_printout_add (line, "0x", strlen ("0x"));
  wk_printout_add (line, start, digits + sizeof digits - start);
}
