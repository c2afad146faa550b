#include "wk-outline.h"

#include "wk-widgets.h"

#include <glib/gi18n.h>

#define AT_END (-1)

typedef struct
{
  GtkListBox *list;
  GArray *nodes;
  WkOutlineFunc create;
  gpointer user_data;
} Outline;

static void
outline_free (gpointer data)
{
  Outline *outline = data;

  g_array_unref (outline->nodes);
  g_free (outline);
}

static Outline *
outline_of (GtkListBoxRow *row)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_parent (GTK_WIDGET (row))), "outline");
}

static WkOutlineNode *
node_at (const Outline *outline, guint node)
{
  return &g_array_index (outline->nodes, WkOutlineNode, node);
}

static gboolean
has_children (const Outline *outline, guint node)
{
  return node + 1 < outline->nodes->len &&
         node_at (outline, node + 1)->depth > node_at (outline, node)->depth;
}

guint
wk_outline_row_node (GtkListBoxRow *row)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "node"));
}

GtkListBoxRow *
wk_outline_find_row (GtkListBox *list, guint node)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (list, i)) != NULL; i++)
    if (wk_outline_row_node (row) == node)
      break;
  return row;
}

static void
update_expander (GtkListBoxRow *row, gboolean expanded)
{
  GtkWidget *expander = g_object_get_data (G_OBJECT (row), "expander");

  gtk_button_set_icon_name (GTK_BUTTON (expander),
                            expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_widget_set_tooltip_text (expander, expanded ? _("Collapse") : _("Expand"));
  gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_EXPANDED, expanded, -1);
}

static void
toggle (GtkListBoxRow *row)
{
  wk_outline_set_expanded (row, !node_at (outline_of (row), wk_outline_row_node (row))->expanded);
}

static gboolean
on_key_pressed (GtkListBoxRow *row, guint keyval, guint keycode, GdkModifierType state)
{
  if ((keyval != GDK_KEY_Left && keyval != GDK_KEY_Right) ||
      (state & gtk_accelerator_get_default_mod_mask ()))
    return GDK_EVENT_PROPAGATE;

  wk_outline_set_expanded (row, keyval == GDK_KEY_Right);
  return GDK_EVENT_STOP;
}

static GtkWidget *
new_row (const Outline *outline, guint node)
{
  GtkWidget *row = gtk_list_box_row_new ();
  GtkWidget *expander = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "can-focus", FALSE,
                                      "valign", GTK_ALIGN_START, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_object_set_data (G_OBJECT (row), "node", GUINT_TO_POINTER (node));
  g_object_set_data (G_OBJECT (row), "expander", expander);
  gtk_widget_add_css_class (expander, "expander");
  g_signal_connect_swapped (expander, "clicked", G_CALLBACK (toggle), row);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), row);
  gtk_widget_add_controller (row, keys);

  /* A leaf keeps the room, so that siblings line up. */
  if (has_children (outline, node))
    update_expander (GTK_LIST_BOX_ROW (row), node_at (outline, node)->expanded);
  else
    g_object_set (expander, "opacity", 0.0, "can-target", FALSE, NULL);
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (row),
                              outline->create (node, expander, outline->user_data));
  return row;
}

/* Inserts, at @position, the nodes from @first on that lie at @depth or below and are not hidden.
 */
static void
insert_rows (const Outline *outline, guint first, guint depth, int position)
{
  guint deepest = depth;

  for (guint i = first; i < outline->nodes->len && node_at (outline, i)->depth >= depth; i++)
    {
      const WkOutlineNode *node = node_at (outline, i);

      if (node->depth > deepest)
        continue;
      gtk_list_box_insert (outline->list, new_row (outline, i),
                           position == AT_END ? AT_END : position++);
      deepest = node->depth + (node->expanded ? 1 : 0);
    }
}

void
wk_outline_set_expanded (GtkListBoxRow *row, gboolean expanded)
{
  const Outline *outline = outline_of (row);
  const guint index = wk_outline_row_node (row);
  const int next = gtk_list_box_row_get_index (row) + 1;
  WkOutlineNode *node = node_at (outline, index);
  GtkListBoxRow *below;

  if (node->expanded == expanded || !has_children (outline, index))
    return;

  node->expanded = expanded;
  update_expander (row, expanded);
  if (expanded)
    insert_rows (outline, index + 1, node->depth + 1, next);
  else
    while ((below = gtk_list_box_get_row_at_index (outline->list, next)) != NULL &&
           node_at (outline, wk_outline_row_node (below))->depth > node->depth)
      gtk_list_box_remove (outline->list, GTK_WIDGET (below));
}

void
wk_outline_fill (GtkListBox *list, GArray *nodes, WkOutlineFunc create, gpointer user_data)
{
  const Outline outline = { list, nodes, create, user_data };

  wk_list_box_clear (list);
  if (nodes == NULL)
    return;

  g_object_set_data_full (G_OBJECT (list), "outline", g_memdup2 (&outline, sizeof outline),
                          outline_free);
  insert_rows (&outline, 0, 0, 0);
}

void
wk_outline_append (GtkListBox *list, const GArray *nodes)
{
  const Outline *outline = g_object_get_data (G_OBJECT (list), "outline");
  const guint first = outline->nodes->len;

  g_array_append_vals (outline->nodes, nodes->data, nodes->len);
  insert_rows (outline, first, 0, AT_END);
}

static gboolean
on_query_tooltip (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

void
wk_label_tip_when_cut (GtkWidget *label)
{
  gtk_widget_set_has_tooltip (label, TRUE);
  g_signal_connect (label, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}
