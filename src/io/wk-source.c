/* Opening looks at the head of the innermost stream, adds a stream for the wrapping that it sees,
 * and repeats. In an archive it does so for one member after another, and takes the streams off
 * again where they lead to no trace. */

#include "wk-source.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#include "wk-archive.h"
#include "wk-codec-stream.h"
#include "wk-dat-stream.h"
#include "wk-error.h"
#include "wk-file-stream.h"
#include "wk-message.h"

#define MAX_WRAPPINGS 8

struct WkSource
{
  WkStreamContext context;
  WkSourceAccept accept;
  WkStream *stream;    /* the innermost; the source owns the whole chain */
  GPtrArray *archives; /* of WkArchive, from the inside out */
  const guint8 *head;
  gsize head_length;
  char *wrappings;
  gboolean can_reopen;
  gboolean finished;
};

static const WkCodec *const codecs[] = {
  &wk_codec_gzip, &wk_codec_zstd, &wk_codec_xz, &wk_codec_zlib, &wk_codec_utf16,
};

/* How `atrace -z` starts: as it was written, and after one or two of adb's terminals. */
static const struct
{
  const char *banner;
  const WkCodec *repair;
} atrace_forms[] = {
  { "TRACE:\n", NULL },
  { "TRACE:\r\n", &wk_codec_crlf },
  { "TRACE:\r\r\n", &wk_codec_crcrlf },
};

static gboolean unwrap (WkSource *source, guint depth, GError **error);

/* Frees the streams inside @kept, which may be NULL. */
static void
drop_streams (WkSource *source, const WkStream *kept)
{
  while (source->stream != kept)
    {
      WkStream *outer = source->stream->outer;

      wk_stream_free (source->stream);
      source->stream = outer;
    }
}

static gboolean
add_codec (WkSource *source)
{
  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (codecs[i]->detect (source->head, source->head_length))
      {
        source->stream = wk_codec_stream_new (source->stream, codecs[i], codecs[i]->name);
        return TRUE;
      }
  return FALSE;
}

/* Only text may stand before the banner, so a binary trace that quotes it is left alone. */
static gboolean
add_atrace (WkSource *source)
{
  gsize text_length = strnlen ((const char *) source->head, source->head_length);

  for (gsize i = 0; i < G_N_ELEMENTS (atrace_forms); i++)
    {
      gsize banner_length = strlen (atrace_forms[i].banner);
      const guint8 *banner =
          memmem (source->head, text_length, atrace_forms[i].banner, banner_length);
      gsize start = banner != NULL ? banner - source->head + banner_length : source->head_length;

      if (!wk_codec_zlib.detect (source->head + start, source->head_length - start))
        continue;

      wk_stream_consume (source->stream, start);
      if (atrace_forms[i].repair != NULL)
        source->stream = wk_codec_stream_new (source->stream, atrace_forms[i].repair, NULL);
      source->stream = wk_codec_stream_new (source->stream, &wk_codec_zlib, "atrace -z");
      return TRUE;
    }
  return FALSE;
}

/* A Perfetto trace starts with a newline, and a method trace with a line, so one that came through
 * adb's terminal shows it. */
static gboolean
add_terminal_repair (WkSource *source)
{
  const gsize start =
      WK_HAS_MAGIC (source->head, source->head_length, "*version") ? strlen ("*version") : 0;
  const guint8 *head = source->head + start;
  const gsize length = source->head_length - start;
  const gboolean twice = WK_HAS_MAGIC (head, length, "\r\r\n");

  if (!(twice || WK_HAS_MAGIC (head, length, "\r\n")) ||
      (start == 0 && memchr (head, '\0', length) == NULL))
    return FALSE;
  source->stream =
      wk_codec_stream_new (source->stream, twice ? &wk_codec_crcrlf : &wk_codec_crlf, NULL);
  return TRUE;
}

static gboolean
add_dat (WkSource *source, GError **error)
{
  WkStream *text = wk_dat_stream_new (source->stream, error);

  if (text != NULL)
    source->stream = text;
  return text != NULL;
}

/* Unwraps the member that is the innermost stream. Fails if it is no trace. */
static gboolean
try_member (WkSource *source, guint depth, GError **error)
{
  guint archives = source->archives->len;

  if (!unwrap (source, depth, error))
    return FALSE;
  if (source->archives->len > archives ||
      (source->head_length > 0 &&
       (source->accept == NULL || source->accept (source->head, source->head_length))))
    return TRUE;

  if (!wk_message_blame (wk_stream_damage (source->stream), error))
    g_set_error_literal (error, WK_ERROR, WK_ERROR_NOT_A_TRACE, "");
  return FALSE;
}

/* @member_damage is what was wrong with the first member that could not be read, or NULL. */
static void
explain_no_trace (const WkSource *source,
                  const WkArchive *archive,
                  const char *member_damage,
                  GError **error)
{
  WkArchiveCounts counts = wk_archive_counts (archive);

  if (counts.encrypted > 0)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                         _("The archive is protected by a password. Unpack it first."));
  else if (wk_message_blame (wk_stream_damage (source->stream), error) ||
           wk_message_blame (member_damage, error) ||
           wk_message_blame (wk_archive_damage (archive), error))
    return;
  else if (counts.files == 0)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_NOT_A_TRACE, _("The archive holds no files."));
  else
    g_set_error (error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                 ngettext ("The archive holds %u file, and it is not a trace.",
                           "The archive holds %u files, and none is a trace.", counts.files),
                 counts.files);
}

static gboolean
enter_archive (WkSource *source, const char *format, guint depth, GError **error)
{
  WkStream *outer = source->stream;
  g_autoptr (WkArchive) archive = wk_archive_new (outer, format);
  g_autofree char *member_damage = NULL;
  WkStream *member;

  while (wk_archive_next (archive, &member, error))
    {
      g_autoptr (GError) refusal = NULL;

      if (member == NULL)
        {
          explain_no_trace (source, archive, member_damage, error);
          return FALSE;
        }

      source->stream = member;
      if (try_member (source, depth, &refusal))
        {
          g_ptr_array_add (source->archives, g_steal_pointer (&archive));
          return TRUE;
        }
      drop_streams (source, outer);

      if (refusal->domain != WK_ERROR || refusal->code == WK_ERROR_LIMIT)
        {
          g_propagate_error (error, g_steal_pointer (&refusal));
          return FALSE;
        }
      if (refusal->code == WK_ERROR_DAMAGED && member_damage == NULL)
        member_damage =
            wk_message_new ("%s: %s", wk_archive_member_name (archive), refusal->message);
    }
  return FALSE;
}

/* Takes off all wrappings, of which @depth are off already, and sets the head. */
static gboolean
unwrap (WkSource *source, guint depth, GError **error)
{
  for (; depth <= MAX_WRAPPINGS; depth++)
    {
      const char *format;

      source->head =
          wk_stream_peek (source->stream, WK_SOURCE_HEAD_SIZE, &source->head_length, error);
      if (source->head == NULL)
        return FALSE;
      source->head_length = MIN (source->head_length, WK_SOURCE_HEAD_SIZE);
      if (source->head_length == 0)
        return !wk_message_blame (wk_stream_damage (source->stream), error);

      format = wk_archive_detect (source->head, source->head_length);
      if (format != NULL)
        return enter_archive (source, format, depth + 1, error);
      if (wk_dat_detect (source->head, source->head_length))
        {
          if (!add_dat (source, error))
            return FALSE;
        }
      else if (!add_codec (source) && !add_atrace (source) && !add_terminal_repair (source))
        return TRUE;
    }

  g_set_error (error, WK_ERROR, WK_ERROR_LIMIT,
               _("The file is packed more than %d layers deep. Unpack it first."), MAX_WRAPPINGS);
  return FALSE;
}

static char *
list_wrappings (const WkStream *stream)
{
  GString *list = g_string_new (NULL);

  for (; stream != NULL; stream = stream->outer)
    if (stream->name != NULL)
      g_string_prepend (list->len > 0 ? g_string_prepend (list, ", ") : list, stream->name);
  return g_string_free (list, FALSE);
}

WkSource *
wk_source_open (const char *path, WkSourceAccept accept, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkSource) source = g_new0 (WkSource, 1);

  g_set_object (&source->context.cancellable, cancellable);
  source->accept = accept;
  source->archives = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_archive_free);
  source->can_reopen = !g_str_equal (path, "-");
  source->stream = wk_file_stream_open (path, &source->context, error);
  if (source->stream == NULL || !unwrap (source, 0, error))
    return NULL;

  source->wrappings = list_wrappings (source->stream);
  return g_steal_pointer (&source);
}

void
wk_source_free (WkSource *source)
{
  g_ptr_array_unref (source->archives);
  drop_streams (source, NULL);
  g_clear_object (&source->context.cancellable);
  g_free (source->wrappings);
  g_free (source);
}

const guint8 *
wk_source_head (const WkSource *source, gsize *length)
{
  *length = source->head_length;
  return source->head;
}

gssize
wk_source_read (WkSource *source, void *buffer, gsize size, GError **error)
{
  gssize length;

  if (g_cancellable_set_error_if_cancelled (source->context.cancellable, error))
    return -1;

  length = wk_stream_read (source->stream, buffer, size, error);
  if (length < 0 || (gsize) length == size || source->finished)
    return length;

  source->finished = TRUE;
  for (guint i = 0; i < source->archives->len; i++)
    if (!wk_archive_finish (source->archives->pdata[i], error))
      return -1;
  return length;
}

gboolean
wk_source_is_plain (const WkSource *source)
{
  return source->can_reopen && wk_file_stream_seekable_fd (source->stream) >= 0;
}

gboolean
wk_source_is_of (const WkSource *source, int fd)
{
  const WkStream *file = source->stream;
  struct stat own;
  struct stat other;

  while (file->outer != NULL)
    file = file->outer;
  return fstat (wk_file_stream_seekable_fd (file), &own) == 0 && fstat (fd, &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

double
wk_source_progress (const WkSource *source)
{
  const WkStream *stream = source->stream;
  double progress;

  while (stream->class->progress == NULL)
    stream = stream->outer;
  progress = stream->class->progress (stream);
  return source->finished && progress >= 0 ? 1 : progress;
}

const char *
wk_source_wrappings (const WkSource *source)
{
  return source->wrappings;
}

const char *
wk_source_member (const WkSource *source)
{
  return source->archives->len > 0 ? wk_archive_member_name (source->archives->pdata[0]) : NULL;
}

guint
wk_source_other_members (const WkSource *source)
{
  guint others = 0;

  for (guint i = 0; i < source->archives->len; i++)
    others += wk_archive_counts (source->archives->pdata[i]).files - 1;
  return others;
}

const char *
wk_source_damage (const WkSource *source)
{
  return wk_stream_damage (source->stream);
}
