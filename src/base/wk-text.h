/* Makes text from a trace fit to be shown. It must be valid UTF-8, unless said. */

#pragma once

#include <glib.h>

/* Whether @c embeds, overrides or isolates a direction. One that is left open reorders all that
 * follows it on its line. */
static inline gboolean
wk_unichar_steers (gunichar c)
{
  return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* Puts U+FFFD for each such character, in place, and returns @text. */
char *wk_text_unsteer (char *text);

/* Appends @text, unsteered and with a space for each control character. After @most characters an
 * ellipsis ends it. */
void wk_append_one_line (GString *out, const char *text, guint most);

/* The same as a new string. */
char *wk_one_line (const char *text, guint most);

/* Appends @json, a document that json-glib wrote, and a newline. That library leaves U+001F, which
 * JSON forbids, and the controls above ASCII, which a terminal obeys; this escapes them. @json may
 * be any bytes. */
void wk_append_json_document (GString *out, const char *json);
