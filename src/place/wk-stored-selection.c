#include "wk-stored-selection.h"

#include "wk-three-way.h"
#include "wk-user-file.h"

/* A track, a thread or a process. Those of equal names are told apart by their order, as "nth". */
typedef struct
{
  const char *type;
  gint64 owner;           /* a CPU's number, a tid or a pid */
  const char *owner_text; /* in its place, where the trace gives that as text */
  const char *name;
  guint32 id;
} Name;

static Name
make_name (const WkTrace *trace, const char *type, gint64 owner, const char *name, guint32 id)
{
  if (wk_id_is_text (owner))
    return (Name){ type, 0, wk_trace_string (trace, wk_id_text (owner)), name, id };
  return (Name){ type, owner, "", name, id };
}

static Name
name_of (const WkTrace *trace, WkSelectionKind kind, guint32 id)
{
  if (kind == WK_SELECTION_THREAD)
    return make_name (trace, "thread", trace->threads[id].tid, "", id);
  if (kind == WK_SELECTION_PROCESS)
    return make_name (trace, "process", trace->processes[id].pid, "", id);

  const WkTrack *track = &trace->tracks[id];
  const WkTrackInfo *info = wk_track_info (track->type);
  gint64 owner = track->owner;

  if (info->scope == WK_SCOPE_THREAD)
    owner = trace->threads[track->owner].tid;
  else if (info->scope == WK_SCOPE_PROCESS)
    owner = trace->processes[track->owner].pid;
  return make_name (trace, info->id, owner, wk_trace_string (trace, track->name), id);
}

static int
compare_names (const Name *a, const Name *b)
{
  int order = WK_THREE_WAY (a->owner, b->owner);

  order = order != 0 ? order : strcmp (a->type, b->type);
  order = order != 0 ? order : strcmp (a->owner_text, b->owner_text);
  return order != 0 ? order : strcmp (a->name, b->name);
}

static int
compare_names_and_ids (gconstpointer first, gconstpointer second)
{
  const Name *a = first;
  const Name *b = second;
  const int order = compare_names (a, b);

  return order != 0 ? order : WK_THREE_WAY (a->id, b->id);
}

/* Returns the sorted names of the threads, of the processes or, for any other @kind, the tracks.
 * If @only is not NULL, they are those that equal it. */
static GArray *
list_names (const WkTrace *trace, WkSelectionKind kind, const Name *only)
{
  const guint32 count = kind == WK_SELECTION_THREAD    ? trace->n_threads
                        : kind == WK_SELECTION_PROCESS ? trace->n_processes
                                                       : trace->n_tracks;
  GArray *names = g_array_new (FALSE, FALSE, sizeof (Name));

  for (guint32 id = 0; id < count; id++)
    {
      const Name name = name_of (trace, kind, id);

      if (only == NULL || compare_names (&name, only) == 0)
        g_array_append_val (names, name);
    }
  g_array_sort (names, compare_names_and_ids);
  return names;
}

static guint
first_from (const GArray *names, const Name *name)
{
  guint low = 0;
  guint high = names->len;

  while (low < high)
    {
      const guint middle = low + (high - low) / 2;

      if (compare_names_and_ids (&g_array_index (names, Name, middle), name) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
write_nth (JsonObject *object, guint32 nth)
{
  if (nth > 0)
    json_object_set_int_member (object, "nth", nth);
}

/* Returns the "nth" from @first, or WK_NONE if that is not before @end. */
static guint32
read_nth (JsonObject *object, guint32 first, guint32 end)
{
  const gint64 nth = wk_member_int (object, "nth", 0);

  return nth >= 0 && nth < end - first ? first + (guint32) nth : WK_NONE;
}

/* ---- Writing ---- */

static JsonObject *
write_name (const GArray *names, Name name)
{
  JsonObject *object = json_object_new ();
  const guint index = first_from (names, &name);

  json_object_set_string_member (object, "type", name.type);
  if (*name.owner_text != '\0')
    json_object_set_string_member (object, "owner", name.owner_text);
  else
    json_object_set_int_member (object, "owner", name.owner);
  if (*name.name != '\0')
    json_object_set_string_member (object, "name", name.name);
  name.id = 0;
  write_nth (object, index - first_from (names, &name));
  return object;
}

static JsonObject *
write_one (const WkTrace *trace, WkSelectionKind kind, guint32 id)
{
  const Name name = name_of (trace, kind, id);
  g_autoptr (GArray) names = list_names (trace, kind, &name);

  return write_name (names, name);
}

static void
write_row (JsonObject *object, const WkTrace *trace, WkRow row)
{
  const WkLane *lane = wk_row_lane (trace, row);

  json_object_set_object_member (object, "on", write_one (trace, WK_SELECTION_ROW, lane->track));
  json_object_set_int_member (object, "level", lane->level);
  json_object_set_int_member (object, "start", wk_row_start (trace, row));
  write_nth (object, row - wk_lane_first_from (trace, lane, wk_row_start (trace, row)));
}

static void
write_region (JsonObject *object, const WkTrace *trace, const WkSelection *region)
{
  json_object_set_int_member (object, "start", region->range.start);
  json_object_set_int_member (object, "end", region->range.end);
  if (region->tracks == NULL)
    return;

  g_autoptr (GArray) names = list_names (trace, region->kind, NULL);
  JsonArray *tracks = json_array_new ();

  for (guint i = 0; i < region->tracks->len; i++)
    json_array_add_object_element (
        tracks, write_name (names, name_of (trace, region->kind,
                                            g_array_index (region->tracks, WkTrackId, i))));
  json_object_set_array_member (object, "on", tracks);
}

static const char *const kinds[] = {
  [WK_SELECTION_ROW] = "row",       [WK_SELECTION_EVENT] = "event",
  [WK_SELECTION_THREAD] = "thread", [WK_SELECTION_PROCESS] = "process",
  [WK_SELECTION_REGION] = "region",
};

JsonObject *
wk_selection_to_json (const WkTrace *trace, const WkSelection *selection)
{
  const guint32 id = selection->id;
  JsonObject *object;

  if (selection->kind == WK_SELECTION_NONE ||
      (selection->tracks != NULL && selection->tracks->len > WK_MOST_STORED_TRACKS))
    return NULL;

  object = json_object_new ();
  json_object_set_string_member (object, "kind", kinds[selection->kind]);
  if (selection->kind == WK_SELECTION_ROW)
    write_row (object, trace, id);
  else if (selection->kind == WK_SELECTION_REGION)
    write_region (object, trace, selection);
  else if (selection->kind == WK_SELECTION_EVENT)
    {
      json_object_set_int_member (object, "start", wk_event_time (trace, id));
      write_nth (object, id - wk_trace_first_event_from (trace, wk_event_time (trace, id)));
    }
  else
    json_object_set_object_member (object, "on", write_one (trace, selection->kind, id));
  return object;
}

/* ---- Reading ---- */

static Name
read_name (JsonObject *object)
{
  return (Name){ wk_member_text (object, "type"), wk_member_int (object, "owner", 0),
                 wk_member_text (object, "owner"), wk_member_text (object, "name") };
}

static guint32
find_named (const GArray *names, JsonObject *object)
{
  const Name name = read_name (object);
  const guint index = read_nth (object, first_from (names, &name), names->len);

  if (index == WK_NONE || compare_names (&g_array_index (names, Name, index), &name) != 0)
    return WK_NONE;
  return g_array_index (names, Name, index).id;
}

static WkRow
read_row (const WkTrace *trace, WkTrackId track, JsonObject *object)
{
  const gint64 level = wk_member_int (object, "level", 0);
  const WkLane *lane = wk_trace_lane (trace, track, (guint) CLAMP (level, 0, G_MAXUINT));
  const WkTime start = wk_member_time (object, "start");
  const WkRow row = lane != NULL
                        ? read_nth (object, wk_lane_first_from (trace, lane, start), lane->end)
                        : WK_NONE;

  return row != WK_NONE && wk_row_start (trace, row) == start ? row : WK_NONE;
}

static WkEventId
read_event (const WkTrace *trace, JsonObject *object)
{
  const WkTime time = wk_member_time (object, "start");
  const WkEventId event =
      read_nth (object, wk_trace_first_event_from (trace, time), trace->n_events);

  return event != WK_NONE && wk_event_time (trace, event) == time ? event : WK_NONE;
}

static int
compare_tracks (gconstpointer a, gconstpointer b)
{
  return WK_THREE_WAY (*(const WkTrackId *) a, *(const WkTrackId *) b);
}

static GArray *
read_tracks (const WkTrace *trace, JsonArray *array)
{
  g_autoptr (GArray) names = list_names (trace, WK_SELECTION_REGION, NULL);
  g_autofree guint8 *seen = g_malloc0 (trace->n_tracks + 1);
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

  for (guint i = 0; i < json_array_get_length (array); i++)
    {
      const WkTrackId track = find_named (names, wk_element_object (array, i));

      if (track != WK_NONE && !seen[track])
        {
          seen[track] = TRUE;
          g_array_append_val (tracks, track);
        }
    }
  g_array_sort (tracks, compare_tracks);
  return tracks;
}

WkSelection
wk_selection_from_json (const WkTrace *trace, JsonObject *object)
{
  WkSelection selection = { WK_SELECTION_NONE };

  for (WkSelectionKind kind = WK_SELECTION_ROW; kind < G_N_ELEMENTS (kinds); kind++)
    if (g_str_equal (wk_member_text (object, "kind"), kinds[kind]))
      selection.kind = kind;

  if (selection.kind == WK_SELECTION_REGION)
    {
      JsonArray *tracks = wk_member_array (object, "on");

      selection.range =
          (WkRange){ wk_member_time (object, "start"), wk_member_time (object, "end") };
      if (selection.range.start >= selection.range.end)
        selection.id = WK_NONE;
      else if (tracks != NULL)
        selection.tracks = read_tracks (trace, tracks);
    }
  else if (selection.kind == WK_SELECTION_EVENT)
    selection.id = read_event (trace, object);
  else if (selection.kind != WK_SELECTION_NONE)
    {
      JsonObject *on = wk_member_object (object, "on");
      const Name name = read_name (on);
      g_autoptr (GArray) names = list_names (trace, selection.kind, &name);

      selection.id = find_named (names, on);
      if (selection.kind == WK_SELECTION_ROW)
        selection.id = read_row (trace, selection.id, object);
    }
  return selection.id != WK_NONE ? selection : (WkSelection){ WK_SELECTION_NONE };
}
