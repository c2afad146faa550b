#include "wk-json-output.h"

#include "wk-navigate.h"
#include "wk-printer.h"
#include "wk-text.h"

JsonObject *
wk_json_instance (const WkTrace *trace, const WkSelection *selection, WkRange range)
{
  JsonObject *object = json_object_new ();
  const WkUtid utid = wk_selection_get_thread (trace, selection);

  json_object_set_int_member (object, "ts", range.start);
  json_object_set_int_member (object, "dur", range.end - range.start);
  if (selection->kind == WK_SELECTION_ROW)
    json_object_set_int_member (object, "id", selection->id);
  if (utid != WK_NONE && !wk_id_is_text (trace->threads[utid].tid))
    json_object_set_int_member (object, "tid", trace->threads[utid].tid);
  return object;
}

JsonObject *
wk_json_process (const WkTrace *trace, WkUpid upid)
{
  const WkProcess *process = upid != WK_NONE ? &trace->processes[upid] : NULL;
  JsonObject *object;

  if (process == NULL)
    return NULL;
  object = json_object_new ();
  json_object_set_string_member (
      object, "name", process->name != 0 ? wk_trace_string (trace, process->name) : NULL);
  if (wk_id_is_text (process->pid))
    json_object_set_null_member (object, "pid");
  else
    json_object_set_int_member (object, "pid", process->pid);
  json_object_set_int_member (object, "upid", upid);
  return object;
}

void
wk_append_json (GString *out, JsonObject *root)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  g_autofree char *json = json_to_string (node, TRUE);

  wk_append_json_document (out, json);
}

gboolean
wk_print_json (JsonObject *root, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  wk_append_json (out, root);
  return wk_print (out, error);
}
