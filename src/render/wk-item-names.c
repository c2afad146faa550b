/* What an item is called: for people, and to find it again in another load of its file. */

#include <glib/gi18n.h>

#include "wk-labels.h"
#include "wk-tree.h"

char *
wk_item_label (const WkTrace *trace, const WkItem *item)
{
  static const char *const globals[WK_N_GLOBALS] = {
    [WK_GLOBALS_BLOCK_IO] = N_ ("Block I/O"),  [WK_GLOBALS_CLOCKS] = N_ ("Clocks"),
    [WK_GLOBALS_THERMAL] = N_ ("Thermal"),     [WK_GLOBALS_MEMORY] = N_ ("Memory"),
    [WK_GLOBALS_OTHER] = N_ ("Global Tracks"), [WK_GLOBALS_LOG] = N_ ("Log"),
    [WK_GLOBALS_DISPLAY] = N_ ("Display"),     [WK_GLOBALS_GPU] = N_ ("GPU"),
    [WK_GLOBALS_POWER] = N_ ("Power"),         [WK_GLOBALS_SYSTEM] = N_ ("System"),
  };

  switch (item->kind)
    {
    case WK_ITEM_CPUS:
      return g_strdup (_("CPUs"));
    case WK_ITEM_PROCESS:
      return wk_process_label (trace, item->id);
    case WK_ITEM_KERNEL:
      return g_strdup (_("Kernel Threads"));
    case WK_ITEM_STRANGERS:
      return g_strdup (_("Threads of Unknown Processes"));
    case WK_ITEM_GLOBALS:
      return g_strdup (_(globals[item->id]));
    case WK_ITEM_IDLERS:
      return g_strdup_printf (
          ngettext ("%u mostly idle thread", "%u mostly idle threads", item->id), item->id);
    case WK_ITEM_GROUP:
      return g_strdup (wk_trace_string (trace, trace->groups[item->id].name));
    case WK_ITEM_CPU:
      return wk_cpu_label (trace, item->id);
    case WK_ITEM_THREAD:
      return wk_thread_label (trace, item->id);
    default:
      return wk_track_label (trace, item->id);
    }
}

/* Returns the label of the CPU or process that @item belongs to, or NULL. */
static char *
owner_label (const WkTrace *trace, const WkItem *item)
{
  if (item->kind == WK_ITEM_THREAD)
    {
      WkUpid upid = trace->threads[item->id].upid;

      if (upid != WK_NONE && trace->processes[upid].main_thread != item->id)
        return wk_process_label (trace, upid);
    }
  else if (item->kind == WK_ITEM_TRACK)
    {
      const WkTrack *track = &trace->tracks[item->id];

      if (wk_track_info (track->type)->scope == WK_SCOPE_CPU)
        return wk_cpu_label (trace, track->owner);
      if (wk_track_info (track->type)->scope == WK_SCOPE_PROCESS)
        return wk_process_label (trace, track->owner);
    }
  return NULL;
}

char *
wk_item_long_label (const WkTrace *trace, const WkItem *item)
{
  g_autofree char *label = wk_item_label (trace, item);
  g_autofree char *owner = owner_label (trace, item);

  return g_strjoin (" · ", label, owner, NULL);
}

static void
append_key (GString *key, const WkTrace *trace, const WkItem *item)
{
  const char *name = "";
  gint64 number = item->id;

  if (item->kind == WK_ITEM_PROCESS)
    number = trace->processes[item->id].pid;
  else if (item->kind == WK_ITEM_THREAD)
    number = trace->threads[item->id].tid;
  else if (item->kind == WK_ITEM_IDLERS)
    number = 0;
  else if (item->kind == WK_ITEM_GROUP)
    {
      number = 0;
      name = wk_trace_string (trace, trace->groups[item->id].name);
    }
  else if (item->kind == WK_ITEM_TRACK)
    {
      number = trace->tracks[item->id].type;
      name = wk_trace_string (trace, trace->tracks[item->id].name);
    }
  g_string_append_printf (key, "/%u %" G_GINT64_FORMAT " %s", item->kind, number, name);
}

static void
append_keys (GString *key, const WkTree *tree, const WkItem *item)
{
  /* A thread's process may come to light later in the file, so its key leaves that out. */
  if (item->parent != WK_NONE && item->kind != WK_ITEM_THREAD && item->kind != WK_ITEM_CPU)
    append_keys (key, tree, &tree->items[item->parent]);
  append_key (key, tree->trace, item);
}

char *
wk_tree_item_key (const WkTree *tree, WkItemId id)
{
  GString *key = g_string_new (NULL);

  append_keys (key, tree, &tree->items[id]);
  return g_string_free (key, FALSE);
}
