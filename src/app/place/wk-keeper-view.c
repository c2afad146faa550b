/* The view, the selection and the tracks. Only what the user changes is written, so a second window
 * that merely shows the trace takes nothing from the first. */

#include <glib/gi18n.h>
#include <malloc.h>

#include "wk-keeper-private.h"
#include "wk-navigate.h"
#include "wk-sentences.h"
#include "wk-timeline-tracks.h"

#define SAVE_DELAY_MS 1000
#define MANY_CHOICES 10000

WkViewpoint
wk_keeper_dup_viewpoint (WkKeeper *keeper)
{
  WkPage *page = keeper->page;
  WkViewpoint viewpoint = {
    .has_view = TRUE,
    .view = wk_session_get_view (page->session),
    .scroll = wk_timeline_get_scroll (page->timeline),
    .choices = wk_timeline_list_choices (page->timeline),
  };

  wk_selection_copy (&viewpoint.selection, wk_session_get_selection (page->session));
  return viewpoint;
}

void
wk_keeper_show_viewpoint (WkKeeper *keeper, const WkViewpoint *viewpoint)
{
  WkPage *page = keeper->page;

  if (!viewpoint->has_view)
    return;
  wk_timeline_jump_to (page->timeline, viewpoint->view, viewpoint->scroll);
  if (viewpoint->selection.kind == WK_SELECTION_NONE)
    return;
  wk_session_select (page->session, &viewpoint->selection);
  if (g_strcmp0 (gtk_stack_get_visible_child_name (page->panes), "notes") != 0)
    g_signal_emit_by_name (page->timeline, "picked");
}

void
wk_keeper_tell_left_out (WkKeeper *keeper, WkLeftOut left_out)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (left_out & WK_LEFT_OUT_TRACKS)
    wk_append_sentence (text, _("The saved view is incomplete: it has no room for how every track is expanded and arranged."));
  if (left_out & WK_LEFT_OUT_SELECTION)
    wk_append_sentence (text, _("The selection is too large to be saved with the view."));
  if (left_out != 0)
    wk_keeper_show_bar (keeper, WK_BAR_LEFT_OUT, text->str, NULL, NULL);
}

static void
tell_left_out_once (WkKeeper *keeper, WkLeftOut left_out)
{
  if ((left_out & ~keeper->told_left_out) != 0)
    wk_keeper_tell_left_out (keeper, left_out);
  keeper->told_left_out |= left_out;
}

/* ---- Saving ---- */

static gboolean
same_view (const WkViewpoint *a, const WkViewpoint *b)
{
  return a->has_view && b->has_view && wk_range_equal (a->view, b->view) &&
         a->scroll == b->scroll && wk_selection_equal (&a->selection, &b->selection);
}

static gboolean
same_choices (const GArray *a, const GArray *b)
{
  return a != NULL && b != NULL && a->len == b->len &&
         (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (WkChoice)) == 0);
}

static void
write_viewpoint (WkKeeperJob *job)
{
  wk_place_store_write_viewpoint (job->store, &job->viewpoint, job->tree, &job->notice,
                                  &job->error);
  /* Their JSON took a kilobyte each, which this thread's heap would keep. */
  if (job->viewpoint.choices != NULL && job->viewpoint.choices->len > MANY_CHOICES)
    malloc_trim (0);
}

/* It is said once, and not at every move. */
static void
on_written (WkKeeperJob *job)
{
  if (!job->keeper->fails_to_save)
    wk_keeper_report (job);
  job->keeper->fails_to_save = job->error != NULL;
  if (job->error == NULL)
    tell_left_out_once (job->keeper, job->viewpoint.left_out);
}

void
wk_keeper_save_view (WkKeeper *keeper)
{
  g_auto (WkViewpoint) before = { 0 };
  WkKeeperJob *job;

  g_clear_handle_id (&keeper->save_timeout, g_source_remove);
  if (!keeper->is_restored || wk_timeline_get_layout (keeper->page->timeline) == NULL)
    return;

  before = keeper->saved;
  keeper->saved = wk_keeper_dup_viewpoint (keeper);
  if (same_view (&before, &keeper->saved) && same_choices (before.choices, keeper->saved.choices))
    return;

  job = wk_keeper_job_new (keeper);
  job->viewpoint = wk_keeper_dup_viewpoint (keeper);
  job->viewpoint.has_view = !same_view (&before, &keeper->saved);
  if (same_choices (before.choices, keeper->saved.choices))
    g_clear_pointer (&job->viewpoint.choices, g_array_unref);
  wk_keeper_job_start (job, write_viewpoint, on_written);
}

static gboolean
on_save_timeout (gpointer user_data)
{
  WkKeeper *keeper = user_data;

  /* A large view takes seconds to write, and notes would wait behind a growing queue of them. */
  if (keeper->n_jobs > 0)
    return G_SOURCE_CONTINUE;
  keeper->save_timeout = 0;
  wk_keeper_save_view (keeper);
  return G_SOURCE_REMOVE;
}

static void
save_soon (WkKeeper *keeper)
{
  if (keeper->is_restored && keeper->save_timeout == 0)
    keeper->save_timeout = g_timeout_add (SAVE_DELAY_MS, on_save_timeout, keeper);
}

/* ---- Restoring ---- */

static void
read_viewpoint (WkKeeperJob *job)
{
  job->viewpoint = wk_place_store_read_viewpoint (job->store, job->tree);
}

/* What the user has done while the trace loaded comes before what was stored. */
static void
on_read (WkKeeperJob *job)
{
  WkKeeper *keeper = job->keeper;
  WkTimeline *timeline = keeper->page->timeline;
  g_auto (WkViewpoint) now = { 0 };
  gboolean has_moved;

  if (job->store != keeper->store)
    return;

  now = wk_keeper_dup_viewpoint (keeper);
  has_moved = !wk_range_equal (now.view, keeper->opening_view) ||
              now.selection.kind != WK_SELECTION_NONE || now.scroll > 0;
  if (job->viewpoint.choices != NULL)
    {
      wk_timeline_choose (timeline, job->viewpoint.choices, FALSE);
      wk_timeline_choose (timeline, now.choices, FALSE);
    }
  if (keeper->keeps_view)
    job->viewpoint.view = now.view;
  if (!has_moved)
    wk_keeper_show_viewpoint (keeper, &job->viewpoint);
  /* The tab may have closed before the write could tell. */
  tell_left_out_once (keeper, job->viewpoint.left_out);

  keeper->is_restored = TRUE;
  keeper->saved = wk_keeper_dup_viewpoint (keeper);
  keeper->saved.has_view = !has_moved && !keeper->keeps_view;
  if (now.choices->len > 0)
    g_clear_pointer (&keeper->saved.choices, g_array_unref);
  save_soon (keeper);
  wk_keeper_open_awaited (keeper);
}

static void
on_laid_out (WkKeeper *keeper)
{
  if (keeper->is_restored)
    {
      save_soon (keeper);
      wk_keeper_open_awaited (keeper);
    }
  else if (keeper->store != NULL &&
           wk_session_get_trace (keeper->page->session)->summary->extent == WK_EXTENT_WHOLE)
    wk_keeper_job_start (wk_keeper_job_new (keeper), read_viewpoint, on_read);
}

void
wk_keeper_init_view (WkKeeper *keeper)
{
  WkPage *page = keeper->page;

  g_signal_connect_swapped (page->timeline, "laid-out", G_CALLBACK (on_laid_out), keeper);
  g_signal_connect_swapped (page->timeline, "rearranged", G_CALLBACK (save_soon), keeper);
  g_signal_connect_swapped (page->timeline, "scrolled", G_CALLBACK (save_soon), keeper);
  g_signal_connect_swapped (page->session, "view-changed", G_CALLBACK (save_soon), keeper);
  g_signal_connect_swapped (page->session, "selection-changed", G_CALLBACK (save_soon), keeper);
}
