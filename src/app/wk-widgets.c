#include "wk-widgets.h"

#include "wk-text.h"

void
wk_label_set_names (GtkLabel *label, const char *text)
{
  g_autofree char *shown = wk_text_unsteer (g_strdup (text != NULL ? text : ""));

  gtk_label_set_text (label, shown);
}
