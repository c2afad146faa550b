#include "wk-pack.h"
#include "wk-message.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <lzma.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#define MAX_READ 300000

GBytes *
wk_pack_trace (guint lines)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (lines);
  GString *text = g_string_new ("# tracer: nop\n");

  for (guint i = 0; i < lines; i++)
    g_string_append_printf (text, "app-7 [000] ..... 1.%06u: tracing_mark_write: I|7|é帧😀 %x\n", i,
                            g_rand_int (random));
  return g_string_free_to_bytes (text);
}

GBytes *
wk_pack_string (const char *text)
{
  return g_bytes_new (text, strlen (text));
}

GBytes *
wk_pack_join (GBytes *first, GBytes *second)
{
  GByteArray *joined = g_bytes_unref_to_array (first);

  g_byte_array_append (joined, g_bytes_get_data (second, NULL), g_bytes_get_size (second));
  g_bytes_unref (second);
  return g_byte_array_free_to_bytes (joined);
}

static GBytes *
convert (GBytes *content, gpointer converter)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, converter);

  assert_true (g_output_stream_write_all (stream, g_bytes_get_data (content, NULL),
                                          g_bytes_get_size (content), NULL, NULL, NULL));
  assert_true (g_output_stream_close (stream, NULL, NULL));
  g_object_unref (converter);
  g_bytes_unref (content);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

GBytes *
wk_pack_gzip (GBytes *content)
{
  return convert (content, g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1));
}

GBytes *
wk_pack_zlib (GBytes *content)
{
  return convert (content, g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 4));
}

GBytes *
wk_pack_atrace (GBytes *content)
{
  return wk_pack_join (
      wk_pack_string ("TRACE:\n"),
      convert (content, g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1)));
}

GBytes *
wk_pack_utf16le (GBytes *content)
{
  return convert (wk_pack_join (wk_pack_string ("\ufeff"), content),
                  g_charset_converter_new ("UTF-16LE", "UTF-8", NULL));
}

GBytes *
wk_pack_utf16be (GBytes *content)
{
  return convert (wk_pack_join (wk_pack_string ("\ufeff"), content),
                  g_charset_converter_new ("UTF-16BE", "UTF-8", NULL));
}

GBytes *
wk_pack_zstd (GBytes *content)
{
  gsize length;
  const void *bytes = g_bytes_get_data (content, &length);
  gsize room = ZSTD_compressBound (length);
  void *packed = g_malloc (room);
  gsize packed_length = ZSTD_compress (packed, room, bytes, length, 1);

  assert_false (ZSTD_isError (packed_length));
  g_bytes_unref (content);
  return g_bytes_new_take (packed, packed_length);
}

GBytes *
wk_pack_xz (GBytes *content)
{
  gsize length;
  const void *bytes = g_bytes_get_data (content, &length);
  gsize room = lzma_stream_buffer_bound (length);
  void *packed = g_malloc (room);
  gsize packed_length = 0;

  assert_int_equal (lzma_easy_buffer_encode (0, LZMA_CHECK_CRC64, NULL, bytes, length, packed,
                                             &packed_length, room),
                    LZMA_OK);
  g_bytes_unref (content);
  return g_bytes_new_take (packed, packed_length);
}

GBytes *
wk_pack_terminal (GBytes *content)
{
  gsize length;
  const char *bytes = g_bytes_get_data (content, &length);
  GString *shown = g_string_sized_new (length);

  for (gsize i = 0; i < length; i++)
    {
      if (bytes[i] == '\n')
        g_string_append_c (shown, '\r');
      g_string_append_c (shown, bytes[i]);
    }
  g_bytes_unref (content);
  return g_string_free_to_bytes (shown);
}

static la_ssize_t
append_block (struct archive *writer, void *user_data, const void *block, size_t length)
{
  g_byte_array_append (user_data, block, length);
  return (la_ssize_t) length;
}

static void
add_member (struct archive *writer, const char *name, GBytes *content)
{
  struct archive_entry *entry = archive_entry_new ();
  gsize length = 0;
  const void *bytes = content != NULL ? g_bytes_get_data (content, &length) : NULL;

  archive_entry_set_pathname (entry, name);
  archive_entry_set_mode (entry, content != NULL ? AE_IFREG | 0644 : AE_IFDIR | 0755);
  archive_entry_set_size (entry, (la_int64_t) length);
  assert_int_equal (archive_write_header (writer, entry), ARCHIVE_OK);
  if (length > 0)
    assert_int_equal (archive_write_data (writer, bytes, length), length);
  archive_entry_free (entry);
  g_bytes_unref (content);
}

GBytes *
wk_pack_archive (const char *format, const char *options, ...)
{
  GByteArray *packed = g_byte_array_new ();
  struct archive *writer = archive_write_new ();
  va_list members;

  assert_int_equal (archive_write_set_format_by_name (writer, format), ARCHIVE_OK);
  assert_int_equal (archive_write_set_options (writer, options), ARCHIVE_OK);
  archive_write_set_passphrase (writer, "secret");
  archive_write_set_bytes_in_last_block (writer, 1);
  assert_int_equal (archive_write_open (writer, packed, NULL, append_block, NULL), ARCHIVE_OK);

  va_start (members, options);
  for (const char *name; (name = va_arg (members, const char *)) != NULL;)
    add_member (writer, name, va_arg (members, GBytes *));
  va_end (members);

  assert_int_equal (archive_write_free (writer), ARCHIVE_OK);
  return g_byte_array_free_to_bytes (packed);
}

GBytes *
wk_pack_zip (GBytes *content)
{
  return wk_pack_archive ("zip", "", "trace", content, NULL);
}

GBytes *
wk_pack_tar (GBytes *content)
{
  return wk_pack_archive ("ustar", "", "trace", content, NULL);
}

gboolean
wk_pack_accept (const guint8 *head, gsize length)
{
  return length >= strlen ("# tracer") && memcmp (head, "# tracer", strlen ("# tracer")) == 0;
}

WkUnpacked *
wk_unpack_path (const char *path)
{
  static const gsize sizes[] = { 1, 2, 70000, 5, 4096, 4095, MAX_READ };
  static guint8 buffer[MAX_READ];
  WkUnpacked *unpacked = g_new0 (WkUnpacked, 1);
  g_autoptr (WkSource) source = wk_source_open (path, wk_pack_accept, NULL, &unpacked->error);

  unpacked->content = g_byte_array_sized_new (1);
  if (source == NULL)
    return unpacked;

  for (gsize i = 0;; i++)
    {
      gsize size = sizes[i % G_N_ELEMENTS (sizes)];
      gssize length = wk_source_read (source, buffer, size, &unpacked->error);

      g_byte_array_append (unpacked->content, buffer, MAX (length, 0));
      if (length < (gssize) size)
        break;
    }

  unpacked->wrappings = g_strdup (wk_source_wrappings (source));
  unpacked->member = g_strdup (wk_source_member (source));
  if (wk_source_damage (source) != NULL)
    unpacked->damage = wk_message_translate (wk_source_damage (source));
  unpacked->other_members = wk_source_other_members (source);
  unpacked->plain = wk_source_is_plain (source);
  unpacked->progress = wk_source_progress (source);
  return unpacked;
}

typedef struct
{
  GBytes *bytes;
  int fd;
} Feed;

/* Stops early if the reader has gone. */
static void *
write_and_close (void *user_data)
{
  const Feed *feed = user_data;
  gsize left;
  const guint8 *bytes = g_bytes_get_data (feed->bytes, &left);

  for (gssize written; left > 0 && (written = write (feed->fd, bytes, MIN (left, 50001))) > 0;)
    {
      bytes += written;
      left -= written;
    }
  close (feed->fd);
  return NULL;
}

static WkUnpacked *
unpack_fd (int fd)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  WkUnpacked *unpacked = wk_unpack_path (path);

  close (fd);
  return unpacked;
}

static WkUnpacked *
unpack_standard_input (int fd)
{
  int saved = dup (STDIN_FILENO);
  WkUnpacked *unpacked;

  dup2 (fd, STDIN_FILENO);
  close (fd);
  unpacked = wk_unpack_path ("-");
  dup2 (saved, STDIN_FILENO);
  close (saved);
  return unpacked;
}

WkUnpacked *
wk_unpack (GBytes *packed, WkVia via)
{
  g_autoptr (GBytes) bytes = packed;
  WkUnpacked *unpacked;
  pthread_t writer;
  Feed feed = { bytes };
  int ends[2];

  wk_test_keep_seed (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  if (via == WK_VIA_FILE)
    {
      int fd = memfd_create ("packed", MFD_CLOEXEC);

      feed.fd = dup (fd);
      write_and_close (&feed);
      return unpack_fd (fd);
    }

  assert_true (signal (SIGPIPE, SIG_IGN) != SIG_ERR);
  assert_int_equal (pipe2 (ends, O_CLOEXEC), 0);
  feed.fd = ends[1];
  assert_int_equal (pthread_create (&writer, NULL, write_and_close, &feed), 0);
  unpacked = unpack_standard_input (ends[0]);
  pthread_join (writer, NULL);
  return unpacked;
}

void
wk_unpacked_free (WkUnpacked *unpacked)
{
  g_clear_error (&unpacked->error);
  g_byte_array_unref (unpacked->content);
  g_free (unpacked->wrappings);
  g_free (unpacked->member);
  g_free (unpacked->damage);
  g_free (unpacked);
}

void
wk_assert_whole (const WkUnpacked *unpacked, GBytes *content)
{
  assert_string_equal (unpacked->error != NULL ? unpacked->error->message : "", "");
  assert_string_equal (unpacked->damage != NULL ? unpacked->damage : "", "");
  assert_int_equal (unpacked->content->len, g_bytes_get_size (content));
  assert_true (unpacked->content->len == 0 ||
               memcmp (unpacked->content->data, g_bytes_get_data (content, NULL),
                       unpacked->content->len) == 0);
}

void
wk_assert_contains (const char *text, const char *part)
{
  if (text == NULL || strstr (text, part) == NULL)
    fail_msg ("“%s” is not in “%s”", part, text != NULL ? text : "(nothing)");
}
