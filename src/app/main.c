#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdlib.h>

#include "wk-application.h"
#include "wk-config.h"
#include "wk-program.h"
#include "wk-time.h"
#include "wk-windows.h"

#define EXIT_USAGE 2

/* With no GPU, GTK would emulate OpenGL, which costs ten times as much for a move of the pointer.
 */
static void
choose_renderer (void)
{
  static const char *const gpus[] = { "/dev/dri", "/dev/nvidiactl", "/dev/dxg" };

  for (guint i = 0; i < G_N_ELEMENTS (gpus); i++)
    if (g_file_test (gpus[i], G_FILE_TEST_EXISTS))
      return;
  g_setenv ("GSK_RENDERER", "cairo", FALSE);
}

static int caught_signal;

/* As Quit does, it keeps the notes and leaves no unfinished file. A second one ends the program. */
static gboolean
on_signal (gpointer number)
{
  caught_signal = GPOINTER_TO_INT (number);
  wk_close_all_windows (GTK_APPLICATION (g_application_get_default ()));
  return G_SOURCE_REMOVE;
}

static int
run (WkApplication *application)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  struct sigaction inherited;
  int status;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
      g_unix_signal_add (numbers[i], on_signal, GINT_TO_POINTER (numbers[i]));
  status = g_application_run (G_APPLICATION (application), 0, NULL);
  /* Dying of it lets a shell's loop stop too. */
  if (caught_signal != 0)
    (void) raise (caught_signal);
  return status;
}

static gboolean
check_time (const char *text, GError **error)
{
  WkTime time;

  return text == NULL || wk_time_parse (text, 0, &time, error);
}

int
main (int argc, char **argv)
{
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  g_autofree char *mapping = NULL;
  g_auto (GStrv) files = NULL;
  gboolean version = FALSE;
  const GOptionEntry entries[] = {
    { "from", 0, 0, G_OPTION_ARG_STRING, &from,
      N_ ("Show the trace from this time, such as 28304.425689 or +120ms"), "T" },
    { "to", 0, 0, G_OPTION_ARG_STRING, &to, N_ ("Show the trace up to this time"), "T" },
    { "mapping", 0, 0, G_OPTION_ARG_FILENAME, &mapping,
      N_ ("Name a Matrix log’s methods by this methodMapping.txt"), N_ ("FILE") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, N_ ("Print the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files, NULL, N_ ("[FILE…]") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (WkApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  wk_program_init ();
  choose_renderer ();
  g_option_context_set_summary (context, _("Shows system traces on a timeline."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, &error) || !check_time (from, &error) ||
      !check_time (to, &error))
    {
      g_printerr ("wakeline: %s\n", error->message);
      return EXIT_USAGE;
    }
  if (version)
    {
      g_print ("wakeline %s\n", WK_VERSION);
      return EXIT_SUCCESS;
    }

  g_set_application_name ("Wakeline");
  if (!gtk_init_check ())
    {
      g_printerr ("wakeline: %s\n", _("There is no display to open a window on. "
                                      "“wakeline-cli render” draws a trace without one."));
      return EXIT_FAILURE;
    }

  application = wk_application_new ((const char *const *) files, from, to, mapping);
  return run (application);
}
