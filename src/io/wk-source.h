/* A source gives the bytes of a trace in order, with every wrapping taken off: compression,
 * archives, `atrace -z`, UTF-16 and trace.dat, which becomes ftrace text. Wrappings are told by
 * content and may nest. One thread uses a source at a time. */

#pragma once

#include <gio/gio.h>

typedef struct WkSource WkSource;

/* How much of the content a WkSourceAccept and wk_source_head () see, unless it is shorter. */
#define WK_SOURCE_HEAD_SIZE ((gsize) 64 * 1024)

/* Says whether content that starts with @head is a trace. It picks the member of an archive. */
typedef gboolean (*WkSourceAccept) (const guint8 *head, gsize length);

/* Opens @path, or standard input for "-". Content that is no archive is returned whatever @accept
 * says of it; NULL accepts any member. Errors give the cause but not the file's name, which the
 * caller adds. */
WkSource *
wk_source_open (const char *path, WkSourceAccept accept, GCancellable *cancellable, GError **error);
void wk_source_free (WkSource *source);

/* Returns the start of the content without consuming it. Valid until the first read. */
const guint8 *wk_source_head (const WkSource *source, gsize *length);

/* Fills @buffer, short only at the end of the content. Returns -1 when cancelled, past a limit or
 * on an I/O error. A cut or damaged wrapping is no error: the content ends early, and
 * wk_source_damage () says why, as in wk-message.h. */
gssize wk_source_read (WkSource *source, void *buffer, gsize size, GError **error);

/* Whether this is a regular file whose byte N is byte N of the content, so it can be read again. */
gboolean wk_source_is_plain (const WkSource *source);

/* Whether it reads the regular file that is open as @fd. */
gboolean wk_source_is_of (const WkSource *source, int fd);

/* The share of the file read so far, or a negative number for a pipe. */
double wk_source_progress (const WkSource *source);

/* The wrappings from the outside in, such as "gzip, tar"; empty for none. */
const char *wk_source_wrappings (const WkSource *source);

/* The archive member that is being read, or NULL. */
const char *wk_source_member (const WkSource *source);

/* After the last read: how many other files the archive holds. */
guint wk_source_other_members (const WkSource *source);

/* After the last read: a translated sentence on why the content ended early, or NULL. */
const char *wk_source_damage (const WkSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkSource, wk_source_free)
