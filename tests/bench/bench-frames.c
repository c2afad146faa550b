/* Times full repaints of a trace against a yardstick of plain cairo fills, and prints JSON. */

#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#include "wk-bench-tour.h"

#define MAX_SCALE 4
#define OPEN_FOLDERS 8

/* Only pages that are written back, and that nobody has mapped, leave the page cache. */
static int
evict (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  const int file = kind == FTW_F ? open (path, O_RDONLY | O_CLOEXEC) : -1;

  if (file < 0)
    return 0;
  fdatasync (file);
  posix_fadvise (file, 0, 0, POSIX_FADV_DONTNEED);
  return close (file);
}

static void
evict_index (const char *path)
{
  g_autofree char *indexes = g_build_filename (g_get_user_cache_dir (), "wakeline", NULL);

  wk_trace_unref (wk_bench_load (path));
  nftw (indexes, evict, OPEN_FOLDERS, FTW_PHYS);
}

int
main (int argc, char **argv)
{
  int scale = 1;
  gboolean cold = FALSE;
  const GOptionEntry entries[] = {
    { "scale", 0, 0, G_OPTION_ARG_INT, &scale, "The scale factor, from 1 to 4", "N" },
    { "cold", 0, 0, G_OPTION_ARG_NONE, &cold, "Start with no index in the page cache" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("FILE");
  g_autoptr (WkTrace) trace = NULL;
  WkTourTimes times;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL) || argc != 2 || scale < 1 ||
      scale > MAX_SCALE)
    {
      g_printerr ("Usage: bench-frames [--scale N] [--cold] FILE\n");
      return WK_BENCH_EXIT_USAGE;
    }

  if (cold)
    evict_index (argv[1]);
  trace = wk_bench_load (argv[1]);
  times = wk_tour_time_painting (trace, scale);
  g_print ("{\"p50_ms\": %.3f, \"p99_ms\": %.3f, \"yardstick_ms\": %.3f, \"longest_ms\": %.3f, "
           "\"cpu_p50_ms\": %.3f, \"cpu_p99_ms\": %.3f, \"cpu_yardstick_ms\": %.3f}\n",
           times.p50.wall, times.p99.wall, times.yardstick.wall, times.longest.wall,
           times.p50.process, times.p99.process, times.yardstick.thread);
  return EXIT_SUCCESS;
}
