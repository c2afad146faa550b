#include "wk-dat-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wk-codec.h"
#include "wk-dat-protocol.h"
#include "wk-error.h"
#include "wk-file-stream.h"
#include "wk-helper.h"
#include "wk-spool.h"

#define HELPER "wakeline-dat"

typedef struct
{
  WkStream stream;
  pid_t helper; /* 0 before it starts */
  int text_fd;
  WkDatReport *report;
} DatStream;

static const char *const damage_by_outcome[] = {
  [WK_DAT_STOPPED] = N_ ("The trace.dat reader stopped before the end of the file."),
  [WK_DAT_CUT] = N_ ("The trace.dat file is cut short, so the events of some CPUs are missing."),
  [WK_DAT_DAMAGED] = N_ ("The trace.dat file is damaged, so some of its events cannot be read."),
  [WK_DAT_UNREADABLE] = N_ ("The trace.dat file is cut short or damaged, or has a version or a "
                            "compression that the installed libtracecmd does not read."),
};

gboolean
wk_dat_detect (const guint8 *head, gsize length)
{
  return WK_HAS_MAGIC (head, length, WK_DAT_MAGIC);
}

static gssize
dat_fill (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  DatStream *self = (DatStream *) stream;
  gssize length = wk_fd_read (self->text_fd, buffer, size, stream->context->cancellable, error);
  guint32 outcome = self->report->outcome;

  if (length == 0 && outcome != WK_DAT_WHOLE)
    wk_stream_set_damage (
        stream,
        damage_by_outcome[outcome < G_N_ELEMENTS (damage_by_outcome) ? outcome : WK_DAT_STOPPED],
        NULL, NULL);
  return length;
}

static void
dat_finalize (WkStream *stream)
{
  DatStream *self = (DatStream *) stream;

  if (self->helper != 0)
    {
      kill (self->helper, SIGKILL);
      TEMP_FAILURE_RETRY (waitpid (self->helper, NULL, 0));
    }
  if (self->text_fd >= 0)
    close (self->text_fd);
  if (self->report != MAP_FAILED)
    munmap (self->report, sizeof *self->report);
}

static double
dat_progress (const WkStream *stream)
{
  return (double) ((const DatStream *) stream)->report->progress / WK_DAT_PROGRESS_END;
}

static const WkStreamClass dat_class = { dat_fill, dat_finalize, dat_progress };

/* Returns 0, or the cause as an errno value. */
static int
spawn (const char *helper, int file_fd, int text_fd, int report_fd, pid_t *pid)
{
  const char *argv[] = { helper, WK_DAT_REPORT_OPTION, NULL };
  posix_spawn_file_actions_t actions;
  int code;

  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, file_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2 (&actions, text_fd, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2 (&actions, report_fd, WK_DAT_REPORT_FD);
  posix_spawn_file_actions_addopen (&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  code = posix_spawn (pid, helper, &actions, NULL, (char **) argv, environ);
  posix_spawn_file_actions_destroy (&actions);
  return code;
}

static gboolean
start_helper (DatStream *self, int file_fd, GError **error)
{
  g_autofree char *helper = wk_helper_find (HELPER);
  int report_fd = memfd_create (HELPER, MFD_CLOEXEC);
  int ends[2];
  int code;

  if (report_fd >= 0 && ftruncate (report_fd, sizeof *self->report) == 0)
    self->report = mmap (NULL, sizeof *self->report, PROT_READ, MAP_SHARED, report_fd, 0);
  if (self->report == MAP_FAILED || pipe2 (ends, O_CLOEXEC) < 0)
    code = errno;
  else
    {
      self->text_fd = ends[0];
      fcntl (ends[0], F_SETPIPE_SZ, WK_PIPE_SIZE);
      code = spawn (helper, file_fd, ends[1], report_fd, &self->helper);
      close (ends[1]);
    }
  if (report_fd >= 0)
    close (report_fd);

  /* Translators: %s is the path of a program. */
  return code == 0 ||
         wk_error_set_errno (error, code, _("Cannot start %s to read trace.dat"), helper);
}

WkStream *
wk_dat_stream_new (WkStream *outer, GError **error)
{
  g_autoptr (WkStream) stream = wk_stream_new (sizeof (DatStream), &dat_class, outer, "trace.dat");
  DatStream *self = (DatStream *) stream;
  int file_fd = wk_file_stream_seekable_fd (outer);
  int spool_fd = -1;
  gboolean started;

  self->text_fd = -1;
  self->report = MAP_FAILED;
  if (file_fd >= 0)
    outer->context->file_bytes = MAX (wk_file_stream_seek (outer, 0, SEEK_END), 0);
  else if ((file_fd = spool_fd = wk_spool_stream (outer, error)) < 0)
    return NULL;

  started = start_helper (self, file_fd, error);
  if (spool_fd >= 0)
    close (spool_fd);
  return started ? g_steal_pointer (&stream) : NULL;
}
