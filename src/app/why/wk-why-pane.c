/* Explains what is selected, while it is in sight. Following one of its links selects something
 * else, but the explanation stays, and so it does on the way back through those links. */

#include "wk-why-pane.h"

#include <glib/gi18n.h>

#include "wk-cause-bar.h"
#include "wk-details-section.h"
#include "wk-navigate.h"
#include "wk-patience.h"
#include "wk-reason-list.h"
#include "wk-table-share.h"
#include "wk-task.h"
#include "wk-viewport.h"

struct _WkWhyPane
{
  AdwBin parent_instance;

  WkSession *session;
  WkSelection subject;       /* what is explained, or being explained */
  GCancellable *cancellable; /* of the request under way */
  WkPatience patience;
  gboolean wants_path;        /* once it is done */
  WkExplanation *explanation; /* the one on show, or NULL */
  GArray *followed;           /* (element-type guint): the reasons whose links were followed */

  GtkStack *stack;
  GtkScrolledWindow *scroller;
  GtkLabel *summary;
  GtkToggleButton *path_button;
  AdwBin *bar;
  GtkListBox *reasons;
  GtkWidget *notes_box;
  GtkLabel *notes;
};

G_DEFINE_FINAL_TYPE (WkWhyPane, wk_why_pane, ADW_TYPE_BIN)

typedef struct
{
  WkTrace *trace;
  WkQuestion question;
} Request;

static void
request_free (gpointer request)
{
  wk_trace_unref (((Request *) request)->trace);
  g_free (request);
}

static gboolean
ask (WkSession *session, WkQuestion *question)
{
  const WkTrace *trace = wk_session_get_trace (session);

  return trace != NULL &&
         wk_question_of_selection (trace, wk_session_get_selection (session), question);
}

gboolean
wk_session_can_explain (WkSession *session)
{
  WkQuestion question;

  return ask (session, &question);
}

void
wk_session_inspect (WkSession *session, const WkSelection *selection, WkRange range)
{
  WkQuestion question;
  const gboolean explains =
      wk_question_of_selection (wk_session_get_trace (session), selection, &question);

  wk_session_set_path (session, NULL, NULL);
  /* Nothing scrolls to a region, so the way there leads over its thread. */
  if (explains && selection->kind == WK_SELECTION_REGION)
    {
      wk_session_go_to (session, &(WkSelection){ WK_SELECTION_THREAD, question.legs[0].utid });
      wk_session_select (session, selection);
    }
  else
    wk_session_go_to (session, selection);
  wk_session_set_view (session,
                       wk_view_fit (range, wk_view_bounds (wk_session_get_trace (session))));
  if (explains)
    wk_session_show_pane (session, "why");
  else if (selection->kind != WK_SELECTION_NONE)
    wk_session_show_pane (session,
                          selection->kind == WK_SELECTION_REGION ? "statistics" : "details");
}

/* ---- The path ---- */

static gboolean
shows_path (WkWhyPane *self)
{
  return self->explanation != NULL &&
         wk_session_get_path (self->session, NULL) == self->explanation->path;
}

static void
update_path_button (WkWhyPane *self)
{
  gtk_toggle_button_set_active (self->path_button, shows_path (self));
}

void
wk_why_pane_toggle_path (WkWhyPane *self)
{
  if (self->cancellable != NULL)
    self->wants_path = TRUE;
  else if (self->explanation == NULL || shows_path (self))
    wk_session_set_path (self->session, NULL, NULL);
  else
    wk_session_set_path (self->session, self->explanation->path, self->explanation->threads);
}

static void
on_path_toggled (WkWhyPane *self)
{
  if (gtk_toggle_button_get_active (self->path_button) != shows_path (self))
    wk_why_pane_toggle_path (self);
}

/* ---- Showing ---- */

static void
show_notes (WkWhyPane *self, const GPtrArray *notes)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < notes->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", (const char *) notes->pdata[i]);
  gtk_label_set_text (self->notes, text->str);
  gtk_widget_set_visible (self->notes_box, notes->len > 0);
}

/* Takes @explanation, which may be NULL. */
static void
show_explanation (WkWhyPane *self, WkExplanation *explanation)
{
  g_autofree char *summary = NULL;

  /* Left to itself, the focus would move to the sentence and select all of it. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->reasons)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->scroller));

  wk_reason_list_fill (self->reasons, explanation);
  g_clear_pointer (&self->explanation, wk_explanation_free);
  self->explanation = explanation;
  update_path_button (self);
  gtk_stack_set_visible_child_name (self->stack, explanation != NULL ? "explanation" : "empty");
  if (explanation == NULL)
    return;

  summary = wk_details_displayable (explanation->summary);
  gtk_label_set_text (self->summary, summary);
  adw_bin_set_child (self->bar, wk_cause_bar_new (explanation));
  show_notes (self, explanation->notes);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* ---- Asking ---- */

static void
cancel_request (WkWhyPane *self)
{
  wk_cancellable_drop (&self->cancellable);
  wk_patience_stop (&self->patience);
  self->wants_path = FALSE;
}

static void
explain_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  WkExplanation *explanation = wk_explain (request->trace, &request->question, 1, cancellable);

  if (explanation != NULL)
    g_task_return_pointer (task, explanation, (GDestroyNotify) wk_explanation_free);
  else
    g_task_return_error_if_cancelled (task);
}

/* The pane cancels its request when it goes away, so it is alive if there is an answer. */
static void
on_explained (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkExplanation *explanation = g_task_propagate_pointer (G_TASK (result), NULL);
  WkWhyPane *self = user_data;
  gboolean wants_path;

  if (explanation == NULL)
    return;

  wants_path = self->wants_path;
  cancel_request (self);
  show_explanation (self, explanation);
  if (wants_path)
    wk_why_pane_toggle_path (self);
}

static void
on_patience_over (gpointer user_data)
{
  WkWhyPane *self = user_data;

  gtk_stack_set_visible_child_name (self->stack, "busy");
}

static void
forget_subject (WkWhyPane *self)
{
  cancel_request (self);
  wk_selection_clear (&self->subject);
  g_array_set_size (self->followed, 0);
}

static void
forget_all (WkWhyPane *self)
{
  forget_subject (self);
  show_explanation (self, NULL);
}

static void
explain_selection (WkWhyPane *self)
{
  Request request;

  if (!ask (self->session, &request.question))
    {
      forget_all (self);
      return;
    }

  forget_subject (self);
  wk_selection_copy (&self->subject, wk_session_get_selection (self->session));
  request.trace = wk_trace_ref (wk_session_get_trace (self->session));
  self->cancellable = g_cancellable_new ();
  wk_patience_start (&self->patience, on_patience_over, self);
  wk_task_run (g_task_new (NULL, self->cancellable, on_explained, self), explain_in_thread,
               g_memdup2 (&request, sizeof request), request_free);
}

/* ---- Links ---- */

static const WkReason *
reason_at (WkWhyPane *self, guint place)
{
  return &g_array_index (self->explanation->reasons, WkReason, place);
}

/* Returns the reason whose link led to @selection, or WK_NONE. */
static guint
find_followed (WkWhyPane *self, const WkSelection *selection)
{
  for (guint i = self->followed->len; i-- > 0;)
    {
      const guint place = g_array_index (self->followed, guint, i);

      if (wk_selection_equal (&reason_at (self, place)->evidence, selection))
        return place;
    }
  return WK_NONE;
}

static void
refresh (WkWhyPane *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const gboolean is_subject =
      selection->kind != WK_SELECTION_NONE && wk_selection_equal (selection, &self->subject);
  const guint followed = find_followed (self, selection);

  if (is_subject || followed != WK_NONE)
    gtk_list_box_select_row (self->reasons, wk_outline_find_row (self->reasons, followed));
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    explain_selection (self);
  else
    forget_all (self);
}

static void
follow_reason (WkWhyPane *self, guint place)
{
  const WkReason *reason = reason_at (self, place);

  /* These rows are about to be replaced. */
  if (self->cancellable != NULL)
    return;

  g_array_append_val (self->followed, place);
  wk_session_go_to (self->session, &reason->evidence);
  if (reason->evidence.kind == WK_SELECTION_THREAD)
    wk_session_set_view (self->session,
                         wk_view_reveal (wk_session_get_view (self->session),
                                         wk_view_bounds (wk_session_get_trace (self->session)),
                                         reason->range));
}

static void
on_reason_activated (WkWhyPane *self, GtkListBoxRow *row)
{
  follow_reason (self, wk_outline_row_node (row));
}

void
wk_why_pane_explain_selection (WkWhyPane *self)
{
  if (!wk_selection_equal (wk_session_get_selection (self->session), &self->subject))
    explain_selection (self);
}

static void
explain_reason (GtkWidget *widget, const char *action, GVariant *place)
{
  follow_reason (WK_WHY_PANE (widget), g_variant_get_uint32 (place));
  wk_why_pane_explain_selection (WK_WHY_PANE (widget));
}

static void
on_copy (WkWhyPane *self)
{
  g_autofree char *text = wk_explanation_to_text (self->explanation);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  wk_session_message (self->session, _("Explanation copied"));
}

/* ---- The widget ---- */

static void
wk_why_pane_dispose (GObject *object)
{
  WkWhyPane *self = WK_WHY_PANE (object);

  cancel_request (self);
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (wk_why_pane_parent_class)->dispose (object);
  g_clear_pointer (&self->explanation, wk_explanation_free);
  g_clear_pointer (&self->followed, g_array_unref);
  wk_selection_clear (&self->subject);
}

static void
wk_why_pane_class_init (WkWhyPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_why_pane_dispose;

  gtk_widget_class_set_css_name (widget_class, "why");
  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/why-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, summary);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, path_button);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, bar);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, reasons);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, notes_box);
  gtk_widget_class_bind_template_child (widget_class, WkWhyPane, notes);
  gtk_widget_class_install_action (widget_class, "why.explain", "u", explain_reason);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_start);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_stop);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
  gtk_widget_class_bind_template_callback (widget_class, on_path_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_reason_activated);
}

static void
fill_grid (GtkWidget *pane, WkGrid *grid)
{
  const WkExplanation *explanation = WK_WHY_PANE (pane)->explanation;

  wk_grid_add_row (grid, _("Time (ms)"), _("Share"), _("Depth"), _("Reason"), NULL);
  grid->numbers = 1 << 0 | 1 << 1 | 1 << 2;
  for (guint i = 0; explanation != NULL && i < explanation->reasons->len; i++)
    {
      const WkReason *reason = &g_array_index (explanation->reasons, WkReason, i);
      g_autofree char *share = wk_reason_share (explanation, reason);
      g_autofree char *depth = g_strdup_printf ("%u", reason->depth);
      g_autofree char *text = g_strdup_printf ("%*s%s", 2 * (int) reason->depth, "", reason->text);

      wk_grid_add_row (grid, wk_grid_milliseconds (reason->time).text, share, depth, text, NULL);
    }
}

static void
wk_why_pane_init (WkWhyPane *self)
{
  self->followed = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_share_offer (GTK_WIDGET (self), fill_grid);
}

GtkWidget *
wk_why_pane_new (WkSession *session)
{
  WkWhyPane *self = g_object_new (WK_TYPE_WHY_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (forget_all), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (refresh), self);
  g_signal_connect_swapped (session, "path-changed", G_CALLBACK (update_path_button), self);
  g_signal_connect_after (self, "map", G_CALLBACK (refresh), NULL);
  return GTK_WIDGET (self);
}
