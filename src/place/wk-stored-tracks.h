/* Choices about tracks as a file has them: a tree of names, so that they fit another recording too.
 *
 * Within each group, an entry goes to the item of its kind, name and id. The entries that are left
 * go, in turn, to the items of their kind and name that are left. Both belong on a worker. */

#pragma once

#include <json-glib/json-glib.h>

#include "wk-layout-choices.h"

/* @choices are as wk_layout_list_choices () gives them. */
JsonArray *wk_choices_to_json (const WkTree *tree, const GArray *choices);

/* The same, but with only as many as fit in @room bytes of a file. The last to be left out are
 * pins, heights and what is hidden; then places in an order; and of the others, those nearest the
 * top. */
JsonArray *
wk_choices_to_json_within (const WkTree *tree, const GArray *choices, gsize room, guint *n_kept);

/* @array may be NULL. Sets @n_stored, unless NULL, to the number of choices in it.
 * Returns: (transfer full) (element-type WkChoice): those that found an item */
GArray *wk_choices_from_json (const WkTree *tree, JsonArray *array, guint *n_stored);
