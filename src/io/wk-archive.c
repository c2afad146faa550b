#include "wk-archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#include "wk-codec.h"
#include "wk-file-stream.h"
#include "wk-message.h"

#define TAR_MAGIC_OFFSET 257

struct WkArchive
{
  struct archive *reader;
  WkStream *outer;
  const char *format;
  GError *error; /* from the outer stream, on its way through libarchive */
  char *member_name;
  char *damage;
  WkArchiveCounts counts;
  gboolean opened;
  gboolean ended;
  gboolean starved; /* libarchive's last read found the outer stream at its end */
};

typedef struct
{
  WkStream stream;
  WkArchive *archive;
  const guint8 *block; /* libarchive's; what is left of it belongs at block_offset */
  gsize block_length;
  gint64 block_offset;
  gint64 position; /* before block_offset in the hole of a sparse file */
  int status;      /* of the call that gave the block */
} MemberStream;

const char *
wk_archive_detect (const guint8 *head, gsize length)
{
  if (WK_HAS_MAGIC (head, length, "PK\3\4") || WK_HAS_MAGIC (head, length, "PK\5\6"))
    return "zip";
  if (length <= TAR_MAGIC_OFFSET)
    return NULL;

  head += TAR_MAGIC_OFFSET;
  length -= TAR_MAGIC_OFFSET;
  return WK_HAS_MAGIC (head, length, "ustar\0") || WK_HAS_MAGIC (head, length, "ustar  \0") ? "tar"
                                                                                            : NULL;
}

static la_ssize_t
read_outer (struct archive *reader, void *user_data, const void **block)
{
  WkArchive *archive = user_data;
  gsize length = 0;

  if (archive->error != NULL)
    return ARCHIVE_FATAL;
  *block = wk_stream_peek (archive->outer, 1, &length, &archive->error);
  if (*block == NULL)
    return ARCHIVE_FATAL;
  wk_stream_consume (archive->outer, length);
  archive->starved = length == 0;
  return (la_ssize_t) length;
}

static la_int64_t
seek_outer (struct archive *reader, void *user_data, la_int64_t offset, int whence)
{
  gint64 position = wk_file_stream_seek (((WkArchive *) user_data)->outer, offset, whence);

  return position < 0 ? ARCHIVE_FATAL : position;
}

WkArchive *
wk_archive_new (WkStream *outer, const char *format)
{
  WkArchive *archive = g_new0 (WkArchive, 1);

  archive->outer = outer;
  archive->format = format;
  archive->reader = archive_read_new ();
  archive_read_set_callback_data (archive->reader, archive);
  archive_read_set_read_callback (archive->reader, read_outer);
  if (g_str_equal (format, "tar"))
    {
      archive_read_support_format_tar (archive->reader);
      return archive;
    }

  /* With a zip's directory in reach, passing over a member does not mean inflating it. */
  archive_read_support_format_zip_streamable (archive->reader);
  if (wk_file_stream_seekable_fd (outer) >= 0)
    {
      archive_read_support_format_zip_seekable (archive->reader);
      archive_read_set_seek_callback (archive->reader, seek_outer);
    }
  archive_read_set_format_option (archive->reader, "zip", "mac-ext", NULL);
  return archive;
}

void
wk_archive_free (WkArchive *archive)
{
  archive_read_free (archive->reader);
  g_clear_error (&archive->error);
  g_free (archive->member_name);
  g_free (archive->damage);
  g_free (archive);
}

static gboolean
check_outer (WkArchive *archive, GError **error)
{
  if (archive->error == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (archive->error));
  return FALSE;
}

static char *
describe_damage (WkArchive *archive)
{
  const char *cause = archive_error_string (archive->reader);
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (cause != NULL ? cause : "?", -1));

  if (archive->starved)
    /* Translators: %s is zip or tar. */
    return wk_message_new (N_ ("The %s archive is cut short."), archive->format, NULL);
  /* Translators: the first %s is zip or tar, and the second the cause, in English. */
  return wk_message_new (N_ ("The %s archive is damaged (%s)."), archive->format, valid);
}

static void
read_block (MemberStream *self)
{
  const void *block = NULL;
  size_t length = 0;
  la_int64_t offset = self->position;

  self->status = archive_read_data_block (self->archive->reader, &block, &length, &offset);
  self->block = block;
  self->block_length = block != NULL ? length : 0;
  self->block_offset = self->status < ARCHIVE_OK ? self->position : MAX (offset, self->position);
}

static gssize
member_fill (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  MemberStream *self = (MemberStream *) stream;
  gsize length;

  while (self->position == self->block_offset && self->block_length == 0 &&
         self->status == ARCHIVE_OK)
    read_block (self);
  if (!check_outer (self->archive, error))
    return -1;

  if (self->position < self->block_offset)
    {
      length = MIN (size, (guint64) (self->block_offset - self->position));
      memset (buffer, 0, length);
    }
  else if ((length = MIN (size, self->block_length)) > 0)
    {
      memcpy (buffer, self->block, length);
      self->block += length;
      self->block_length -= length;
      self->block_offset += (gint64) length;
    }
  else if (self->status != ARCHIVE_EOF)
    {
      stream->damage = describe_damage (self->archive);
      self->archive->ended = self->status == ARCHIVE_FATAL;
    }
  self->position += (gint64) length;
  return (gssize) length;
}

static void
member_finalize (WkStream *stream)
{
}

static const WkStreamClass member_class = { member_fill, member_finalize };

static const char *
entry_name (struct archive_entry *entry)
{
  const char *name = archive_entry_pathname (entry);

  return name != NULL ? name : "?";
}

/* macOS keeps each file's attributes in a second file, called ._NAME. */
static gboolean
is_real_file (struct archive_entry *entry)
{
  const char *name = entry_name (entry);
  const char *slash = strrchr (name, '/');

  return archive_entry_filetype (entry) == AE_IFREG && archive_entry_hardlink (entry) == NULL &&
         !g_str_has_prefix (name, "__MACOSX/") &&
         !g_str_has_prefix (slash != NULL ? slash + 1 : name, "._");
}

/* Returns NULL at the end. */
static struct archive_entry *
next_readable_file (WkArchive *archive)
{
  int status = archive->opened ? ARCHIVE_OK : archive_read_open1 (archive->reader);

  archive->opened = TRUE;
  while (!archive->ended)
    {
      struct archive_entry *entry = NULL;

      if (status != ARCHIVE_FATAL)
        status = archive_read_next_header (archive->reader, &entry);
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        {
          if (status != ARCHIVE_EOF && archive->damage == NULL)
            archive->damage = describe_damage (archive);
          archive->ended = status != ARCHIVE_RETRY;
        }
      else if (is_real_file (entry))
        {
          archive->counts.files++;
          if (!archive_entry_is_encrypted (entry))
            return entry;
          archive->counts.encrypted++;
        }
    }
  return NULL;
}

gboolean
wk_archive_next (WkArchive *archive, WkStream **member, GError **error)
{
  struct archive_entry *entry = next_readable_file (archive);
  MemberStream *self;

  *member = NULL;
  if (!check_outer (archive, error))
    return FALSE;
  if (entry == NULL)
    return TRUE;

  g_free (archive->member_name);
  archive->member_name = g_utf8_make_valid (entry_name (entry), -1);
  self = wk_stream_new (sizeof *self, &member_class, archive->outer, archive->format);
  self->archive = archive;
  *member = &self->stream;
  return TRUE;
}

gboolean
wk_archive_finish (WkArchive *archive, GError **error)
{
  const void *block;

  while (next_readable_file (archive) != NULL)
    ;
  if (archive->outer->outer != NULL)
    while (read_outer (archive->reader, archive, &block) > 0)
      ;
  return check_outer (archive, error);
}

const char *
wk_archive_member_name (const WkArchive *archive)
{
  return archive->member_name;
}

WkArchiveCounts
wk_archive_counts (const WkArchive *archive)
{
  return archive->counts;
}

const char *
wk_archive_damage (const WkArchive *archive)
{
  return archive->damage;
}
