/* Text from a trace, for a terminal, HTML or SVG. */

#pragma once

#include <glib.h>

/* Appends @text as valid UTF-8 on one line, with control characters spelt out: "\n", "\x1b". */
void wk_append_for_terminal (GString *out, const char *text);

/* The same as a new string. */
char *wk_spell_out (const char *text);

/* Returns how many cells of a terminal @text takes; it must be valid UTF-8. */
guint wk_terminal_width (const char *text);

/* Appends HTML or XML, in which the argument of each "%s" is spelt out and then escaped. The only
 * other conversions are "%d" and "%u". */
void wk_append_markup (GString *out, const char *format, ...) G_GNUC_PRINTF (2, 3);
