#include "wk-sql-lists.h"

#include <glib/gi18n.h>

#include "wk-settings.h"
#include "wk-sql-catalog.h"
#include "wk-sql-examples.h"
#include "wk-text.h"
#include "wk-widgets.h"

#define HISTORY_KEY "sql-history"
#define MAX_HISTORY 50
#define MAX_REMEMBERED_BYTES 65536
#define MAX_PREVIEW_CHARACTERS 400
#define LINE_CHARACTERS 56
#define PREVIEW_LINES 3
#define ROW_MARGIN 6

/* Returns the box for its lines. */
static GtkBox *
add_row (GtkListBox *list, const char *action, const char *argument)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                 2, "margin-top", ROW_MARGIN, "margin-bottom", ROW_MARGIN, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", argument);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), action);
  gtk_list_box_append (list, row);
  return GTK_BOX (box);
}

/* Spaces separate the CSS @classes. */
static GtkLabel *
add_line (GtkBox *box, const char *text, const char *classes)
{
  g_auto (GStrv) names = g_strsplit (classes, " ", -1);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars",
                                   LINE_CHARACTERS, "css-classes", names, NULL);

  gtk_box_append (box, label);
  return GTK_LABEL (label);
}

void
wk_sql_list_tables (GtkListBox *list)
{
  wk_list_box_clear (list);
  for (const WkSqlTable *const *table = wk_sql_tables; *table != NULL; table++)
    {
      GtkBox *box = add_row (list, "sql.insert", (*table)->name);
      g_autoptr (GString) columns = g_string_new (NULL);

      for (const WkSqlColumn *column = (*table)->columns; column->name != NULL; column++)
        if (!(column->flags & WK_SQL_HIDDEN))
          g_string_append_printf (columns, "%s%s", columns->len > 0 ? ", " : "", column->name);

      add_line (box, (*table)->name, "heading");
      add_line (box, _((*table)->summary), "caption");
      add_line (box, columns->str, "caption monospace dim-label");
    }
}

void
wk_sql_list_examples (GtkListBox *list)
{
  wk_list_box_clear (list);
  for (const WkSqlExample *example = wk_sql_examples; example->title != NULL; example++)
    {
      /* The comment also names a track that is made from it. */
      g_autofree char *sql = g_strdup_printf ("-- %s\n%s", _(example->title), example->sql);

      gtk_label_set_wrap (add_line (add_row (list, "sql.load", sql), _(example->title), ""),
                                    FALSE);
    }
}

void
wk_sql_list_history (GtkListBox *list)
{
  g_auto (GStrv) history = g_settings_get_strv (wk_settings_get (), HISTORY_KEY);

  wk_list_box_clear (list);
  for (GStrv sql = history; *sql != NULL; sql++)
    {
      g_autofree char *preview = wk_one_line (*sql, MAX_PREVIEW_CHARACTERS);
      GtkLabel *label = add_line (add_row (list, "sql.load", *sql), preview, "caption monospace");

      gtk_label_set_lines (label, PREVIEW_LINES);
      gtk_label_set_ellipsize (label, PANGO_ELLIPSIZE_END);
    }
}

void
wk_sql_history_add (const char *sql)
{
  g_auto (GStrv) before = g_settings_get_strv (wk_settings_get (), HISTORY_KEY);
  g_autofree char *latest = g_strstrip (g_strdup (sql));
  const char *after[MAX_HISTORY + 1] = { latest };
  guint count = 1;

  if (strlen (latest) > MAX_REMEMBERED_BYTES)
    return;
  for (GStrv old = before; *old != NULL && count < MAX_HISTORY; old++)
    if (!g_str_equal (*old, latest))
      after[count++] = *old;
  g_settings_set_strv (wk_settings_get (), HISTORY_KEY, after);
}

void
wk_sql_history_clear (void)
{
  g_settings_reset (wk_settings_get (), HISTORY_KEY);
}

gboolean
wk_sql_history_is_empty (void)
{
  g_auto (GStrv) history = g_settings_get_strv (wk_settings_get (), HISTORY_KEY);

  return history[0] == NULL;
}
