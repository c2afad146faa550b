/* For the benchmarks too, which are built without cmocka. */

#pragma once

/* Removes a file, or a folder with all that is in it. */
void wk_test_remove (const char *path);
