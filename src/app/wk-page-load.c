/* Opening a file, and the pages and bars that say how that is going. */

#include <glib/gi18n.h>

#include "wk-load.h"
#include "wk-page-private.h"
#include "wk-patience.h"
#include "wk-text.h"
#include "wk-viewport.h"

/* ---- What is shown ---- */

char *
wk_page_dup_title (WkPage *self)
{
  if (self->path == NULL)
    return g_strdup (_("New Tab"));
  if (g_str_equal (self->path, "-"))
    return g_strdup (_("Standard Input"));
  return wk_text_unsteer (g_filename_display_basename (self->path));
}

static char *
describe_extent (const WkTrace *trace)
{
  WkRange bounds = trace->summary->bounds;
  WkTimeText duration = wk_time_brief (bounds.end - bounds.start);
  const guint n_cpus = wk_trace_count_cpus (trace);

  if (trace->summary->clock == WK_CLOCK_NONE)
    return g_strdup_printf (ngettext ("%'u stack", "%'u stacks", trace->n_samples),
                            trace->n_samples);
  if (trace->n_profiles > 0 && bounds.start == bounds.end)
    return NULL;
  if (n_cpus == 0)
    return g_strdup (duration.text);
  /* Translators: the window's subtitle, such as “12.4 s · 8 CPUs”. */
  return g_strdup_printf (ngettext ("%s · %u CPU", "%s · %u CPUs", n_cpus), duration.text, n_cpus);
}

char *
wk_page_dup_subtitle (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);

  return trace != NULL ? describe_extent (trace) : NULL;
}

static char *
describe_preview (const WkTrace *trace, gboolean loading)
{
  WkRange bounds = trace->summary->bounds;

  if (trace->summary->clock == WK_CLOCK_NONE && trace->summary->extent != WK_EXTENT_WHOLE)
    return g_strdup (loading ? _("These are the first stacks of the file. The rest is loading.")
                             : _("Loading was cancelled. These are only the first stacks."));
  switch (trace->summary->extent)
    {
    case WK_EXTENT_WHOLE:
      return g_strdup (_("Loading the file again…"));
    case WK_EXTENT_SAMPLE:
      return g_strdup (loading ? _("This is a sample with events missing throughout, since the "
                                   "file is not in time order. The rest is loading.")
                               : _("Loading was cancelled. This is a sample with events missing "
                                   "throughout, since the file is not in time order."));
    case WK_EXTENT_PREVIEW:
    default:
      return g_strdup_printf (
          /* Translators: a duration, then two timestamps. */
          loading ? _("This is the first %s, from %s to %s. The rest is loading.")
                  : _("Loading was cancelled. This is only the first %s, from %s to %s."),
                       wk_time_brief (bounds.end - bounds.start).text,
                       wk_time_ftrace (bounds.start).text, wk_time_ftrace (bounds.end).text);
    }
}

static void
update_preview_bar (WkPage *self)
{
  gboolean loading = self->status == WK_STATUS_PREVIEW;
  gboolean shown = loading || self->status == WK_STATUS_PARTIAL;
  g_autofree char *text = NULL;

  gtk_revealer_set_reveal_child (self->preview_bar, shown);
  if (!shown)
    return;

  text = describe_preview (wk_session_get_trace (self->session), loading);
  gtk_label_set_text (self->preview_label, text);
  gtk_widget_set_visible (GTK_WIDGET (self->preview_progress), loading);
  gtk_widget_set_visible (self->preview_cancel, loading);
  gtk_widget_set_visible (self->preview_resume, !loading);
}

/* Returns NULL unless the user should choose a mapping. */
static char *
describe_mapping_trouble (const WkTrace *trace)
{
  const gulong n_lacking = trace->summary->faults[WK_FAULT_UNMAPPED_ID].count;

  if (trace->summary->faults[WK_FAULT_NO_MAPPING].count > 0)
    return g_strdup (
        _("Methods are shown by their ids. Choose or drop the build’s methodMapping.txt."));
  if (n_lacking == 0)
    return NULL;
  return g_strdup_printf (
      ngettext ("The mapping lacks %'lu method id, so it may be from another build.",
                "The mapping lacks %'lu method ids, so it may be from another build.", n_lacking),
      n_lacking);
}

static void
update_notice_bar (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  g_autofree char *trouble = trace != NULL ? describe_mapping_trouble (trace) : NULL;
  const char *warning =
      trouble != NULL ? trouble : wk_notices_button_get_first_warning (self->notices);
  gboolean shown = warning != NULL && self->status == WK_STATUS_READY;

  gtk_widget_set_visible (self->mapping_button, trouble != NULL);
  if (shown)
    gtk_label_set_text (self->notice_label, warning);
  gtk_revealer_set_reveal_child (self->notice_bar, shown);
}

static void
set_status (WkPage *self, WkStatus status)
{
  static const char *const pages[] = {
    [WK_STATUS_EMPTY] = "empty",   [WK_STATUS_LOADING] = "loading", [WK_STATUS_PREVIEW] = "trace",
    [WK_STATUS_PARTIAL] = "trace", [WK_STATUS_READY] = "trace",     [WK_STATUS_ERROR] = "error",
  };
  gboolean had_trace = g_str_equal (gtk_stack_get_visible_child_name (self->pages), "trace");
  gboolean has_trace = g_str_equal (pages[status], "trace");

  if (had_trace && !has_trace)
    g_signal_emit_by_name (self, "closing");
  self->status = status;
  if (!has_trace)
    wk_session_set_trace (self->session, NULL);
  gtk_stack_set_visible_child_name (self->pages, pages[status]);
  if (has_trace && !had_trace)
    wk_page_focus_content (self);

  update_preview_bar (self);
  update_notice_bar (self);
  wk_page_changed (self);
}

/* ---- Taking a trace ---- */

static void
show_opening_span (WkPage *self, const WkTrace *trace)
{
  WkRange whole = wk_view_bounds (trace);
  WkRange span = self->opening_to == NULL ? wk_view_opening (trace) : whole;

  /* main () has checked that both can be read. */
  if (self->opening_from != NULL)
    wk_time_parse (self->opening_from, whole.start, &span.start, NULL);
  if (self->opening_to != NULL)
    wk_time_parse (self->opening_to, whole.start, &span.end, NULL);

  span = (WkRange){ MAX (span.start, whole.start), MIN (span.end, whole.end) };
  if (span.start >= span.end && trace->summary->extent == WK_EXTENT_WHOLE)
    wk_session_message (self->session,
                        _("The span given by --from and --to is not in this trace"));
  wk_session_set_view (self->session, span.start < span.end ? span : whole);
  self->opening_view = wk_session_get_view (self->session);
}

static gboolean
user_has_a_place (WkPage *self)
{
  WkRange view = wk_session_get_view (self->session);

  return view.start != self->opening_view.start || view.end != self->opening_view.end ||
         wk_session_get_selection (self->session)->kind != WK_SELECTION_NONE;
}

static void
take_trace (WkPage *self, WkTrace *trace)
{
  const WkTrace *old = wk_session_get_trace (self->session);
  WkRange range = wk_trace_range (trace);
  /* A file that was recorded again has nothing in common with what it was. */
  gboolean is_same = old != NULL && wk_range_overlap (wk_trace_range (old), range.start, range.end);
  gboolean stay = is_same && user_has_a_place (self);

  if (old != NULL && !is_same)
    g_signal_emit_by_name (self, "closing");
  if (is_same)
    {
      wk_keeper_save_view (self->keeper);
      wk_session_replace_trace (self->session, trace);
    }
  else
    wk_session_set_trace (self->session, trace);
  if (!stay)
    show_opening_span (self, trace);
  wk_keeper_take_trace (self->keeper,
                        stay || self->opening_from != NULL || self->opening_to != NULL);
}

/* ---- The job ---- */

static void
on_progress (double fraction, gpointer user_data)
{
  WkPage *self = user_data;
  GtkProgressBar *bar =
      self->status == WK_STATUS_LOADING ? self->loading_progress : self->preview_progress;

  if (g_get_monotonic_time () - self->load_began > WK_PATIENCE_MS * G_TIME_SPAN_MILLISECOND)
    gtk_revealer_set_reveal_child (self->loading_revealer, TRUE);
  if (fraction < 0)
    gtk_progress_bar_pulse (bar);
  else
    gtk_progress_bar_set_fraction (bar, fraction);
}

static void
on_preview (WkTrace *preview, gpointer user_data)
{
  WkPage *self = user_data;

  if (self->status != WK_STATUS_LOADING)
    return;

  take_trace (self, preview);
  set_status (self, WK_STATUS_PREVIEW);
}

static void
on_loaded (WkTrace *trace, gpointer user_data)
{
  WkPage *self = user_data;

  take_trace (self, trace);
  wk_page_set_opening_span (self, NULL, NULL);
  self->opening_view = wk_view_bounds (trace);
  set_status (self, WK_STATUS_READY);
  g_signal_emit_by_name (self, "ready");
}

static void
on_failed (const GError *error, gpointer user_data)
{
  WkPage *self = user_data;
  g_autofree char *cause = g_utf8_make_valid (error->message, -1);

  gtk_label_set_text (self->error_cause, wk_text_unsteer (cause));
  gtk_label_set_text (self->error_hint, wk_load_formats_hint (error));
  set_status (self, WK_STATUS_ERROR);
}

static void
on_damaged (gpointer user_data)
{
  WkPage *self = user_data;

  if (self->rebuilding || g_str_equal (self->path, "-"))
    {
      wk_session_message (self->session,
                          _("The index of this trace is damaged, so figures may be wrong"));
      return;
    }

  wk_session_message (self->session,
                      _("The index of this trace was damaged, and is being rebuilt"));
  wk_page_reload (self);
  self->rebuilding = TRUE;
}

/* Takes @job. */
static void
follow_job (WkPage *self, WkOpenJob *job)
{
  static const WkOpenCallbacks callbacks = {
    on_progress, on_preview, on_loaded, on_failed, on_damaged,
  };
  g_autofree char *name = wk_page_dup_title (self);
  g_autofree char *markup = g_markup_escape_text (name, -1);
  gboolean has_trace = wk_session_get_trace (self->session) != NULL;

  g_clear_pointer (&self->job, wk_open_job_free);
  self->job = job;
  wk_open_job_listen (job, &callbacks, self);
  wk_page_watch_file (self);
  self->load_began = g_get_monotonic_time ();
  self->rebuilding = FALSE;

  adw_status_page_set_description (self->loading_page, markup);
  gtk_revealer_set_reveal_child (self->loading_revealer, FALSE);
  gtk_progress_bar_set_fraction (self->loading_progress, 0);
  gtk_progress_bar_set_fraction (self->preview_progress, 0);
  set_status (self, has_trace ? WK_STATUS_PREVIEW : WK_STATUS_LOADING);
}

/* ---- Commands ---- */

gboolean
wk_page_is_free (WkPage *self)
{
  return self->status == WK_STATUS_EMPTY || self->status == WK_STATUS_ERROR;
}

gboolean
wk_page_is_loading (WkPage *self)
{
  return self->status == WK_STATUS_LOADING || self->status == WK_STATUS_PREVIEW;
}

void
wk_page_open (WkPage *self, const char *path, const char *mapping)
{
  wk_page_open_started (self, path, mapping, wk_open_job_start (path, mapping));
}

void
wk_page_open_started (WkPage *self, const char *path, const char *mapping, WkOpenJob *job)
{
  /* Either may be the page's own. */
  char *new_path = g_strdup (path);
  char *new_mapping = g_strdup (mapping);

  g_free (self->path);
  g_free (self->mapping);
  self->path = new_path;
  self->mapping = new_mapping;
  follow_job (self, job);
}

void
wk_page_use_mapping (WkPage *self, const char *mapping)
{
  const WkTrace *trace = wk_session_get_trace (self->session);

  if (trace == NULL || trace->n_matrix_reports == 0)
    wk_session_message (self->session,
                        _("This is a method mapping. Open the Matrix log that it names first."));
  else if (g_str_equal (self->path, "-"))
    wk_session_message (
        self->session, _("Standard input cannot be read again. Give the mapping with --mapping."));
  else
    {
      g_free (self->mapping);
      self->mapping = g_strdup (mapping);
      wk_page_reload (self);
    }
}

void
wk_page_reload (WkPage *self)
{
  follow_job (self, wk_open_job_start (self->path, self->mapping));
}

void
wk_page_cancel_loading (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);

  g_clear_pointer (&self->job, wk_open_job_free);
  if (trace == NULL)
    {
      g_clear_pointer (&self->path, g_free);
      wk_page_watch_file (self);
      wk_page_set_opening_span (self, NULL, NULL);
      set_status (self, WK_STATUS_EMPTY);
    }
  else
    set_status (self,
                trace->summary->extent == WK_EXTENT_WHOLE ? WK_STATUS_READY : WK_STATUS_PARTIAL);
}

void
wk_page_set_opening_span (WkPage *self, const char *from, const char *to)
{
  g_free (self->opening_from);
  g_free (self->opening_to);
  self->opening_from = g_strdup (from);
  self->opening_to = g_strdup (to);
}

void
wk_page_init_loading (WkPage *self)
{
  set_status (self, WK_STATUS_EMPTY);
}
