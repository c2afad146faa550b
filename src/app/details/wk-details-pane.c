/* Shows what is selected. The old details stay up until a worker has the new ones, so the pane
 * never goes blank in between. */

#include "wk-details-pane.h"

#include <glib/gi18n.h>

#include "wk-columns.h"
#include "wk-details-section.h"
#include "wk-histogram.h"
#include "wk-navigate.h"
#include "wk-table-share.h"
#include "wk-task.h"
#include "wk-widgets.h"

struct _WkDetailsPane
{
  AdwBin parent_instance;

  WkSession *session;
  GCancellable *cancellable; /* of the request under way */
  WkDetails *details;        /* those on show, or NULL */

  GtkStack *stack;
  GtkLabel *title;
  GtkLabel *kind;
  GtkWidget *histogram_button;
  GtkScrolledWindow *scroller;
  WkColumns *columns;
};

G_DEFINE_FINAL_TYPE (WkDetailsPane, wk_details_pane, ADW_TYPE_BIN)

typedef struct
{
  WkTrace *trace;
  WkSelection selection;
  gboolean is_result; /* .trace is a query's track */
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  wk_trace_unref (request->trace);
  wk_selection_clear (&request->selection);
  g_free (request);
}

static void
follow_link (const WkLink *link, gpointer user_data)
{
  WkDetailsPane *self = user_data;

  if (link->selection.kind != WK_SELECTION_NONE)
    wk_session_go_to (self->session, &link->selection);
  else
    wk_session_go_to_time (self->session, link->time);
}

/* Takes @details, which may be NULL. */
static void
show_details (WkDetailsPane *self, WkDetails *details)
{
  g_autofree char *title = NULL;

  /* Left to itself, the focus would move to another label and select all of its text. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->columns)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->scroller));

  g_clear_pointer (&self->details, wk_details_free);
  self->details = details;
  wk_columns_remove_all (self->columns);
  gtk_stack_set_visible_child_name (self->stack, details != NULL ? "details" : "empty");
  if (details == NULL)
    return;

  title = wk_details_displayable (details->title);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->kind, details->kind);
  gtk_widget_set_visible (self->histogram_button,
                          wk_selection_has_histogram (wk_session_get_trace (self->session),
                                                      wk_session_get_selection (self->session)));
  for (guint i = 0; i < details->sections->len; i++)
    {
      const WkDetailSection *section = &g_array_index (details->sections, WkDetailSection, i);

      wk_columns_append (self->columns, wk_details_section_new (section, follow_link, self),
                         1 + (section->width == WK_SECTION_WIDE),
                         section->width != WK_SECTION_NARROW);
    }
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* A result's times are the trace's, but its ids are its own. */
static void
keep_only_time_links (WkDetails *details)
{
  for (guint i = 0; i < details->sections->len; i++)
    {
      GArray *fields = g_array_index (details->sections, WkDetailSection, i).fields;

      for (guint j = 0; j < fields->len; j++)
        g_array_index (fields, WkDetail, j).link.selection.kind = WK_SELECTION_NONE;
    }
}

static void
describe_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  WkDetails *details = wk_details_new (request->trace, &request->selection, cancellable);

  if (details != NULL && request->is_result)
    keep_only_time_links (details);
  g_task_return_pointer (task, details, (GDestroyNotify) wk_details_free);
}

/* The pane cancels its request when it goes away, so @user_data is alive unless that failed. */
static void
on_described (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  WkDetails *details = g_task_propagate_pointer (G_TASK (result), &error);

  if (error == NULL)
    show_details (user_data, details);
}

static void
refresh (WkDetailsPane *self)
{
  WkSelection result_row = { WK_SELECTION_ROW };
  WkTrace *result = wk_session_get_selected_result (self->session, &result_row.id);
  WkTrace *trace = result != NULL ? result : wk_session_get_trace (self->session);
  const WkSelection *selection =
      result != NULL ? &result_row : wk_session_get_selection (self->session);
  Request *request;

  wk_cancellable_drop (&self->cancellable);
  if (trace == NULL || selection->kind == WK_SELECTION_NONE)
    {
      show_details (self, NULL);
      return;
    }

  request = g_new0 (Request, 1);
  request->trace = wk_trace_ref (trace);
  request->is_result = result != NULL;
  wk_selection_copy (&request->selection, selection);
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->cancellable), on_described, self),
               describe_in_thread, request, request_free);
}

/* The links on show hold ids, which mean something else in another trace. */
static void
on_trace_changed (WkDetailsPane *self)
{
  show_details (self, NULL);
  refresh (self);
}

static void
copy_details (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkDetailsPane *self = WK_DETAILS_PANE (widget);
  g_autofree char *text = NULL;

  if (self->details == NULL)
    return;
  text = wk_details_to_text (self->details);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  wk_session_message (self->session, _("Details copied"));
}

static void
wk_details_pane_dispose (GObject *object)
{
  WkDetailsPane *self = WK_DETAILS_PANE (object);

  wk_cancellable_drop (&self->cancellable);
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  g_clear_pointer (&self->details, wk_details_free);
  G_OBJECT_CLASS (wk_details_pane_parent_class)->dispose (object);
}

static void
wk_details_pane_class_init (WkDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_details_pane_dispose;

  g_type_ensure (WK_TYPE_COLUMNS);
  wk_install_style ("/org/wakeline/Wakeline/details.css");
  gtk_widget_class_set_css_name (widget_class, "wkdetails");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, kind);
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, histogram_button);
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, WkDetailsPane, columns);
  gtk_widget_class_install_action (widget_class, "details.copy", NULL, copy_details);
}

static void
fill_grid (GtkWidget *pane, WkGrid *grid)
{
  const WkDetails *details = WK_DETAILS_PANE (pane)->details;

  if (details == NULL)
    return;
  wk_grid_add_row (grid, _("Section"), _("Field"), _("Value"), _("Remark"), NULL);
  wk_grid_add_row (grid, details->kind, _("Name"), details->title, "", NULL);
  for (guint i = 0; i < details->sections->len; i++)
    {
      const WkDetailSection *section = &g_array_index (details->sections, WkDetailSection, i);

      for (guint j = 0; j < section->fields->len; j++)
        {
          const WkDetail *field = &g_array_index (section->fields, WkDetail, j);

          wk_grid_add_row (grid, section->title, field->label,
                           field->full != NULL ? field->full : field->value,
                           field->note != NULL ? field->note : "", NULL);
        }
    }
}

static void
wk_details_pane_init (WkDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_share_offer (GTK_WIDGET (self), fill_grid);
}

GtkWidget *
wk_details_pane_new (WkSession *session)
{
  WkDetailsPane *self = g_object_new (WK_TYPE_DETAILS_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (refresh), self);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (on_trace_changed), self);
  refresh (self);
  return GTK_WIDGET (self);
}
