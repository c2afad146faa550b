/* What the fuzzer's targets share. A target takes any bytes, and aborts if a promise is broken.
 * All targets start from one folder of seeds, so each returns at once on input that is not its
 * kind. */

#pragma once

#include "wk-trace.h"

/* Declares a stand-in for @name, which meson.build must list, and the function that it hides. */
#define FUZZ_STAND_IN(type, name, parameters)                                                      \
  type real_##name parameters __asm__("__real_" #name);                                            \
  type wrap_##name parameters __asm__("__wrap_" #name)

typedef void (*FuzzTarget) (const guint8 *data, gsize size);

void fuzz_kernel_text (const guint8 *data, gsize size);
void fuzz_perfetto (const guint8 *data, gsize size);
void fuzz_json (const guint8 *data, gsize size);
void fuzz_calls (const guint8 *data, gsize size);
void fuzz_containers (const guint8 *data, gsize size);
void fuzz_dat (const guint8 *data, gsize size);
void fuzz_dat_parts (const guint8 *data, gsize size);
void fuzz_index (const guint8 *data, gsize size);
void fuzz_user_files (const guint8 *data, gsize size);
void fuzz_texts (const guint8 *data, gsize size);
void fuzz_adb (const guint8 *data, gsize size);
void fuzz_wire (const guint8 *data, gsize size);

/* A mutator makes one change that keeps the input's form. */
typedef void (*FuzzMutator) (GString *input, GRand *random);

void fuzz_mutate_text (GString *input, GRand *random);
void fuzz_mutate_proto (GString *input, GRand *random);

/* libFuzzer's own. Returns the new size. */
gsize LLVMFuzzerMutate (guint8 *data, gsize size, gsize room);

/* While this is set, no thread can be started, and a load does all its work on the caller's. */
void fuzz_forbid_threads (gboolean forbid);

/* Writes @name in $TMPDIR, and returns its path. */
char *fuzz_write (const char *name, const void *data, gsize size);

/* Loads a file with no cache. Returns NULL if it is refused. */
WkTrace *fuzz_load (const char *path, const char *mapping);

/* The simulator's trace that $WK_FUZZ_TRACE names. */
const char *fuzz_example_path (void);
WkTrace *fuzz_example (void);

/* Asks a few of the questions that the programs ask. @choice picks them. */
void fuzz_exercise (WkTrace *trace, guint32 choice);
