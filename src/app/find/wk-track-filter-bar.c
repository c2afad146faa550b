#include "wk-track-filter-bar.h"

#include <glib/gi18n.h>

#include "wk-task.h"
#include "wk-track-filter.h"

struct _WkTrackFilterBar
{
  AdwBin parent_instance;

  GtkRevealer *revealer;
  GtkEditable *entry;
  GtkLabel *count;

  WkSession *session;
  WkTimeline *timeline;
  char *text; /* of the last filter that was started */
  WkSearch *search;
  GCancellable *running;
};

typedef struct
{
  WkTrace *trace;
  char *text;
  WkSearch *search; /* or NULL */
} Request;

G_DEFINE_FINAL_TYPE (WkTrackFilterBar, wk_track_filter_bar, ADW_TYPE_BIN)

static void
request_free (gpointer data)
{
  Request *request = data;

  wk_trace_unref (request->trace);
  g_free (request->text);
  g_clear_pointer (&request->search, wk_search_unref);
  g_free (request);
}

static void
filter_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;

  g_task_return_pointer (task, wk_track_filter_new (request->trace, request->text, request->search),
                         (GDestroyNotify) wk_track_filter_unref);
}

static void
show_count (WkTrackFilterBar *self, guint n_passed, guint n_tracks)
{
  g_autofree char *text = g_strdup_printf (
      ngettext ("%'u of %'u track", "%'u of %'u tracks", n_tracks), n_passed, n_tracks);

  gtk_label_set_text (self->count, n_passed > 0 ? text : _("No tracks match"));
}

/* The bar cancels its task before it goes. */
static void
on_filtered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkTrackFilterBar *self = user_data;
  g_autoptr (WkTrackFilter) filter = g_task_propagate_pointer (G_TASK (result), NULL);

  if (filter == NULL)
    return;
  g_clear_object (&self->running);
  wk_timeline_set_filter (self->timeline, filter);
}

static const char *
typed_text (WkTrackFilterBar *self)
{
  return wk_track_filter_bar_is_open (self) ? gtk_editable_get_text (self->entry) : "";
}

static void
stop (WkTrackFilterBar *self)
{
  wk_cancellable_drop (&self->running);
  g_clear_pointer (&self->text, g_free);
}

static void
filter (WkTrackFilterBar *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  Request *request;

  stop (self);
  self->text = g_strdup (typed_text (self));
  if (self->search != NULL && wk_search_trace (self->search) != trace)
    g_clear_pointer (&self->search, wk_search_unref);
  if (trace == NULL || (*self->text == '\0' && self->search == NULL))
    {
      gtk_label_set_text (self->count, "");
      wk_timeline_set_filter (self->timeline, NULL);
      return;
    }

  request = g_new (Request, 1);
  *request = (Request){ wk_trace_ref (trace), g_strdup (self->text),
                        self->search != NULL ? wk_search_ref (self->search) : NULL };
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->running), on_filtered, self),
               filter_in_thread, request, request_free);
}

static void
filter_if_changed (WkTrackFilterBar *self)
{
  if (g_strcmp0 (typed_text (self), self->text) != 0)
    filter (self);
}

static void
on_activate (WkTrackFilterBar *self)
{
  filter_if_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
}

void
wk_track_filter_bar_open (WkTrackFilterBar *self, const char *text)
{
  if (text != NULL)
    gtk_editable_set_text (self->entry, text);
  gtk_revealer_set_reveal_child (self->revealer, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
  filter_if_changed (self);
}

void
wk_track_filter_bar_close (WkTrackFilterBar *self)
{
  gtk_revealer_set_reveal_child (self->revealer, FALSE);
  on_activate (self);
}

gboolean
wk_track_filter_bar_is_open (WkTrackFilterBar *self)
{
  return gtk_revealer_get_reveal_child (self->revealer);
}

void
wk_track_filter_bar_set_search (WkTrackFilterBar *self, WkSearch *search)
{
  g_autoptr (WkSearch) old = self->search;

  self->search = search != NULL ? wk_search_ref (search) : NULL;
  if (search != old)
    filter (self);
}

static void
wk_track_filter_bar_dispose (GObject *object)
{
  WkTrackFilterBar *self = WK_TRACK_FILTER_BAR (object);

  stop (self);
  g_clear_pointer (&self->search, wk_search_unref);
  g_clear_object (&self->session);
  g_clear_object (&self->timeline);
  G_OBJECT_CLASS (wk_track_filter_bar_parent_class)->dispose (object);
}

static void
wk_track_filter_bar_class_init (WkTrackFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_track_filter_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/track-filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WkTrackFilterBar, revealer);
  gtk_widget_class_bind_template_child (widget_class, WkTrackFilterBar, entry);
  gtk_widget_class_bind_template_child (widget_class, WkTrackFilterBar, count);
  gtk_widget_class_bind_template_callback (widget_class, filter_if_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, wk_track_filter_bar_close);
}

static void
wk_track_filter_bar_init (WkTrackFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->text = g_strdup ("");
}

WkTrackFilterBar *
wk_track_filter_bar_new (WkSession *session, WkTimeline *timeline)
{
  WkTrackFilterBar *self = g_object_new (WK_TYPE_TRACK_FILTER_BAR, NULL);

  self->session = g_object_ref (session);
  self->timeline = g_object_ref (timeline);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (filter), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (timeline, "filtered", G_CALLBACK (show_count), self, G_CONNECT_SWAPPED);
  return self;
}
