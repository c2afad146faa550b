#include "wk-remove.h"

#include <ftw.h>
#include <stdio.h>

#define OPEN_FOLDERS 16

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return remove (path);
}

void
wk_test_remove (const char *path)
{
  nftw (path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
