/* fuzzer --target=NAME [libFuzzer's options] FOLDER…
 *
 * build-aux/fuzz runs it, with an empty folder as $TMPDIR. Without a target it lists them. */

#include <stdio.h>

#include "fuzz.h"
#include "wk-load.h"

#define TARGET_OPTION "--target="

int LLVMFuzzerInitialize (const int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize room, guint seed);

typedef struct
{
  const char *name;
  FuzzTarget run;
  FuzzMutator mutate; /* takes turns with libFuzzer's own; may be NULL */
} Target;

static const Target targets[] = {
  { "kernel-text", fuzz_kernel_text, fuzz_mutate_text },
  { "perfetto", fuzz_perfetto, fuzz_mutate_proto },
  { "json", fuzz_json, fuzz_mutate_text },
  { "calls", fuzz_calls, fuzz_mutate_text },
  { "containers", fuzz_containers },
  { "dat", fuzz_dat },
  { "dat-parts", fuzz_dat_parts },
  { "index", fuzz_index },
  { "user-files", fuzz_user_files, fuzz_mutate_text },
  { "texts", fuzz_texts, fuzz_mutate_text },
  { "adb", fuzz_adb },
  { "wire", fuzz_wire },
};

static const Target *target;

char *
fuzz_write (const char *name, const void *data, gsize size)
{
  char *path = g_build_filename (g_get_tmp_dir (), name, NULL);

  if (!g_file_set_contents_full (path, size > 0 ? data : "", (gssize) size,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    g_error ("Cannot write %s", path);
  return path;
}

WkTrace *
fuzz_load (const char *path, const char *mapping)
{
  const WkLoadOptions options = { .no_cache = TRUE, .mapping = mapping };
  g_autoptr (GError) error = NULL;
  WkTrace *trace = wk_load (path, &options, NULL, &error);

  g_assert_true ((trace == NULL) == (error != NULL));
  g_assert_true (error == NULL || g_utf8_validate (error->message, -1, NULL));
  return trace;
}

const char *
fuzz_example_path (void)
{
  const char *path = g_getenv ("WK_FUZZ_TRACE");

  g_assert_nonnull (path);
  return path;
}

WkTrace *
fuzz_example (void)
{
  static WkTrace *trace;

  if (trace == NULL)
    trace = fuzz_load (fuzz_example_path (), NULL);
  g_assert_nonnull (trace);
  return trace;
}

int
LLVMFuzzerInitialize (const int *argc, char ***argv)
{
  const char *option = *argc > 1 ? (*argv)[1] : "";

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (*argc == 1)
      puts (targets[i].name);
    else if (g_str_has_prefix (option, TARGET_OPTION) &&
             g_str_equal (option + strlen (TARGET_OPTION), targets[i].name))
      target = &targets[i];
  if (*argc == 1)
    exit (EXIT_SUCCESS);
  if (target == NULL)
    g_error ("%s names no target", option);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  fuzz_forbid_threads (TRUE);
  if (size > 0)
    target->run (data, size);
  fuzz_forbid_threads (FALSE);
  return 0;
}

gsize
LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize room, guint seed)
{
  g_autoptr (GRand) random = NULL;
  g_autoptr (GString) input = NULL;

  if (target->mutate == NULL || size == 0 || seed % 2 == 0)
    return LLVMFuzzerMutate (data, size, room);
  random = g_rand_new_with_seed (seed);
  input = g_string_new_len ((const char *) data, (gssize) size);
  target->mutate (input, random);
  memcpy (data, input->str, MIN (input->len, room));
  return MIN (input->len, room);
}
