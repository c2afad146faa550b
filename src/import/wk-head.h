/* For telling a format from a file's first bytes. */

#pragma once

#include <glib.h>

/* @pattern is a regular expression over bytes. @head may be NULL if it is empty. */
gboolean wk_head_matches (const char *pattern, const guint8 *head, gsize length);
