/* The keeper's life, its jobs and its bars. */

#include <glib/gi18n.h>

#include "wk-disk-queue.h"
#include "wk-hidden-tracks.h"
#include "wk-keeper-private.h"
#include "wk-timeline-tracks.h"

/* ---- Bars ---- */

static void
on_bar_clicked (GtkWidget *button, WkKeeper *keeper)
{
  GtkWidget *bar = gtk_widget_get_parent (button);
  const WkBarFunc *respond = g_object_get_data (G_OBJECT (bar), "respond");
  WkBarKind kind = 0;

  while (keeper->bars[kind] != bar)
    kind++;
  if (*respond != NULL)
    (*respond) (keeper, button != gtk_widget_get_last_child (bar));
  /* The remedy of a failure may fail too. */
  if (kind != WK_BAR_STORE || button == gtk_widget_get_last_child (bar))
    wk_keeper_show_bar (keeper, kind, NULL, NULL, NULL);
  wk_page_focus_content (keeper->page);
}

static void
add_button (WkKeeper *keeper, GtkWidget *bar, GtkWidget *button)
{
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  g_signal_connect (button, "clicked", G_CALLBACK (on_bar_clicked), keeper);
  gtk_box_append (GTK_BOX (bar), button);
}

void
wk_keeper_show_bar (
    WkKeeper *keeper, WkBarKind kind, const char *text, const char *label, WkBarFunc respond)
{
  GtkWidget *bar;
  GtkWidget *close;

  if (keeper->bars[kind] != NULL)
    gtk_box_remove (keeper->page->bars, g_steal_pointer (&keeper->bars[kind]));
  if (text == NULL)
    return;

  bar = keeper->bars[kind] =
      g_object_new (GTK_TYPE_BOX, "spacing", 8, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  gtk_widget_add_css_class (bar, "message-bar");
  if (kind != WK_BAR_ORPHANS)
    gtk_widget_add_css_class (bar, "caution");
  g_object_set_data_full (G_OBJECT (bar), "respond", g_memdup2 (&respond, sizeof respond), g_free);
  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3,
                                "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text", text, NULL));
  if (label != NULL)
    add_button (keeper, bar, gtk_button_new_with_mnemonic (label));

  close = gtk_button_new_from_icon_name ("window-close-symbolic");
  gtk_widget_add_css_class (close, "flat");
  gtk_widget_add_css_class (close, "circular");
  gtk_widget_set_tooltip_text (close, _("Dismiss"));
  add_button (keeper, bar, close);
  wk_page_add_bar (keeper->page, bar);
}

/* ---- Jobs ---- */

WkKeeperJob *
wk_keeper_job_new (WkKeeper *keeper)
{
  const WkLayout *layout = wk_timeline_get_layout (keeper->page->timeline);
  WkKeeperJob *job = g_new0 (WkKeeperJob, 1);

  job->keeper = keeper;
  job->store = wk_place_store_ref (keeper->store);
  job->tree = layout != NULL ? wk_tree_ref (wk_layout_tree (layout)) : NULL;
  return job;
}

static void
free_job (gpointer data)
{
  WkKeeperJob *job = data;

  wk_place_store_unref (job->store);
  g_clear_pointer (&job->tree, wk_tree_unref);
  g_clear_pointer (&job->notes, wk_notes_free);
  wk_viewpoint_clear (&job->viewpoint);
  wk_finds_clear (&job->finds);
  g_clear_pointer (&job->file, wk_place_file_free);
  g_free (job->path);
  g_free (job->notice);
  g_clear_error (&job->error);
  if (job->data != NULL)
    job->free_data (job->data);
  g_free (job);
}

static void
finish_job (gpointer data)
{
  WkKeeperJob *job = data;

  job->keeper->n_jobs--;
  if (job->notice != NULL)
    wk_keeper_show_bar (job->keeper, WK_BAR_DAMAGE, job->notice, NULL, NULL);
  job->done (job);
}

void
wk_keeper_job_start (WkKeeperJob *job, WkKeeperFunc work, WkKeeperFunc done)
{
  job->done = done;
  job->keeper->n_jobs++;
  wk_disk_queue_push ((WkDiskFunc) work, finish_job, free_job, job, job->keeper->cancellable);
}

void
wk_keeper_report (WkKeeperJob *job)
{
  if (job->error != NULL)
    wk_keeper_show_bar (job->keeper, WK_BAR_FILE, job->error->message, NULL, NULL);
}

/* ---- Traces ---- */

static void
drop_store (WkKeeper *keeper)
{
  if (keeper->store != NULL)
    wk_keeper_flush_notes (keeper);
  if (keeper->monitor != NULL)
    g_file_monitor_cancel (keeper->monitor);
  g_clear_object (&keeper->monitor);
  g_clear_pointer (&keeper->store, wk_place_store_unref);
  g_clear_pointer (&keeper->earlier_choices, g_array_unref);
  keeper->identity = NULL;
}

void
wk_keeper_take_trace (WkKeeper *keeper, gboolean keeps_view)
{
  drop_store (keeper);
  keeper->store = wk_place_store_new (wk_session_get_trace (keeper->page->session));
  keeper->keeps_view = keeps_view;
  keeper->opening_view = wk_session_get_view (keeper->page->session);
  /* The file may have changed, or another tab may have stored its place since. */
  keeper->is_restored = FALSE;
  wk_viewpoint_clear (&keeper->saved);
  keeper->saved.has_view = FALSE;
  wk_keeper_open_notes (keeper);
}

/* What is being written is written all the same. */
static void
on_closing (WkKeeper *keeper)
{
  gtk_popover_popdown (GTK_POPOVER (keeper->editor));
  if (keeper->layouts != NULL)
    gtk_window_destroy (GTK_WINDOW (keeper->layouts));
  g_clear_weak_pointer (&keeper->layouts);
  wk_keeper_save_view (keeper);
  drop_store (keeper);
  g_cancellable_cancel (keeper->cancellable);
  g_object_unref (keeper->cancellable);
  keeper->cancellable = g_cancellable_new ();
  keeper->n_jobs = 0;
  keeper->is_syncing = keeper->is_restored = FALSE;
  keeper->told_left_out = 0;

  for (WkBarKind kind = 0; kind < WK_N_BARS; kind++)
    wk_keeper_show_bar (keeper, kind, NULL, NULL, NULL);
  g_ptr_array_set_size (keeper->deletions, 0);
  wk_notes_free (keeper->stored);
  keeper->stored = wk_notes_new ();
  wk_session_set_notes (keeper->page->session, wk_notes_new ());
}

gboolean
wk_keeper_is_busy (const WkKeeper *keeper)
{
  const WkTrace *trace = wk_session_get_trace (keeper->page->session);

  return keeper->n_jobs > 0 ||
         (trace != NULL && trace->summary->extent == WK_EXTENT_WHOLE && !keeper->is_restored);
}

void
wk_page_init_place (WkPage *page)
{
  WkKeeper *keeper = page->keeper = g_new0 (WkKeeper, 1);

  keeper->page = page;
  keeper->cancellable = g_cancellable_new ();
  keeper->stored = wk_notes_new ();
  keeper->deletions = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_notes_free);
  wk_keeper_init_view (keeper);
  wk_keeper_init_editor (keeper);
  wk_timeline_offer_keeping (page->timeline);
  gtk_box_append (page->timeline_box, wk_hidden_tracks_button_new (page->timeline));
  g_signal_connect_swapped (page, "closing", G_CALLBACK (on_closing), keeper);
  g_signal_connect_swapped (page->session, "notes-changed", G_CALLBACK (wk_keeper_save_notes),
                            keeper);
  g_signal_connect_swapped (page->session, "notes-changed", G_CALLBACK (wk_page_changed), page);
}

void
wk_keeper_free (WkKeeper *keeper)
{
  g_signal_handlers_disconnect_by_data (keeper->page->session, keeper);
  g_clear_handle_id (&keeper->save_timeout, g_source_remove);
  g_object_unref (keeper->cancellable);
  wk_notes_free (keeper->stored);
  g_ptr_array_unref (keeper->deletions);
  wk_viewpoint_clear (&keeper->saved);
  g_clear_pointer (&keeper->orphans, wk_notes_free);
  g_clear_pointer (&keeper->awaited, wk_place_file_free);
  g_clear_pointer (&keeper->misfit, wk_place_file_free);
  g_clear_pointer (&keeper->deleted_layout, json_array_unref);
  g_free (keeper);
}
