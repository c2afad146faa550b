#include "wk-identity.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wk-blocks.h"
#include "wk-files.h"
#include "wk-user-file.h"

/* Stored notes are found by these. They must never change. */
#define SAMPLES 32
#define SAMPLE_SIZE 16384

static void
add_number (GChecksum *checksum, gint64 number)
{
  const gint64 bytes = GINT64_TO_LE (number);

  g_checksum_update (checksum, (const guchar *) &bytes, sizeof bytes);
}

/* The path may lead to another file by now, or to none. Returns -1 for a pipe. */
static int
open_source (const WkTrace *trace)
{
  if (wk_trace_source_fd (trace) >= 0)
    return fcntl (wk_trace_source_fd (trace), F_DUPFD_CLOEXEC, 0);
  return g_file_test (trace->path, G_FILE_TEST_IS_REGULAR)
             ? open (trace->path, O_RDONLY | O_CLOEXEC)
             : -1;
}

/* The samples are evenly spread from end to end, so they cover all of a small file. */
static gboolean
add_samples (GChecksum *checksum, const WkTrace *trace)
{
  const int fd = open_source (trace);
  guchar sample[SAMPLE_SIZE];
  struct stat status;
  gboolean done = fd >= 0 && fstat (fd, &status) == 0 && S_ISREG (status.st_mode);

  if (done)
    add_number (checksum, status.st_size);
  for (gint64 i = 0; done && i < SAMPLES; i++)
    {
      const gssize got = wk_file_read_at (
          fd, sample, SAMPLE_SIZE, MAX (0, status.st_size - SAMPLE_SIZE) * i / (SAMPLES - 1));

      done = got >= 0;
      g_checksum_update (checksum, sample, MAX (got, 0));
    }
  if (fd >= 0)
    close (fd);
  return done;
}

WkIdentity
wk_identity_of (const WkTrace *trace)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  const WkSummary *summary = trace->summary;
  WkIdentity identity = { 0 };

  if (summary->extent == WK_EXTENT_WHOLE)
    identity = (WkIdentity){ .bytes = (gint64) summary->source_size,
                             .events = trace->n_events,
                             .bounds = summary->bounds };

  if (!g_str_equal (trace->path, "-") && add_samples (checksum, trace))
    {
      g_autofree char *path = g_canonicalize_filename (trace->path, NULL);

      identity.name = g_filename_display_basename (path);
      identity.uri = g_filename_to_uri (path, NULL, NULL);
    }
  else
    {
      /* A pipe cannot be read again. */
      add_number (checksum, (gint64) summary->source_size);
      add_number (checksum, trace->n_events);
      add_number (checksum, summary->bounds.start);
      add_number (checksum, summary->bounds.end);
    }
  g_strlcpy (identity.key, g_checksum_get_string (checksum), sizeof identity.key);
  return identity;
}

void
wk_identity_clear (WkIdentity *identity)
{
  g_clear_pointer (&identity->name, g_free);
  g_clear_pointer (&identity->uri, g_free);
}

WkIdentity
wk_identity_from_json (JsonObject *object)
{
  const char *key = wk_member_string (object, "key");
  WkIdentity identity = {
    .name = g_strdup (wk_member_string (object, "name")),
    .uri = g_strdup (wk_member_string (object, "uri")),
    .bytes = wk_member_int (object, "bytes", 0),
    .events = wk_member_int (object, "events", 0),
    .bounds = { wk_member_time (object, "start"), wk_member_time (object, "end") },
  };

  g_strlcpy (identity.key, key != NULL ? key : "", sizeof identity.key);
  return identity;
}

JsonObject *
wk_identity_to_json (const WkIdentity *identity, gboolean with_uri)
{
  JsonObject *object = json_object_new ();

  if (identity->name != NULL)
    json_object_set_string_member (object, "name", identity->name);
  if (identity->uri != NULL && with_uri)
    json_object_set_string_member (object, "uri", identity->uri);
  json_object_set_string_member (object, "key", identity->key);
  if (identity->bytes > 0)
    {
      json_object_set_int_member (object, "bytes", identity->bytes);
      json_object_set_int_member (object, "events", identity->events);
      json_object_set_int_member (object, "start", identity->bounds.start);
      json_object_set_int_member (object, "end", identity->bounds.end);
    }
  return object;
}

gboolean
wk_identity_same (const WkIdentity *a, const WkIdentity *b)
{
  return g_ascii_strcasecmp (a->key, b->key) == 0 ||
         (a->bytes > 0 && a->bytes == b->bytes && a->events == b->events &&
          a->bounds.start == b->bounds.start && a->bounds.end == b->bounds.end);
}

gboolean
wk_identity_grew (const WkIdentity *before, const WkIdentity *now)
{
  /* Many programs start every recording at 0. */
  return now->uri != NULL && g_strcmp0 (before->uri, now->uri) == 0 && now->bounds.start > 0 &&
         before->bounds.start == now->bounds.start && before->bounds.end <= now->bounds.end &&
         before->bytes < now->bytes;
}
