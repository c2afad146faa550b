/* The bottom pane. Its stack holds a slot for each pane, which stays empty until the pane is
 * needed: building them all would take longer than the rest of the window. */

#include <glib/gi18n.h>

#include "wk-call-scope.h"
#include "wk-call-style.h"
#include "wk-details-pane.h"
#include "wk-events-pane.h"
#include "wk-histogram-pane.h"
#include "wk-log-pane.h"
#include "wk-notes-pane.h"
#include "wk-page-private.h"
#include "wk-results-pane.h"
#include "wk-settings.h"
#include "wk-sql-pane.h"
#include "wk-statistics-pane.h"
#include "wk-why-pane.h"

/* However tall it was, at first the pane takes at most this share of the window. */
#define MAX_OPENING_SHARE 0.4
/* A profile opens on its calls, with this share. */
#define PROFILE_SHARE 0.55

static const struct
{
  const char *name;
  const char *title;
  GtkWidget *(*create) (WkSession *session);
  gboolean is_workplace; /* it stays on top when something is picked on the timeline */
  gboolean is_optional;  /* it is not listed until its slot is made visible */
} panes[] = {
  { "details", N_ ("Details"), wk_details_pane_new },
  { "why", N_ ("Why"), wk_why_pane_new },
  { "statistics", N_ ("Statistics"), wk_statistics_pane_new },
  { "calls", N_ ("Calls"), wk_calls_pane_new },
  { "events", N_ ("Events"), wk_events_pane_new, TRUE },
  { "sql", N_ ("SQL"), wk_sql_pane_new, TRUE },
  { "log", N_ ("Log"), wk_log_pane_new, TRUE, TRUE },
  { "results", N_ ("Results"), wk_results_pane_new, TRUE, TRUE },
  { "histogram", N_ ("Histogram"), wk_histogram_pane_new, FALSE, TRUE },
  { "notes", N_ ("Notes"), wk_notes_pane_new },
};

static AdwBin *
slot_of (WkPage *self, const char *name)
{
  return ADW_BIN (gtk_stack_get_child_by_name (self->panes, name));
}

gpointer
wk_page_get_pane (WkPage *self, const char *name)
{
  AdwBin *slot = slot_of (self, name);

  for (guint i = 0; i < G_N_ELEMENTS (panes) && adw_bin_get_child (slot) == NULL; i++)
    if (g_str_equal (panes[i].name, name))
      {
        GtkWidget *pane = panes[i].create (self->session);

        g_object_bind_property (slot, "visible", pane, "visible",
                                G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
        adw_bin_set_child (slot, pane);
      }
  return adw_bin_get_child (slot);
}

GtkWidget *
wk_page_get_top_pane (WkPage *self)
{
  return wk_page_get_pane (self, gtk_stack_get_visible_child_name (self->panes));
}

gboolean
wk_page_lists_pane (WkPage *self, const char *name)
{
  return slot_of (self, name) != NULL && gtk_widget_get_visible (GTK_WIDGET (slot_of (self, name)));
}

void
wk_page_list_pane (WkPage *self, const char *name, gboolean is_listed)
{
  gtk_widget_set_visible (GTK_WIDGET (slot_of (self, name)), is_listed);
}

/* Stacks are deep. */
static void
make_room_for_calls (WkPage *self)
{
  const int room = gtk_widget_get_height (GTK_WIDGET (self->paned));
  const int position = room - (int) (room * MAX_OPENING_SHARE);

  if (room == 0 || self->pane_was_enlarged || gtk_paned_get_position (self->paned) <= position)
    return;
  gtk_paned_set_position (self->paned, position);
  self->pane_was_enlarged = TRUE;
}

/* Whoever turns to SQL is about to type, and the letters must not move the timeline. */
static void
on_pane_changed (WkPage *self)
{
  GtkWidget *pane = wk_page_get_top_pane (self);

  if (WK_IS_SQL_PANE (pane) && gtk_widget_get_mapped (pane))
    gtk_widget_grab_focus (pane);
  else if (WK_IS_CALLS_PANE (pane))
    make_room_for_calls (self);
}

void
wk_page_show_pane (WkPage *self, const char *name)
{
  if (!wk_page_lists_pane (self, name) ||
      (wk_page_is_timeless (self) && !g_str_equal (name, "calls")))
    return;

  /* The stack hands the focus on as it turns, so the pane must be there by then. */
  wk_page_get_pane (self, name);
  gtk_widget_set_visible (self->pane_box, TRUE);
  gtk_stack_set_visible_child_name (self->panes, name);
  on_pane_changed (self);
}

static void
set_pane_maximized (WkPage *self, gboolean maximized)
{
  if (maximized)
    gtk_widget_set_visible (self->pane_box, TRUE);
  gtk_widget_set_visible (self->flap, !maximized);
  gtk_button_set_icon_name (self->pane_size_button,
                            maximized ? "view-restore-symbolic" : "view-fullscreen-symbolic");
}

static void
show_timeline (WkPage *self)
{
  set_pane_maximized (self, wk_page_is_timeless (self));
}

void
wk_page_toggle_pane_size (WkPage *self)
{
  set_pane_maximized (self, gtk_widget_get_visible (self->flap));
  if (!gtk_widget_get_visible (self->flap))
    wk_page_focus_content (self);
}

void
wk_page_toggle_pane (WkPage *self)
{
  gboolean hide = gtk_widget_get_visible (self->pane_box);

  if (hide)
    {
      wk_page_save_pane_height (self);
      show_timeline (self);
      gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
    }
  gtk_widget_set_visible (self->pane_box, !hide);
}

void
wk_page_save_pane_height (WkPage *self)
{
  if (gtk_widget_get_mapped (self->pane_box) && gtk_widget_get_visible (self->flap) &&
      !self->pane_is_for_profile && !self->pane_was_enlarged)
    g_settings_set_int (wk_settings_get (), "pane-height", gtk_widget_get_height (self->pane_box));
}

static gboolean
user_is_at_work (WkPage *self)
{
  const char *current = gtk_stack_get_visible_child_name (self->panes);

  if (g_str_equal (current, "why") && wk_session_can_explain (self->session))
    return gtk_widget_get_visible (self->pane_box);
  if (g_str_equal (current, "calls") &&
      wk_selection_has_calls (wk_session_get_trace (self->session),
                              wk_session_get_selection (self->session)))
    return gtk_widget_get_visible (self->pane_box);
  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    if (panes[i].is_workplace && g_str_equal (panes[i].name, current))
      return gtk_widget_get_visible (self->pane_box);
  return FALSE;
}

static const char *
pane_for_region (const WkTrace *trace, const GArray *tracks)
{
  if (tracks != NULL && tracks->len == 1 &&
      trace->tracks[g_array_index (tracks, WkTrackId, 0)].type == WK_TRACK_LOG)
    return "log";
  return wk_trace_is_profile (trace) ? "calls" : "statistics";
}

static void
on_picked (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkSelection *selection = wk_session_get_selection (self->session);
  WkRow row;

  if ((selection->kind == WK_SELECTION_NONE &&
       wk_session_get_selected_result (self->session, &row) == NULL) ||
      user_is_at_work (self))
    return;
  if (wk_selection_is_heap_dump (trace, selection))
    wk_page_show_pane (self, "calls");
  else if (selection->kind == WK_SELECTION_REGION)
    wk_page_show_pane (self, pane_for_region (trace, selection->tracks));
  else
    wk_page_show_pane (self, "details");
}

/* These panes stay with the last region while rows are picked, so they must see that region. */
static void
on_selection_changed (WkPage *self)
{
  if (wk_session_get_selection (self->session)->kind != WK_SELECTION_REGION)
    return;
  wk_page_get_pane (self, "statistics");
  wk_page_get_pane (self, "histogram");
}

static void
on_trace_changed (WkPage *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkRows log = trace != NULL ? wk_trace_log (trace) : (WkRows){ 0, 0 };

  wk_page_list_pane (self, "log", log.first < log.end);
  gtk_widget_set_visible (self->pane_switcher, !wk_page_is_timeless (self));
  if (wk_session_get_replaced_trace (self->session) != NULL && !wk_page_is_timeless (self))
    return;

  show_timeline (self);
  self->pane_is_for_profile = trace != NULL && wk_trace_is_profile (trace);
  if (self->pane_is_for_profile || wk_page_is_timeless (self))
    wk_page_show_pane (self, "calls");
  else if (trace != NULL && trace->n_tracks == 0 && trace->summary->extent == WK_EXTENT_WHOLE)
    {
      /* Its timeline is empty, as with the function tracer. */
      wk_page_show_pane (self, "events");
      set_pane_maximized (self, TRUE);
    }
}

/* GtkPaned is placed from the top, so this has to wait until it has a height. */
static gboolean
restore_height (GtkWidget *paned, GdkFrameClock *clock, gpointer user_data)
{
  const WkPage *self = user_data;
  int room = gtk_widget_get_height (paned);
  int height = g_settings_get_int (wk_settings_get (), "pane-height");

  if (room == 0)
    return G_SOURCE_CONTINUE;

  height = self->pane_is_for_profile ? (int) (room * PROFILE_SHARE)
                                     : MIN (height, (int) (room * MAX_OPENING_SHARE));
  gtk_paned_set_position (GTK_PANED (paned), room - 1 - height);
  return G_SOURCE_REMOVE;
}

static void
on_paned_mapped (GtkWidget *paned, WkPage *self)
{
  g_signal_handlers_disconnect_by_func (paned, on_paned_mapped, self);
  gtk_widget_add_tick_callback (paned, restore_height, self, NULL);
}

static gboolean
destroy_next_pane (gpointer data)
{
  WkPage *self = data;
  GtkWidget *slot = gtk_widget_get_last_child (GTK_WIDGET (self->panes));

  if (slot == NULL)
    return G_SOURCE_REMOVE;
  gtk_stack_remove (self->panes, slot);
  return G_SOURCE_CONTINUE;
}

void
wk_page_dismantle (WkPage *self)
{
  g_idle_add_full (G_PRIORITY_LOW, destroy_next_pane, g_object_ref (self), g_object_unref);
}

void
wk_page_init_panes (WkPage *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    {
      GtkWidget *slot = g_object_new (ADW_TYPE_BIN, "visible", !panes[i].is_optional, NULL);
      GtkStackPage *page =
          gtk_stack_add_titled (self->panes, slot, panes[i].name, _(panes[i].title));

      /* The switcher heeds only the page. */
      g_object_bind_property (slot, "visible", page, "visible", G_BINDING_SYNC_CREATE);
    }

  /* Calls also works while it is hidden: it tells the timeline whose code each function is. */
  self->calls = wk_page_get_pane (self, "calls");
  on_pane_changed (self);

  g_signal_connect_swapped (self->session, "trace-changed", G_CALLBACK (on_trace_changed), self);
  g_signal_connect_swapped (self->session, "selection-changed", G_CALLBACK (on_selection_changed),
                            self);
  g_signal_connect_swapped (self->session, "reveal", G_CALLBACK (show_timeline), self);
  g_signal_connect_swapped (self->panes, "notify::visible-child", G_CALLBACK (on_pane_changed),
                            self);
  g_signal_connect (self->paned, "map", G_CALLBACK (on_paned_mapped), self);
  g_signal_connect_swapped (self->timeline, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (self->search_bar, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (self->session, "show-pane", G_CALLBACK (wk_page_show_pane), self);
}
