#include "wk-export-dialog.h"

#include <glib/gi18n.h>

#include "wk-dialogs.h"
#include "wk-error.h"
#include "wk-export.h"
#include "wk-lookup.h"
#include "wk-saving.h"

typedef enum
{
  EXTENT_WHOLE,
  EXTENT_VIEW,
  EXTENT_SELECTION,
  N_EXTENTS
} Extent;

#define WK_TYPE_EXPORT_DIALOG (wk_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WkExportDialog, wk_export_dialog, WK, EXPORT_DIALOG, AdwWindow)

struct _WkExportDialog
{
  AdwWindow parent_instance;

  WkPage *page; /* whose closing ends the dialog */
  WkTrace *trace;
  WkRange ranges[N_EXTENTS]; /* empty where there is none */

  AdwActionRow *rows[N_EXTENTS];
  GtkCheckButton *checks[N_EXTENTS];
  AdwComboRow *format;
  GtkSwitch *compress;
  GtkLabel *about;
  GtkWidget *accept;
};

G_DEFINE_FINAL_TYPE (WkExportDialog, wk_export_dialog, ADW_TYPE_WINDOW)

/* ---- Exporting ---- */

static void
request_clear (gpointer request)
{
  wk_trace_unref (((WkExportRequest *) request)->trace);
}

static void
request_unref (gpointer request)
{
  g_rc_box_release_full (request, request_clear);
}

static gboolean
write_export (WkSaving *saving, GOutputStream *stream, gpointer user_data, GError **error)
{
  WkExportRequest request = *(const WkExportRequest *) user_data;
  WkExportResult result;

  request.progress = wk_saving_set_progress;
  request.user_data = saving;
  if (!wk_export (&request, stream, &result, wk_saving_get_cancellable (saving), error))
    return FALSE;
  wk_saving_take_note (saving, wk_export_describe_left_out (&result));
  return TRUE;
}

/* Typing over the chooser's suggestion leaves only its last extension, which may be ".gz". */
static char *
complete_name (const char *path, gpointer user_data)
{
  const WkExportRequest *request = user_data;
  WkCompression named;
  int stem;

  if (wk_export_format_of (path, &named) != WK_N_EXPORT_FORMATS)
    return NULL;
  stem = (int) (strlen (path) - strlen (wk_compression_suffix (named)));
  return g_strdup_printf (
      "%.*s%s%s", stem, path, wk_export_format_suffix (request->format),
      wk_compression_suffix (named != WK_COMPRESSION_NONE ? named : request->compression));
}

/* The name has the last word, so that no file is other than it says. */
static void
on_chosen (WkPage *page, const char *path, gpointer user_data)
{
  WkExportRequest *request = user_data;
  const WkExportFormat named = wk_export_format_of (path, &request->compression);

  if (named != WK_N_EXPORT_FORMATS)
    request->format = named;
  wk_saving_start (page, path, NULL, write_export, g_rc_box_acquire (request), request_unref);
}

static void
on_accept (WkExportDialog *self)
{
  WkExportRequest *request = g_rc_box_new0 (WkExportRequest);
  const gboolean compresses = gtk_switch_get_active (self->compress);
  WkPage *page = self->page;
  Extent extent = EXTENT_SELECTION;
  g_autofree char *suffix = NULL;
  g_autofree char *name = NULL;

  while (extent > EXTENT_WHOLE && !gtk_check_button_get_active (self->checks[extent]))
    extent--;
  *request =
      (WkExportRequest){ wk_trace_ref (self->trace), self->ranges[extent],
                         .format = adw_combo_row_get_selected (self->format),
                         .compression = compresses ? WK_COMPRESSION_GZIP : WK_COMPRESSION_NONE };
  suffix = g_strconcat (extent == EXTENT_WHOLE ? "-export" : "-part",
                        wk_export_format_suffix (request->format),
                        wk_compression_suffix (request->compression), NULL);
  name = wk_saving_suggest_name (page, suffix);
  gtk_window_destroy (GTK_WINDOW (self));
  wk_show_save_dialog (page, _("Export"), name,
                                (WkSaveCallbacks){ complete_name, on_chosen, request_unref },
                                request);
}

/* ---- The choices ---- */

/* Only SQLite holds anything of such a trace. */
static gboolean
has_only_samples (const WkTrace *trace)
{
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    if (!wk_track_mimics_slices (trace->tracks[id].type))
      return FALSE;
  return trace->n_profiles > 0;
}

static void
on_format_changed (WkExportDialog *self)
{
  static const char *const abouts[WK_N_EXPORT_FORMATS] = {
    [WK_EXPORT_JSON] = N_ ("Opens in Wakeline and Perfetto. Holds slices, counters, arrows and the "
                           "kernel’s events, but no log, stack samples or heaps."),
    [WK_EXPORT_FTRACE] = N_ ("Opens in Wakeline, Perfetto and any editor. Holds the kernel’s "
                             "events and atrace’s markers, a line for each."),
    [WK_EXPORT_SQLITE] = N_ ("Holds the tables of the SQL pane, for scripts and notebooks. It does "
                             "not open as a trace."),
    [WK_EXPORT_CSV] = N_ ("Holds a line for each slice, run, state, value, frame and log line, for "
                          "spreadsheets. It does not open as a trace."),
  };
  const WkExportFormat format = adw_combo_row_get_selected (self->format);
  g_autoptr (GError) error = NULL;

  if (self->trace == NULL || format >= WK_N_EXPORT_FORMATS)
    return;
  if (wk_export_check (self->trace, format, &error) && format != WK_EXPORT_SQLITE &&
      has_only_samples (self->trace))
    g_set_error_literal (
        &error, WK_ERROR, WK_ERROR_USAGE,
        _("The file has only stack samples or heaps, which only SQLite can hold"));
  gtk_widget_set_sensitive (self->accept, error == NULL);
  gtk_label_set_text (self->about, error != NULL ? error->message : _(abouts[format]));
  gtk_widget_set_css_classes (GTK_WIDGET (self->about),
                              (const char *[]){ error != NULL ? "warning" : "dim-label", NULL });
  gtk_switch_set_active (self->compress, format == WK_EXPORT_JSON || format == WK_EXPORT_FTRACE);
}

static void
offer_range (WkExportDialog *self, Extent extent, WkRange range)
{
  const WkRange whole = wk_trace_range (self->trace);
  g_autofree char *text = NULL;
  guint n_events;

  /* A view or a region that reaches the last event holds it. */
  range = (WkRange){ MAX (range.start, whole.start),
                     range.end >= whole.end - 1 ? whole.end : range.end };
  self->ranges[extent] = range;
  gtk_widget_set_sensitive (GTK_WIDGET (self->rows[extent]), range.start < range.end);
  if (range.start >= range.end)
    return;
  n_events = wk_trace_first_event_from (self->trace, range.end) -
             wk_trace_first_event_from (self->trace, range.start);
  text =
      g_strdup_printf (ngettext ("%s from +%s · %'u event", "%s from +%s · %'u events", n_events),
                       wk_time_brief (range.end - range.start).text,
                       wk_time_brief (range.start - whole.start).text, n_events);
  adw_action_row_set_subtitle (self->rows[extent], text);
}

static void
offer_ranges (WkExportDialog *self, WkSession *session)
{
  const WkRange whole = wk_trace_range (self->trace);
  const gboolean has_times = self->trace->summary->clock != WK_CLOCK_NONE;
  WkRange selected = { whole.end, whole.end };
  /* A slice alone is seldom enough to say why. */
  Extent first = wk_session_get_selection (session)->kind == WK_SELECTION_REGION ? EXTENT_SELECTION
                                                                                 : EXTENT_VIEW;

  if (!wk_session_get_selected_range (session, &selected) || selected.start == selected.end)
    selected.start = whole.end;
  offer_range (self, EXTENT_WHOLE, whole);
  offer_range (self, EXTENT_VIEW,
               has_times ? wk_session_get_view (session) : (WkRange){ whole.end, whole.end });
  offer_range (self, EXTENT_SELECTION, selected);

  while (first > EXTENT_WHOLE &&
         (self->ranges[first].start >= self->ranges[first].end ||
          (self->ranges[first].start == whole.start && self->ranges[first].end == whole.end)))
    first--;
  gtk_check_button_set_active (self->checks[first], TRUE);
  adw_combo_row_set_selected (self->format, has_times && !has_only_samples (self->trace)
                                                ? WK_EXPORT_JSON
                                                : WK_EXPORT_SQLITE);
  on_format_changed (self);
}

/* ---- The widget ---- */

static void
wk_export_dialog_dispose (GObject *object)
{
  g_clear_pointer (&WK_EXPORT_DIALOG (object)->trace, wk_trace_unref);
  G_OBJECT_CLASS (wk_export_dialog_parent_class)->dispose (object);
}

static void
wk_export_dialog_class_init (WkExportDialogClass *klass)
{
  static const char *const rows[N_EXTENTS] = { "whole_row", "view_row", "selection_row" };
  static const char *const checks[N_EXTENTS] = { "whole", "view", "selection" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_export_dialog_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/export-dialog.ui");
  for (gssize i = 0; i < N_EXTENTS; i++)
    {
      const gssize offset = i * (gssize) sizeof (gpointer);

      gtk_widget_class_bind_template_child_full (widget_class, rows[i], FALSE,
                                                 G_STRUCT_OFFSET (WkExportDialog, rows) + offset);
      gtk_widget_class_bind_template_child_full (widget_class, checks[i], FALSE,
                                                 G_STRUCT_OFFSET (WkExportDialog, checks) + offset);
    }
  gtk_widget_class_bind_template_child (widget_class, WkExportDialog, format);
  gtk_widget_class_bind_template_child (widget_class, WkExportDialog, compress);
  gtk_widget_class_bind_template_child (widget_class, WkExportDialog, about);
  gtk_widget_class_bind_template_child (widget_class, WkExportDialog, accept);
  gtk_widget_class_bind_template_callback (widget_class, on_accept);
  gtk_widget_class_bind_template_callback (widget_class, on_format_changed);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
wk_export_dialog_init (WkExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wk_show_export_dialog (WkPage *page)
{
  WkSession *session = wk_page_get_session (page);
  WkExportDialog *self;

  if (wk_session_get_trace (session)->summary->extent != WK_EXTENT_WHOLE)
    {
      wk_session_message (session, _("An export needs the whole trace"));
      return;
    }
  self = g_object_new (WK_TYPE_EXPORT_DIALOG, "transient-for",
                       gtk_widget_get_root (GTK_WIDGET (page)), NULL);
  self->page = page;
  self->trace = wk_trace_ref (wk_session_get_trace (session));
  g_signal_connect_object (page, "closing", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);
  offer_ranges (self, session);
  gtk_widget_grab_focus (self->accept);
  gtk_window_present (GTK_WINDOW (self));
}
