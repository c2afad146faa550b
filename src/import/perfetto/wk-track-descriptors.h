/* For wk-track-descriptors.c and wk-track-placing.c. */

#pragma once

#include "wk-file-writer.h"
#include "wk-track-event.h"

typedef enum
{
  WK_MERGE_BY_NAME = 1,
  WK_MERGE_NEVER,
  WK_MERGE_BY_KEY,
} WkMerging;

struct WkDescriptor
{
  guint64 uuid;
  guint64 parent_uuid;
  WkStringId name;
  gint32 rank;
  WkMerging merging;
  guint64 merge_key;
  gint32 pid;       /* its own, or once it is settled, that of its nearest process; or WK_NO_ID */
  gint32 tid;       /* its own, or WK_NO_ID */
  WkStringId label; /* a thread's name and number */

  WkStringId unit;
  gint64 multiplier;
  guint is_incremental : 1;
  guint is_thread_time : 1;

  guint is_process : 1;
  guint is_apart : 1;   /* a thread's whose slices do not pair with its atrace markers */
  guint is_settled : 1; /* all its ancestors are known */
  guint has_state : 1;
  guint is_visited : 1;

  WkDescriptor *parent;
  guint level;     /* how many ancestors it has */
  WkGroupId group; /* for its children; made on first use, as the next two */
  guint32 slices;
  guint32 counter;
};

struct WkDescriptors
{
  GPtrArray *tracks; /* of WkDescriptor */
  WkIdMap tracks_by_uuid;
  WkIdMap merged; /* tracks and groups, by wk_key () */
  WkIdMap named;  /* the threads and processes that were given a name, not just a type */
  WkIdMap late;   /* uuids with events that wait. Their later ones do too, to keep the order */
  gboolean ranks_processes;
  gboolean ranks_threads;
  WkFileWriter waiting; /* of WkDraft */
};

/* Returns NULL if there is none. */
static inline WkDescriptor *
wk_descriptors_find (const WkDescriptors *all, guint64 uuid)
{
  const guint64 place = wk_id_map_get (&all->tracks_by_uuid, uuid);

  return place != WK_ID_MAP_ABSENT ? g_ptr_array_index (all->tracks, place) : NULL;
}

/* Returns the descriptor with @uuid, which it makes if there is none. */
WkDescriptor *wk_descriptors_ensure (WkDescriptors *all, guint64 uuid);
