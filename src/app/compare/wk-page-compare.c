#include "wk-page-compare.h"

#include <glib/gi18n.h>

#include "wk-compare-window.h"
#include "wk-dialogs.h"
#include "wk-page-private.h"
#include "wk-window.h"

#define MOST_LIST_HEIGHT 300

static void
present (const WkCompareRequest *request)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  gtk_window_present (GTK_WINDOW (wk_compare_window_new (application, request)));
}

/* ---- Two regions ---- */

static gboolean
can_compare (WkRange range, WkRange other)
{
  return range.start < range.end && (range.start != other.start || range.end != other.end);
}

/* The mark, else the current note. It must have a length and not be @other. */
static gboolean
find_mark (WkPage *self, WkRange other, WkRange *found)
{
  const WkNote *note = wk_session_get_note (self->session);

  if (wk_session_get_mark (self->session, found) && can_compare (*found, other))
    return TRUE;
  *found = note != NULL ? note->range : other;
  return can_compare (*found, other);
}

void
wk_page_compare_regions (WkPage *self, int unused)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  WkCompareRequest request = { { trace, trace } };
  WkRange *after = &request.ranges[WK_AFTER];

  if (self->status != WK_STATUS_READY)
    wk_session_message (self->session,
                        _("Regions can be compared once the whole trace is loaded"));
  else if (wk_session_get_selected_range (self->session, after) && after->start < after->end &&
           find_mark (self, *after, &request.ranges[WK_BEFORE]))
    present (&request);
  else
    wk_session_message (
        self->session,
        _("Select one region or event and press M, then select another to compare with it"));
}

/* ---- Two tabs ---- */

static void compare_pages (WkPage *before, WkPage *after);

static void
on_before_changed (WkPage *before, WkPage *after)
{
  compare_pages (before, after);
}

static void
on_after_changed (WkPage *after, WkPage *before)
{
  compare_pages (before, after);
}

/* It waits for a tab that is loading, which shows its progress and any error itself. */
static void
compare_pages (WkPage *before, WkPage *after)
{
  WkCompareRequest request = { { wk_session_get_trace (before->session),
                                 wk_session_get_trace (after->session) } };

  g_signal_handlers_disconnect_by_func (before, on_before_changed, after);
  g_signal_handlers_disconnect_by_func (after, on_after_changed, before);
  if (before->is_closed || after->is_closed)
    return;
  if (wk_page_is_loading (before))
    g_signal_connect_object (before, "changed", G_CALLBACK (on_before_changed), after, 0);
  else if (wk_page_is_loading (after))
    g_signal_connect_object (after, "changed", G_CALLBACK (on_after_changed), before, 0);
  else if (before->status == WK_STATUS_READY && after->status == WK_STATUS_READY)
    {
      for (WkSide side = 0; side < WK_N_SIDES; side++)
        request.ranges[side] = wk_trace_range (request.traces[side]);
      present (&request);
    }
}

void
wk_page_compare_with (WkPage *self, GFile *file)
{
  g_autoptr (GPtrArray) pages = wk_window_list_pages (wk_window_of (self));
  WkPage *before = NULL;

  /* A file that was recorded again is not what its tab has. */
  for (guint i = 0; i < pages->len && before == NULL; i++)
    {
      WkPage *page = pages->pdata[i];

      if (page->status == WK_STATUS_READY && !wk_page_file_has_changed (page) &&
          g_strcmp0 (page->path, g_file_peek_path (file)) == 0)
        before = page;
    }
  if (before == NULL)
    before = wk_window_open (wk_window_of (self), file, NULL);
  if (before != NULL)
    compare_pages (before, self);
}

/* ---- Choosing ---- */

static void
on_pair_chosen (GtkWidget *row)
{
  g_autoptr (WkPage) before = g_object_ref (g_object_get_data (G_OBJECT (row), "before"));
  g_autoptr (WkPage) after = g_object_ref (g_object_get_data (G_OBJECT (row), "after"));

  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (row)));
  if (!before->is_closed && !after->is_closed &&
      (wk_page_is_loading (before) || wk_page_is_loading (after)))
    wk_window_present_page (wk_page_is_loading (before) ? before : after);
  compare_pages (before, after);
}

static GtkWidget *
new_pair_row (WkPage *before, WkPage *after)
{
  g_autofree char *first = wk_page_dup_title (before);
  g_autofree char *second = wk_page_dup_title (after);
  g_autofree char *title = g_markup_printf_escaped ("%s → %s", first, second);
  g_autofree char *first_path = g_filename_display_name (before->path);
  g_autofree char *second_path = g_filename_display_name (after->path);
  g_autofree char *paths = g_strjoin ("\n", first_path, second_path, NULL);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "tooltip-text", paths,
                                 "activatable", TRUE, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             gtk_image_new_from_icon_name ("go-next-symbolic"));
  g_object_set_data_full (G_OBJECT (row), "before", g_object_ref (before), g_object_unref);
  g_object_set_data_full (G_OBJECT (row), "after", g_object_ref (after), g_object_unref);
  g_signal_connect (row, "activated", G_CALLBACK (on_pair_chosen), NULL);
  return row;
}

/* Of two tabs, the one that comes first is the side before. */
static void
choose_tab (WkPage *self, const GPtrArray *pages)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (wk_window_of (self)), _("Compare Traces"),
                                           _("Choose two tabs, or a file to serve as Before.")));
  GtkListBox *list =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                    (const char *[]){ "boxed-list", "tab-choices", NULL }, NULL);
  gboolean is_past = FALSE;

  for (guint i = 0; i < pages->len; i++)
    if (pages->pdata[i] == self)
      is_past = TRUE;
    else
      gtk_list_box_append (list, is_past ? new_pair_row (self, pages->pdata[i])
                                         : new_pair_row (pages->pdata[i], self));
  adw_message_dialog_set_extra_child (
      dialog, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                            GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                            "max-content-height", MOST_LIST_HEIGHT, NULL));
  adw_message_dialog_add_responses (dialog, "close",
                                    _("_Cancel"), "file", _("Choose a _File…"), NULL);
  g_signal_connect_object (dialog, "response::file", G_CALLBACK (wk_show_compare_dialog), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0)));
}

void
wk_page_choose_comparison (WkPage *self, int unused)
{
  g_autoptr (GPtrArray) pages = wk_window_list_pages (wk_window_of (self));

  for (guint i = pages->len; i-- > 0;)
    if (wk_page_get_status (pages->pdata[i]) != WK_STATUS_READY &&
        !wk_page_is_loading (pages->pdata[i]))
      g_ptr_array_remove_index (pages, i);
  if (pages->len > 1)
    choose_tab (self, pages);
  else
    wk_show_compare_dialog (self);
}

/* ---- Back to a tab ---- */

gboolean
wk_show_in_tab (GtkApplication *application, WkSession *session, const char *pane)
{
  const GList *link = gtk_application_get_windows (application);
  g_autoptr (GPtrArray) pages = NULL;

  while (link != NULL && !WK_IS_WINDOW (link->data))
    link = link->next;
  pages = link != NULL ? wk_window_list_pages (link->data) : g_ptr_array_new ();
  for (guint i = 0; i < pages->len; i++)
    {
      WkPage *page = pages->pdata[i];

      if (wk_session_get_trace (page->session) != wk_session_get_trace (session))
        continue;
      wk_window_present_page (page);
      wk_session_go_to (page->session, wk_session_get_selection (session));
      wk_session_set_view (page->session, wk_session_get_view (session));
      wk_page_show_pane (page, pane);
      return TRUE;
    }
  return FALSE;
}
