/* wakeline-dat < trace.dat
 *
 * Prints a trace.dat file as ftrace text. It is a process of its own because libtracecmd trusts its
 * input: whatever the library does, the lines so far are written and the outcome is told. */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "wk-dat-file.h"
#include "wk-dat-protocol.h"
#include "wk-event-printer.h"

#define FLUSH_SIZE ((gsize) 256 * 1024)
#define MAX_LINE ((gsize) 64 * 1024)

/* Seconds of CPU time without a record, after which the library is taken to be in a loop. A slow
 * disk or a slow reader costs none. */
#define MAX_STALL 5
#define MAX_HEAP ((rlim_t) 2 << 30)

/* The signal handlers need all of this. */
static struct
{
  int fd;
  char text[FLUSH_SIZE + MAX_LINE + 1];
  volatile sig_atomic_t length; /* of the whole lines in text */
  volatile sig_atomic_t stalled_seconds;
  WkDatReport *report;
} output;

static void
write_all (const char *text, gsize length)
{
  while (length > 0)
    {
      gssize written = write (output.fd, text, length);

      if (written < 0 && errno != EINTR)
        _exit (EXIT_FAILURE);
      text += MAX (written, 0);
      length -= MAX (written, 0);
      output.stalled_seconds = 0;
    }
}

static void
flush (void)
{
  gsize length = output.length;

  output.length = 0;
  write_all (output.text, length);
}

G_NORETURN static void
finish (WkDatOutcome outcome)
{
  flush ();
  output.report->outcome = outcome;
  _exit (outcome == WK_DAT_WHOLE ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void
on_crash (int number)
{
  finish (WK_DAT_DAMAGED);
}

static void
on_second (int number)
{
  if (++output.stalled_seconds > MAX_STALL)
    finish (WK_DAT_DAMAGED);
}

static void
guard_against_the_library (void)
{
  static const int crashes[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP };
  static char spare_stack[256 * 1024];
  const stack_t stack = { .ss_sp = spare_stack, .ss_size = sizeof spare_stack };
  const struct itimerval each_second = { .it_interval.tv_sec = 1, .it_value.tv_sec = 1 };
  struct sigaction action = { .sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESTART };
  sigset_t none;

  sigaltstack (&stack, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (crashes); i++)
    sigaction (crashes[i], &action, NULL);
  action.sa_handler = on_second;
  sigaction (SIGPROF, &action, NULL);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  setitimer (ITIMER_PROF, &each_second, NULL);

  /* A sanitizer's shadow memory would count. */
  if (!WK_SANITIZED)
    setrlimit (RLIMIT_DATA, &(struct rlimit){ MAX_HEAP, MAX_HEAP });
}

static void
print_records (WkDatFile *file)
{
  static const char header[] = "# tracer: nop\n#\n";
  g_autoptr (WkEventPrinter) printer =
      wk_event_printer_new (wk_dat_file_tep (file), wk_dat_file_counts_ticks (file));
  struct tep_record *record = wk_dat_file_next (file);

  /* A file that is damaged and gives nothing is an error, and not an empty trace. */
  if (record != NULL || !(wk_dat_file_is_cut (file) || wk_dat_file_is_damaged (file)))
    write_all (header, strlen (header));

  for (; record != NULL; record = wk_dat_file_next (file))
    {
      WkPrintout line = { output.text + output.length, output.text + output.length + MAX_LINE };

      wk_event_printer_print (printer, record, &line);
      *line.at++ = '\n';
      output.length = (sig_atomic_t) (line.at - output.text);
      if ((gsize) output.length >= FLUSH_SIZE)
        {
          flush ();
          output.report->progress = (guint32) (wk_dat_file_progress (file) * WK_DAT_PROGRESS_END);
        }
    }
}

/* Returns FALSE if the file holds records instead. */
static gboolean
print_text (WkDatFile *file)
{
  gboolean is_text = FALSE;
  gsize length;

  for (const char *text; (text = wk_dat_file_next_text (file, &length)) != NULL; is_text = TRUE)
    write_all (text, length);
  return is_text;
}

int
main (int argc, char **argv)
{
  static WkDatReport unread_report;
  WkDatFile *file;

  output.report = &unread_report;
  if (argc == 2 && g_str_equal (argv[1], WK_DAT_REPORT_OPTION))
    output.report =
        mmap (NULL, sizeof *output.report, PROT_READ | PROT_WRITE, MAP_SHARED, WK_DAT_REPORT_FD, 0);
  else if (argc != 1)
    output.report = MAP_FAILED;
  if (output.report == MAP_FAILED || lseek (STDIN_FILENO, 0, SEEK_SET) < 0)
    {
      fputs ("Usage: wakeline-dat < trace.dat\n", stderr);
      return EXIT_FAILURE;
    }

  /* The library prints some of its complaints on standard output. */
  output.fd = dup (STDOUT_FILENO);
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  guard_against_the_library ();

  file = wk_dat_file_open (STDIN_FILENO);
  if (file == NULL)
    finish (WK_DAT_UNREADABLE);
  if (!print_text (file))
    print_records (file);

  if (wk_dat_file_is_cut (file))
    finish (WK_DAT_CUT);
  finish (wk_dat_file_is_damaged (file) ? WK_DAT_DAMAGED : WK_DAT_WHOLE);
}
