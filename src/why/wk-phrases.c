#include "wk-phrases.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-binder-calls.h"
#include "wk-labels.h"
#include "wk-locks.h"
#include "wk-why-private.h"

#define LONGEST_STEM 72
/* A number this long is an id or a size. A shorter one may be part of a name. */
#define LEAST_DIGITS 3

char *
wk_slice_stem (const WkTrace *trace, WkRow slice)
{
  const char *name = wk_slice_name (trace, slice);
  const char *end = name + strcspn (name, "|");

  for (const char *space = strchr (name, ' '); space != NULL && space < end;
       space = strchr (space + 1, ' '))
    {
      const gsize digits = strspn (space + 1, "0123456789");

      if (space > name && digits >= LEAST_DIGITS && strchr (" ", space[1 + digits]) != NULL)
        end = space;
    }
  if (end == name)
    end = name + strlen (name);
  if (g_utf8_strlen (name, end - name) <= LONGEST_STEM)
    return g_strndup (name, end - name);
  return g_strdup_printf ("%.*s…", (int) (g_utf8_offset_to_pointer (name, LONGEST_STEM) - name),
                          name);
}

char *
wk_frequency_text (gint64 kilohertz)
{
  const double megahertz = (double) kilohertz / 1000;

  return megahertz < 1000 ? g_strdup_printf ("%.0f MHz", megahertz)
                          : g_strdup_printf ("%.3g GHz", megahertz / 1000);
}

char *
wk_process_label_of (const WkTrace *trace, WkUtid utid)
{
  const WkUpid upid = trace->threads[utid].upid;

  return upid != WK_NONE ? wk_process_label (trace, upid) : wk_thread_label (trace, utid);
}

/* ---- Waits ---- */

static char *
lock_phrase (const WkTrace *trace, const WkHop *hop, const char *holder)
{
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, hop->wait);
  g_autofree char *method = NULL;

  if (wait->lock_name != NULL)
    /* Translators: this and the like follow a duration, as in "31 ms waiting for …". The first %s
     * is the name of a lock, and the second a thread. */
    return g_strdup_printf (_("waiting for the lock “%s”, which %s held"), wait->lock_name,
                               holder);
  if (wait->owner != hop->utid)
    return g_strdup_printf (_("waiting for a lock that had passed to %s"), holder);
  if (wait->owner_site.method == NULL)
    return g_strdup_printf (_("waiting for a lock that %s held"), holder);
  method = wk_method_short_name (wait->owner_site.method);
  /* Translators: a thread, and a method. */
  return g_strdup_printf (_("waiting for a lock that %s held in %s"), holder, method);
}

static char *
binder_phrase (const WkTrace *trace, const WkHop *hop)
{
  g_autofree char *server = wk_process_label_of (trace, hop->utid);
  g_autofree char *method = NULL;
  WkBinderCall call;

  wk_binder_call_of (trace, hop->wait, &call);
  method = wk_binder_call_method (trace, &call);
  if (method == NULL)
    return g_strdup_printf (_("in a binder call to %s"), server);
  /* Translators: a method, and a process. */
  return g_strdup_printf (_("in the binder call %s to %s"), method, server);
}

char *
wk_phrase_of_hop (const WkTrace *trace, const WkHop *hop)
{
  g_autofree char *thread = wk_thread_label (trace, hop->utid);
  g_autofree char *slice = hop->slice != WK_NONE ? wk_slice_stem (trace, hop->slice) : NULL;

  if (hop->via == WK_VIA_LOCK)
    return lock_phrase (trace, hop, thread);
  if (hop->via == WK_VIA_BINDER)
    return binder_phrase (trace, hop);
  if (slice == NULL)
    return g_strdup_printf (_("waiting for %s"), thread);
  /* Translators: a slice, and a thread. */
  return g_strdup_printf (_("waiting in “%s” for %s"), slice, thread);
}

/* ---- The end of a chain ---- */

static char *
running_phrase (WkActivity activity, const char *slice)
{
  if (slice == NULL)
    return g_strdup (_("running outside any slice"));
  if (activity == WK_ACTIVITY_GC)
    return g_strdup_printf (_("collecting garbage in “%s”"), slice);
  if (activity == WK_ACTIVITY_JIT)
    return g_strdup_printf (_("compiling code (JIT) in “%s”"), slice);
  return g_strdup_printf (_("running “%s”"), slice);
}

char *
wk_phrase_of_activity (const WkTrace *trace, const WkStep *step)
{
  const WkActivity activity = wk_slice_activity (trace, step->slice);
  g_autofree char *slice = step->slice != WK_NONE ? wk_slice_stem (trace, step->slice) : NULL;

  switch (step->kind)
    {
    case WK_STEP_RUNNING:
      return running_phrase (activity, slice);
    case WK_STEP_RUNNABLE:
      return g_strdup (_("waiting for a CPU"));
    case WK_STEP_IO:
      return slice != NULL ? g_strdup_printf (_("waiting for I/O in “%s”"), slice)
                           : g_strdup (_("waiting for I/O"));
    case WK_STEP_UNINTERRUPTIBLE:
      return slice != NULL ? g_strdup_printf (_("in uninterruptible sleep in “%s”"), slice)
                           : g_strdup (_("in uninterruptible sleep"));
    case WK_STEP_SLEEP:
      if (activity == WK_ACTIVITY_GC)
        return g_strdup_printf (_("waiting for the garbage collector in “%s”"), slice);
      return slice != NULL ? g_strdup_printf (_("asleep in “%s”"), slice)
                           : g_strdup (_("asleep"));
    case WK_STEP_IDLE:
      return g_strdup (_("idle, waiting for work"));
    default:
      if (step->flags & WK_STEP_UNBORN)
        return g_strdup (_("before the thread was made"));
      if (slice != NULL && !(step->flags & WK_STEP_LOST))
        return g_strdup_printf (_("in “%s”, running or waiting"), slice);
      return g_strdup (step->flags & WK_STEP_LOST ? _("in which events were lost")
                                                  : _("for which the trace has no data"));
    }
}

static char *
core_phrase (const WkTrace *trace, const WkStep *step)
{
  const char *cluster = wk_cpu_cluster_title (trace, step->cpu);
  g_autofree char *limit = step->limit != 0 ? wk_frequency_text (step->limit) : NULL;

  if (cluster == NULL)
    return limit != NULL ? g_strdup_printf (_("on a core limited to %s"), limit) : NULL;
  if (limit != NULL)
    /* Translators: little, mid or big, and a frequency. */
    return g_strdup_printf (_("on a %s core limited to %s"), cluster, limit);
  if ((step->flags & WK_STEP_BIGGER_IDLE) && trace->cpus[step->cpu].cluster == 0)
    return g_strdup (_("on a little core while a bigger one was idle"));
  /* Translators: little, mid or big. */
  return g_strdup_printf (_("on a %s core"), cluster);
}

static char *
rival_phrase (const WkTrace *trace, const WkStep *step)
{
  g_autofree char *rival = wk_thread_label (trace, step->on_cpu);

  if (step->on_cpu == WK_NONE)
    /* Translators: this and the next two follow "waiting for a CPU". */
    return g_strdup (_("whose task is not in the trace"));
  if (step->on_cpu == WK_UTID_IDLE)
    return g_strdup (_("that was waking from idle"));
  return g_strdup_printf (_("that %s had"), rival);
}

char *
wk_phrase_of_place (const WkTrace *trace, const WkStep *step)
{
  const WkRowData *state = step->state != WK_NONE ? &trace->data[step->state] : NULL;

  if (step->kind == WK_STEP_RUNNING)
    return step->cpu >= 0 ? core_phrase (trace, step) : NULL;
  if (step->kind == WK_STEP_RUNNABLE)
    return rival_phrase (trace, step);
  if (state == NULL || !(state->flags & WK_ROW_IO_KNOWN) || state->thread.blocked_function == 0)
    return NULL;
  /* Translators: a function of the kernel. */
  return g_strdup_printf (_("in the kernel’s %s"),
                             wk_trace_string (trace, state->thread.blocked_function));
}

char *
wk_phrase_of_detail (const WkStep *step)
{
  g_autofree char *frequency = wk_frequency_text (step->frequency);

  if (step->kind == WK_STEP_RUNNING)
    return step->frequency > 0 && step->limit == 0 ? g_strdup_printf (_("at %s"), frequency)
                                                   : NULL;
  if (step->kind != WK_STEP_RUNNABLE || step->on_cpu == WK_NONE || step->on_cpu == WK_UTID_IDLE)
    return NULL;
  if (step->flags & WK_STEP_OTHER_IDLE)
    return g_strdup (_("while another CPU was idle"));
  return g_strdup (step->flags & WK_STEP_OFFLINE ? _("while no CPU was idle, and one was offline")
                                                 : _("while no CPU was idle"));
}

const char *
wk_phrase_of_cause (WkCause cause)
{
  static const char *const phrases[WK_N_CAUSES] = {
    [WK_CAUSE_OWN_WORK] = N_ ("running"),
    [WK_CAUSE_LITTLE_CORE] = N_ ("running on a little core while a bigger one was idle"),
    [WK_CAUSE_FREQUENCY_LIMIT] = N_ ("running at a lowered frequency limit"),
    [WK_CAUSE_CPU_CONTENTION] = N_ ("waiting for a CPU"),
    [WK_CAUSE_LOCK] = N_ ("waiting for locks"),
    [WK_CAUSE_BINDER] = N_ ("in binder calls"),
    [WK_CAUSE_WAIT] = N_ ("waiting for other threads"),
    [WK_CAUSE_IO] = N_ ("waiting for I/O"),
    [WK_CAUSE_SLEEP] = N_ ("asleep"),
    [WK_CAUSE_GC] = N_ ("held up by garbage collection"),
    [WK_CAUSE_GPU_FENCE] = N_ ("waiting for the GPU"),
    [WK_CAUSE_BUFFER_WAIT] = N_ ("waiting for a free buffer"),
    [WK_CAUSE_PREVIOUS_FRAME] = N_ ("waiting for the previous frame to be drawn"),
    [WK_CAUSE_COMPOSITOR] = N_ ("waiting for SurfaceFlinger and the display"),
    [WK_CAUSE_UNKNOWN] = N_ ("of unknown cause"),
  };

  return _(phrases[cause]);
}
