/* Files of notes to send along with a trace. */

#include <glib/gi18n.h>

#include "wk-dialogs.h"
#include "wk-disk-queue.h"
#include "wk-keeper-private.h"
#include "wk-window-private.h"

/* ---- Saving ---- */

static void
write_file (WkKeeperJob *job)
{
  wk_place_file_write (job->path, wk_place_store_identity (job->store), job->notes, &job->viewpoint,
                       job->tree, &job->error);
}

static void
on_written (WkKeeperJob *job)
{
  const guint count = wk_notes_count (job->notes);
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autofree char *text = g_strdup_printf (
      ngettext ("Saved %u note and the view as “%s”", "Saved %u notes and the view as “%s”", count),
      count, name);

  wk_keeper_report (job);
  if (job->error != NULL)
    return;
  wk_session_message (job->keeper->page->session, text);
  wk_keeper_tell_left_out (job->keeper, job->viewpoint.left_out);
}

void
wk_page_save_notes (WkPage *page, const char *path)
{
  WkKeeperJob *job;

  if (wk_timeline_get_layout (page->timeline) == NULL)
    {
      wk_session_message (page->session, _("The trace is still loading"));
      return;
    }
  job = wk_keeper_job_new (page->keeper);
  job->path = g_strdup (path);
  job->notes = wk_notes_copy (wk_session_get_notes (page->session));
  job->viewpoint = wk_keeper_dup_viewpoint (page->keeper);
  wk_keeper_job_start (job, write_file, on_written);
}

/* ---- Opening one in a page ---- */

static void
show_file (WkKeeperJob *job)
{
  WkPage *page = job->keeper->page;
  const WkRange view = job->viewpoint.view;
  const guint count = wk_notes_count (job->file->notes);
  g_autoptr (WkNotes) news =
      wk_notes_revive (wk_session_get_notes (page->session), job->file->notes);
  g_autofree char *name = g_filename_display_basename (job->file->path);
  g_autofree char *text = g_strdup_printf (
      ngettext ("Opened “%s”: %u note, %u new", "Opened “%s”: %u notes, %u new", count), name,
      count, wk_notes_count (news));

  wk_session_merge_notes (page->session, news);
  wk_session_message (page->session, text);
  if (count > 0)
    wk_page_show_pane (page, "notes");
  if (job->store != job->keeper->store)
    return;

  wk_keeper_tell_left_out (job->keeper, job->viewpoint.left_out);
  if (job->viewpoint.choices != NULL && job->viewpoint.choices->len > 0)
    wk_keeper_choose (job->keeper, job->viewpoint.choices, FALSE);
  if (wk_range_overlap (wk_trace_range (job->tree->trace), view.start, view.end) > 0)
    {
      wk_session_remember (page->session);
      wk_keeper_show_viewpoint (job->keeper, &job->viewpoint);
    }
}

static void
answer_misfit (WkKeeper *keeper, gboolean accepted)
{
  if (!accepted)
    return;
  g_clear_pointer (&keeper->awaited, wk_place_file_free);
  keeper->awaited = g_steal_pointer (&keeper->misfit);
  /* A file that names no trace fits any. */
  wk_identity_clear (&keeper->awaited->trace);
  keeper->awaited->trace = (WkIdentity){ 0 };
  wk_keeper_open_awaited (keeper);
}

void
wk_keeper_offer_misfit (WkKeeper *keeper, WkPlaceFile *file)
{
  g_autofree char *text = wk_place_file_describe_misfit (file);

  g_clear_pointer (&keeper->misfit, wk_place_file_free);
  keeper->misfit = file;
  wk_keeper_show_bar (keeper, WK_BAR_FILE, text, _("Open _Anyway"), answer_misfit);
}

static void
fit_file (WkKeeperJob *job)
{
  if (wk_place_file_fits (job->file, wk_place_store_identity (job->store)))
    job->viewpoint = wk_viewpoint_read (job->file->root, job->tree);
}

static void
on_fitted (WkKeeperJob *job)
{
  if (wk_place_file_fits (job->file, wk_place_store_identity (job->store)))
    show_file (job);
  else
    wk_keeper_offer_misfit (job->keeper, g_steal_pointer (&job->file));
}

void
wk_keeper_open_awaited (WkKeeper *keeper)
{
  WkKeeperJob *job;

  if (keeper->awaited == NULL || !keeper->is_restored ||
      wk_timeline_get_layout (keeper->page->timeline) == NULL)
    return;
  job = wk_keeper_job_new (keeper);
  job->file = g_steal_pointer (&keeper->awaited);
  wk_keeper_job_start (job, fit_file, on_fitted);
}

/* ---- Finding its page ---- */

typedef struct
{
  WkWindow *window;
  char *path;
  WkPlaceFile *file;
  char *trace_path;
  GError *error;
} Opening;

static void
free_opening (gpointer data)
{
  Opening *opening = data;

  g_object_unref (opening->window);
  g_free (opening->path);
  g_clear_pointer (&opening->file, wk_place_file_free);
  g_free (opening->trace_path);
  g_clear_error (&opening->error);
  g_free (opening);
}

static void
read_file (gpointer data)
{
  Opening *opening = data;

  opening->file = wk_place_file_read (opening->path, &opening->error);
  if (opening->file != NULL)
    opening->trace_path = wk_place_file_find_trace (opening->file);
}

static gboolean
is_page_for (WkPage *page, const Opening *opening)
{
  return page->keeper->identity != NULL &&
         wk_place_file_fits (opening->file, page->keeper->identity);
}

/* Returns NULL if there is no trace to try it on. */
static WkPage *
find_page (const Opening *opening)
{
  g_autoptr (GPtrArray) pages = wk_window_list_pages (opening->window);
  WkPage *current = wk_window_get_page (opening->window);
  const gboolean names_a_trace = *opening->file->trace.key != '\0';

  if (names_a_trace && is_page_for (current, opening))
    return current;
  for (guint i = 0; i < pages->len && names_a_trace; i++)
    if (is_page_for (pages->pdata[i], opening))
      return pages->pdata[i];
  if (opening->trace_path == NULL)
    return wk_page_is_free (current) ? NULL : current;

  for (guint i = 0; i < pages->len; i++)
    if (!wk_page_is_free (pages->pdata[i]) &&
        g_strcmp0 (wk_page_get_path (pages->pdata[i]), opening->trace_path) == 0)
      return pages->pdata[i];
  return wk_window_open_path (opening->window, opening->trace_path);
}

static void
refuse (WkWindow *window, const char *text)
{
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (window), _("Cannot Open the Notes"), text);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_file_read (gpointer data)
{
  Opening *opening = data;
  g_autofree char *name = g_filename_display_basename (opening->path);
  g_autofree char *text = NULL;
  WkPage *page;

  /* The window may have been closed meanwhile. */
  if (wk_window_get_page (opening->window) == NULL)
    return;

  page = opening->file != NULL ? find_page (opening) : NULL;
  if (page != NULL)
    {
      wk_window_present_page (page);
      g_clear_pointer (&page->keeper->awaited, wk_place_file_free);
      page->keeper->awaited = g_steal_pointer (&opening->file);
      wk_keeper_open_awaited (page->keeper);
      return;
    }

  if (opening->file == NULL)
    text = g_strdup (opening->error->message);
  else if (opening->file->trace.name != NULL)
    text = g_strdup_printf (_("“%s” holds notes on the trace “%s”, which is not beside it. Open "
                              "that trace first."),
                               name, opening->file->trace.name);
  else
    text = g_strdup_printf (_("“%s” holds only notes. Open their trace first."), name);
  refuse (opening->window, text);
}

void
wk_window_open_notes (WkWindow *window, const char *path)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Opening *opening = g_new0 (Opening, 1);

  opening->window = g_object_ref (window);
  opening->path = g_strdup (path);
  wk_disk_queue_push (read_file, on_file_read, free_opening, opening, cancellable);
}

/* ---- Choosing one ---- */

static void
on_chosen (WkPage *page, int response, GtkFileChooser *chooser)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;
  const char *path = file != NULL && !page->is_closed ? g_file_peek_path (file) : NULL;

  if (path != NULL && gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
    wk_page_save_notes (page, path);
  else if (path != NULL)
    wk_window_open_notes (wk_window_of (page), path);
  wk_chooser_drop (page);
}

void
wk_keeper_choose_file (WkKeeper *keeper, GtkFileChooserAction action)
{
  WkPage *page = keeper->page;
  const gboolean saves = action == GTK_FILE_CHOOSER_ACTION_SAVE;
  GtkFileChooser *chooser =
      wk_chooser_new (page, saves ? _("Save Notes and View")
                                  : _("Open Notes"), action, page->path, G_CALLBACK (on_chosen));
  g_autofree char *title = wk_page_dup_title (page);
  g_autofree char *name = g_strconcat (title, WK_PLACE_SUFFIX, NULL);

  if (saves)
    gtk_file_chooser_set_current_name (chooser, name);
  wk_chooser_add_filter (chooser, _("Wakeline Notes"), "*" WK_PLACE_SUFFIX);
  wk_chooser_add_filter (chooser, _("All Files"), "*");
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
