/* The input is a list of harms to a kept index. It must then be refused, or be as it was. */

#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"
#include "wk-load.h"
#include "wk-tables.h"

#define MOST_HARMS 4

typedef enum
{
  HARM_OVERWRITE,
  HARM_RESIZE,
  HARM_REMOVE,
  N_HARMS
} HarmKind;

typedef struct
{
  guint8 file; /* a table, or the manifest */
  guint8 kind;
  guint8 length;
  guint8 spare;
  guint32 offset;
  guint8 bytes[8];
} Harm;

typedef struct
{
  char *path;
  char *bytes;
  gsize size;
} IndexFile;

static char *folder;
static IndexFile files[WK_N_INDEX_FILES];

static void
keep_index (void)
{
  g_autoptr (WkTrace) kept = NULL;

  wk_trace_unref (wk_load (fuzz_example_path (), NULL, NULL, NULL));
  kept = wk_load (fuzz_example_path (), NULL, NULL, NULL);
  folder = g_strdup (kept->files->folder);
  for (guint i = 0; i < WK_N_INDEX_FILES; i++)
    {
      files[i].path = wk_table_path (folder, i);
      g_assert_true (g_file_get_contents (files[i].path, &files[i].bytes, &files[i].size, NULL));
    }
}

static void
do_harm (const Harm *harm, const IndexFile *file)
{
  const off_t offset = (off_t) (harm->offset % (file->size + sizeof harm->bytes));
  const int fd = open (file->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

  if (harm->kind % N_HARMS == HARM_OVERWRITE)
    g_assert_cmpint (pwrite (fd, harm->bytes, harm->length % sizeof harm->bytes + 1, offset), >, 0);
  else if (harm->kind % N_HARMS == HARM_RESIZE)
    g_assert_cmpint (ftruncate (fd, offset), ==, 0);
  else
    unlink (file->path);
  close (fd);
}

static void
restore (const IndexFile *file)
{
  g_assert_true (g_file_set_contents_full (file->path, file->bytes, (gssize) file->size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void
check_index (guint32 choice)
{
  const int fd = open (fuzz_example_path (), O_RDONLY | O_CLOEXEC);
  g_autoptr (WkTrace) trace = wk_trace_open (folder, fuzz_example_path (), fd);

  close (fd);
  if (trace == NULL)
    return;
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    g_assert_cmpmem (trace->files->tables[table].data, trace->files->tables[table].size,
                     files[table].bytes, files[table].size);
  fuzz_exercise (trace, choice);
}

void
fuzz_index (const guint8 *data, gsize size)
{
  Harm harms[MOST_HARMS] = { 0 };
  const gsize count = (size + sizeof (Harm) - 1) / sizeof (Harm);

  if (count > MOST_HARMS)
    return;
  if (folder == NULL)
    keep_index ();
  memcpy (harms, data, size);
  for (gsize i = 0; i < count; i++)
    do_harm (&harms[i], &files[harms[i].file % G_N_ELEMENTS (files)]);
  check_index (harms[0].offset);
  for (gsize i = 0; i < count; i++)
    restore (&files[harms[i].file % G_N_ELEMENTS (files)]);
  restore (&files[WK_MANIFEST_FILE]);
}
