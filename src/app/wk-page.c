#include "wk-magnifier.h"
#include "wk-page-find.h"
#include "wk-page-private.h"
#include "wk-recent-list.h"
#include "wk-settings.h"
#include "wk-tab-strip.h"

G_DEFINE_FINAL_TYPE (WkPage, wk_page, GTK_TYPE_BOX)

gboolean
wk_page_is_timeless (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);

  /* A lone heap dump has a time, but nothing to lay out along it. */
  return trace != NULL &&
         (trace->summary->clock == WK_CLOCK_NONE ||
          (trace->n_profiles > 0 && trace->summary->bounds.start == trace->summary->bounds.end));
}

void
wk_page_focus_content (WkPage *self)
{
  gtk_widget_grab_focus (gtk_widget_get_visible (self->flap) ? GTK_WIDGET (self->timeline)
                                                             : wk_page_get_top_pane (self));
}

WkTimeline *
wk_page_active_timeline (WkPage *self, gboolean heeds_pointer)
{
  WkTimeline *chart = wk_calls_pane_get_chart (self->calls);

  if (heeds_pointer && wk_timeline_has_pointer (self->timeline))
    return self->timeline;
  if (gtk_widget_is_focus (GTK_WIDGET (chart)) ||
      (heeds_pointer && wk_timeline_has_pointer (chart)))
    return chart;
  return self->timeline;
}

/* Left to itself, GTK would move the focus to the first button of the header bar. */
static void
on_popover_closed (WkPage *self, GtkPopover *popover)
{
  g_signal_handlers_disconnect_by_func (popover, on_popover_closed, self);
  if (self->focus_before_popover == NULL || !gtk_widget_grab_focus (self->focus_before_popover))
    wk_page_focus_content (self);
  g_clear_weak_pointer (&self->focus_before_popover);
}

void
wk_page_show_popover (WkPage *self, GtkPopover *popover)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));
  double x, y;

  if (gtk_widget_get_visible (GTK_WIDGET (popover)))
    return;
  if (focus != NULL && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) == NULL)
    g_set_weak_pointer (&self->focus_before_popover, focus);
  gtk_widget_translate_coordinates (GTK_WIDGET (self), gtk_widget_get_parent (GTK_WIDGET (popover)),
                                    gtk_widget_get_width (GTK_WIDGET (self)) / 2.0, 0, &x, &y);
  gtk_popover_set_pointing_to (popover, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  g_signal_connect_object (popover, "closed", G_CALLBACK (on_popover_closed), self,
                           G_CONNECT_SWAPPED);
  gtk_popover_popup (popover);
}

void
wk_page_add_bar (WkPage *self, GtkWidget *bar)
{
  gtk_box_append (self->bars, bar);
}

void
wk_page_changed (WkPage *self)
{
  g_signal_emit_by_name (self, "changed");
}

static void
on_notice_closed (WkPage *self)
{
  gtk_revealer_set_reveal_child (self->notice_bar, FALSE);
}

/* ---- The widget ---- */

void
wk_page_close (WkPage *self)
{
  if (self->is_closed)
    return;

  self->is_closed = TRUE;
  wk_page_save_pane_height (self);
  if (wk_session_get_trace (self->session) != NULL)
    g_signal_emit_by_name (self, "closing");
  g_clear_pointer (&self->job, wk_open_job_free);
  g_clear_pointer (&self->watch, wk_file_watch_free);
  g_signal_handlers_disconnect_by_data (self->session, self);
  g_signal_handlers_disconnect_by_data (self->panes, self);
  g_signal_handlers_disconnect_by_data (self->calls, self);
  wk_session_set_trace (self->session, NULL);
}

static void
wk_page_dispose (GObject *object)
{
  WkPage *self = WK_PAGE (object);

  wk_page_close (self);
  g_clear_weak_pointer (&self->focus_before_popover);
  g_clear_object (&self->notices);

  G_OBJECT_CLASS (wk_page_parent_class)->dispose (object);
}

static void
wk_page_finalize (GObject *object)
{
  WkPage *self = WK_PAGE (object);

  wk_keeper_free (self->keeper);
  g_object_unref (self->session);
  g_free (self->path);
  g_free (self->mapping);
  g_free (self->opening_from);
  g_free (self->opening_to);

  G_OBJECT_CLASS (wk_page_parent_class)->finalize (object);
}

static void
wk_page_class_init (WkPageClass *klass)
{
  static const char *const signals[] = { "changed", "ready", "closing" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = wk_page_finalize;

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], WK_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (WK_TYPE_FINDINGS_PANE);
  g_type_ensure (WK_TYPE_GO_TO_TIME);
  g_type_ensure (WK_TYPE_RECENT_LIST);
  g_type_ensure (WK_TYPE_SEARCH_BAR);
  g_type_ensure (WK_TYPE_TAB_STRIP);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/page.ui");
  gtk_widget_class_bind_template_child (widget_class, WkPage, pages);
  gtk_widget_class_bind_template_child (widget_class, WkPage, loading_revealer);
  gtk_widget_class_bind_template_child (widget_class, WkPage, loading_page);
  gtk_widget_class_bind_template_child (widget_class, WkPage, loading_progress);
  gtk_widget_class_bind_template_child (widget_class, WkPage, error_cause);
  gtk_widget_class_bind_template_child (widget_class, WkPage, error_hint);
  gtk_widget_class_bind_template_child (widget_class, WkPage, preview_bar);
  gtk_widget_class_bind_template_child (widget_class, WkPage, preview_label);
  gtk_widget_class_bind_template_child (widget_class, WkPage, preview_progress);
  gtk_widget_class_bind_template_child (widget_class, WkPage, preview_cancel);
  gtk_widget_class_bind_template_child (widget_class, WkPage, preview_resume);
  gtk_widget_class_bind_template_child (widget_class, WkPage, notice_bar);
  gtk_widget_class_bind_template_child (widget_class, WkPage, notice_label);
  gtk_widget_class_bind_template_child (widget_class, WkPage, mapping_button);
  gtk_widget_class_bind_template_child (widget_class, WkPage, file_bar);
  gtk_widget_class_bind_template_child (widget_class, WkPage, file_label);
  gtk_widget_class_bind_template_child (widget_class, WkPage, file_reload);
  gtk_widget_class_bind_template_child (widget_class, WkPage, file_dismiss);
  gtk_widget_class_bind_template_child (widget_class, WkPage, search_bar);
  gtk_widget_class_bind_template_child (widget_class, WkPage, paned);
  gtk_widget_class_bind_template_child (widget_class, WkPage, flap);
  gtk_widget_class_bind_template_child (widget_class, WkPage, timeline_box);
  gtk_widget_class_bind_template_child (widget_class, WkPage, path_bar);
  gtk_widget_class_bind_template_child (widget_class, WkPage, path_label);
  gtk_widget_class_bind_template_child (widget_class, WkPage, path_close);
  gtk_widget_class_bind_template_child (widget_class, WkPage, findings);
  gtk_widget_class_bind_template_child (widget_class, WkPage, pane_box);
  gtk_widget_class_bind_template_child (widget_class, WkPage, pane_switcher);
  gtk_widget_class_bind_template_child (widget_class, WkPage, pane_size_button);
  gtk_widget_class_bind_template_child (widget_class, WkPage, panes);
  gtk_widget_class_bind_template_child (widget_class, WkPage, go_to_time);
  gtk_widget_class_bind_template_child (widget_class, WkPage, bars);
  gtk_widget_class_bind_template_callback (widget_class, on_notice_closed);
}

static void
wk_page_init (WkPage *self)
{
  self->session = wk_session_new ();
  self->timeline = wk_timeline_new (self->session);
  self->notices = g_object_ref_sink (g_object_new (WK_TYPE_NOTICES_BUTTON, NULL));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_vexpand (GTK_WIDGET (self->timeline), TRUE);
  gtk_box_append (self->timeline_box, wk_magnifier_new (GTK_WIDGET (self->timeline)));
  g_settings_bind (wk_settings_get (), "name-width", self->timeline, "name-width",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);

  wk_notices_button_set_session (self->notices, self->session);
  wk_search_bar_set_session (self->search_bar, self->session);
  wk_go_to_time_set_session (self->go_to_time, self->session);

  wk_page_init_panes (self);
  wk_page_init_why (self);
  wk_page_init_file (self);
  wk_page_init_find (self);
  wk_page_init_place (self);
  wk_page_init_loading (self);

  g_signal_connect_swapped (self->calls, "changed", G_CALLBACK (wk_page_changed), self);
  g_signal_connect_swapped (self->session, "selection-changed", G_CALLBACK (wk_page_changed), self);
  g_signal_connect_swapped (self->session, "history-changed", G_CALLBACK (wk_page_changed), self);
}

WkPage *
wk_page_new (void)
{
  return g_object_new (WK_TYPE_PAGE, NULL);
}

WkStatus
wk_page_get_status (WkPage *self)
{
  return self->status;
}

const char *
wk_page_get_path (WkPage *self)
{
  return self->path;
}

WkSession *
wk_page_get_session (WkPage *self)
{
  return self->session;
}

WkTimeline *
wk_page_get_timeline (WkPage *self)
{
  return self->timeline;
}
