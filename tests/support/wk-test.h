/* What every cmocka test includes. */

#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "wk-remove.h"
#include "wk-trace.h"

/* Returns a path called @name in a folder that is removed when the test program exits. */
char *wk_test_path (const char *name);

/* Writes a file there and returns its path. @length may be -1 for a string. */
char *wk_test_write (const char *name, const void *content, gssize length);

/* Where $WK_SEEDS names a folder, keeps a small input there for the fuzzer to start from.
 * wk_test_write () does that with all that it writes. */
void wk_test_keep_seed (const void *content, gsize size);

/* Fails the test if @folder cannot be listed. */
guint wk_test_count_files (const char *folder);

/* These keep no index, and fail the test if the load fails. */
WkTrace *wk_test_load (const char *path);
WkTrace *wk_test_load_text (const char *text);

/* Runs tests/tracegen with @arguments, such as "--seed 3", and loads what it writes. */
WkTrace *wk_test_simulate (const char *arguments);

/* The same, but returns the path of the file. */
char *wk_test_simulate_file (const char *arguments);

/* Loads a real trace, such as "corpus/systrace/list-jank.html.gz", from the folder that
 * $WK_SHARED names. Skips the test where that is absent, so call it first. */
WkTrace *wk_test_load_shared (const char *name);
