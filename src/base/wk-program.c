#include "wk-program.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "wk-build-tree.h"
#include "wk-config.h"

/* A load has about a hundred files open. */
#define USUAL_MOST_FILES 511

/* Once there are threads, each doubling of the kernel's table of open files takes some 15 ms. */
static void
make_room_for_files (void)
{
  const int last = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, USUAL_MOST_FILES);

  if (last >= 0)
    close (last);
}

void
wk_program_init (void)
{
  g_autofree char *built = wk_build_tree_path ("po");

  make_room_for_files ();
  signal (SIGXFSZ, SIG_IGN);
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, built != NULL ? built : WK_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
