/* What the files of the track_event source share.
 *
 *   wk-source-track-event.c   keeps each sequence's state, and reads an event's time and names
 *   wk-track-event-drafts.c   makes drafts of its records
 *   wk-track-event-legacy.c   the same, for one with a phase as in Trace Event JSON
 *   wk-track-descriptors.c    reads descriptors
 *   wk-track-placing.c        puts drafts on their tracks
 *   wk-track-event-fields.c   shows an event's fields, with -chrome.c and -extensions.c
 *
 * A descriptor may come after its track's events, so a draft names its track by uuid. */

#pragma once

#include "wk-source-kit.h"

/* Fields of InternedData. */
enum
{
  WK_INTERNED_CATEGORIES = 1,
  WK_INTERNED_EVENT_NAMES = 2,
  WK_INTERNED_ANNOTATION_NAMES = 3,
  WK_INTERNED_SOURCE_LOCATIONS = 4,
  WK_INTERNED_LOG_BODIES = 20,
  WK_INTERNED_HISTOGRAM_NAMES = 25,
  WK_INTERNED_CODE_LOCATIONS = 28,
  WK_INTERNED_ANNOTATION_STRINGS = 29,
  WK_INTERNED_CORRELATION_IDS = 43,
};

/* Fields of TrackEvent. TrackEventDefaults has the same numbers. */
enum
{
  WK_EVENT_TIME_DELTA = 1,
  WK_EVENT_THREAD_TIME_DELTA = 2,
  WK_EVENT_CATEGORY_IID = 3,
  WK_EVENT_ANNOTATION = 4,
  WK_EVENT_LEGACY = 6,
  WK_EVENT_TYPE = 9,
  WK_EVENT_NAME_IID = 10,
  WK_EVENT_TRACK = 11,
  WK_EVENT_EXTRA_INTEGERS = 12,
  WK_EVENT_TIME = 16,
  WK_EVENT_THREAD_TIME = 17,
  WK_EVENT_LOG = 21,
  WK_EVENT_CATEGORY = 22,
  WK_EVENT_NAME = 23,
  WK_EVENT_INTEGER = 30,
  WK_EVENT_EXTRA_INTEGER_TRACKS = 31,
  WK_EVENT_OLD_FLOWS = 36,
  WK_EVENT_OLD_LAST_FLOWS = 42,
  WK_EVENT_REAL = 44,
  WK_EVENT_EXTRA_REAL_TRACKS = 45,
  WK_EVENT_EXTRA_REALS = 46,
  WK_EVENT_FLOWS = 47,
  WK_EVENT_LAST_FLOWS = 48,
};

enum
{
  WK_TYPE_BEGIN = 1,
  WK_TYPE_END,
  WK_TYPE_INSTANT,
  WK_TYPE_COUNTER,
  WK_TYPE_STATE,
  WK_N_EVENT_TYPES
};

enum
{
  WK_LEGACY_NAME_IID = 1,
  WK_LEGACY_PHASE = 2,
  WK_LEGACY_DURATION = 3,
  WK_LEGACY_THREAD_DURATION = 4,
  WK_LEGACY_ID = 6,
  WK_LEGACY_ID_SCOPE = 7,
  WK_LEGACY_BIND_ID = 8,
  WK_LEGACY_LOCAL_ID = 10,
  WK_LEGACY_GLOBAL_ID = 11,
  WK_LEGACY_BINDS_ENCLOSING = 12,
  WK_LEGACY_FLOW_DIRECTION = 13,
  WK_LEGACY_INSTANT_SCOPE = 14,
  WK_LEGACY_PID = 18,
  WK_LEGACY_TID = 19,
};

enum
{
  WK_ANNOTATION_NAME_IID = 1,
  WK_ANNOTATION_BOOLEAN,
  WK_ANNOTATION_UNSIGNED,
  WK_ANNOTATION_INTEGER,
  WK_ANNOTATION_REAL,
  WK_ANNOTATION_STRING,
  WK_ANNOTATION_POINTER,
  WK_ANNOTATION_NESTED,
  WK_ANNOTATION_JSON,
  WK_ANNOTATION_NAME,
  WK_ANNOTATION_MEMBER,
  WK_ANNOTATION_ELEMENT,
  WK_ANNOTATION_PROTO = 14,
  WK_ANNOTATION_STRING_IID = 17,
  WK_N_ANNOTATION_FIELDS
};

enum
{
  WK_LOCATION_FILE = 2,
  WK_LOCATION_FUNCTION,
  WK_LOCATION_LINE,
};

enum
{
  WK_LOG_MESSAGE_LOCATION = 1,
  WK_LOG_MESSAGE_BODY,
  WK_LOG_MESSAGE_PRIORITY,
  WK_N_LOG_MESSAGE_FIELDS
};

#define WK_MICROSECOND 1000

/* Moves the clock of @packet's sequence on, and gives @record that time and the sequence's thread.
 * Returns FALSE if the descriptor that started the clock, or a step since, was lost. */
gboolean wk_track_event_step (const WkPacket *packet, guint64 microseconds, WkRecord *record);

/* ---- Drafts ---- */

/* What a draft takes from its track. All take the thread, if the track is one's. */
typedef enum
{
  WK_USE_THREAD,
  WK_USE_SLICES,
  WK_USE_STATES,
  WK_USE_COUNTER,
  WK_USE_EXTRA_COUNTER,
  WK_USE_PROCESS,
  WK_USE_LOCAL_ID,     /* the process, to which its cookie is private */
  WK_USE_THREAD_NAME,  /* it is no event, and gives its .span.name to the thread */
  WK_USE_PROCESS_NAME, /* the same */
} WkTrackUse;

typedef struct
{
  gint64 integer;
  double real;
  gboolean has_real;
} WkSum;

/* A sequence's, since it was last cleared. */
typedef struct
{
  guint32 generation;
  WkIdMap by_uuid;
  GArray *all;
} WkSums;

typedef struct WkDescriptor WkDescriptor;

typedef struct
{
  WkRecord record; /* its task is the sequence's, if that has one */
  guint64 uuid;
  WkDescriptor *track; /* set while it is placed; NULL where its task stands for it */
  WkTrackUse use;
  gboolean has_track; /* else the task stands for it */
  WkSum sum;          /* of a counter's values on this sequence, in case they are steps */
} WkDraft;

/* A sequence's TrackEventDefaults. */
typedef struct
{
  guint64 version; /* as WkSequence.defaults_version */
  guint64 track;
  GArray *integer_tracks; /* of guint64: the uuids of the extra counters */
  GArray *real_tracks;
} WkEventDefaults;

/* One event, while it is read. It is used again for the next. */
typedef struct
{
  const WkPacket *packet;
  const WkEventDefaults *defaults;
  WkSums *sums;
  const WireField *fields; /* those of .table */
  const WireField *legacy; /* of .legacy_table */
  WkStringId name;
  WkStringId category;
  WkTime thread_time; /* or -1 */
  WkDraft blank;      /* what its drafts have in common */
  WkDraft *drafts;
  guint n_drafts;
  guint capacity;

  WkStringId type_names[WK_N_EVENT_TYPES]; /* 0 until they are needed */
  GArray *lists[2];                        /* of guint64, for wk_track_event_numbers () */
  WireTable table;
  WireTable legacy_table;
} WkTrackEvent;

typedef struct
{
  const guint64 *values;
  gsize count;
} WkNumbers;

/* Puts all values of a repeated number in @list, and returns them. */
WkNumbers wk_list_numbers (WireBytes message, guint32 number, WireType type, GArray *list);

/* The same for a field of the event, which mostly has one value or none, and then needs no @list.
 */
static inline WkNumbers
wk_track_event_numbers (const WkTrackEvent *event, guint32 number, WireType type, GArray *list)
{
  const WireField *field = &event->fields[number];

  if (field->number == 0 || (field->type == type && (event->table.repeated >> number & 1) == 0))
    return (WkNumbers){ &field->value, field->number != 0 };
  return wk_list_numbers (event->packet->payload, number, type, list);
}

/* Appends a draft, which is valid until the next. The first is the event itself. */
WkDraft *wk_track_event_draft (WkTrackEvent *event, WkRecordKind kind, WkTrackUse use);

/* The same for a slice's begin, end or whole. */
WkDraft *wk_track_event_draft_span (WkTrackEvent *event, WkRecordKind kind, WkTrackUse use);

void wk_track_event_draft_all (WkTrackEvent *event);

/* Returns FALSE if it lacks what its phase needs. */
gboolean wk_track_event_draft_legacy (WkTrackEvent *event);

/* ---- Descriptors ---- */

typedef struct WkDescriptors WkDescriptors;

/* A thread as the trace has it, and as records do. */
typedef struct
{
  gint64 given_pid;
  gint32 pid;
  gint32 tid;
} WkWriter;

WkDescriptors *wk_descriptors_new (void);
void wk_descriptors_free (WkDescriptors *all);

/* Reads a TrackDescriptor. If it is a thread's, returns its ThreadDescriptor in @thread and sets
 * @writer. Returns FALSE if it is damaged. */
gboolean wk_descriptors_add (WkDescriptors *all,
                             const WkPacket *packet,
                             WireBytes *thread,
                             WkWriter *writer);

/* These read a ThreadDescriptor or a ProcessDescriptor, with Chrome's addition if there is one. */
WkWriter wk_descriptors_add_thread (WkDescriptors *all,
                                    const WkPacket *packet,
                                    WireBytes thread,
                                    WireBytes chrome);
gint32 wk_descriptors_add_process (WkDescriptors *all,
                                   const WkPacket *packet,
                                   WireBytes process,
                                   WireBytes chrome);

/* Adds one event's records, or keeps them until the end if a track is not described yet. */
void
wk_descriptors_place (WkDescriptors *all, const WkPacket *packet, WkDraft *drafts, guint count);
void wk_descriptors_finish (WkDescriptors *all, const WkPacket *packet);

/* ---- Fields, and what is Chrome's ---- */

extern const WkSchema wk_track_event_schema[];

/* A SourceLocation, in place or by its iid. */
void wk_show_source_location (WkFieldView *view, const char *key, const WireField *field);

/* Reads an ExtensionDescriptor, by which the second shows a field of TrackEvent that is not known.
 */
gboolean wk_track_event_read_extensions (WkPacket *packet);
void wk_show_extension (WkFieldView *view, const char *key, const WireField *field);

/* The fields of TrackEvent that are Chrome's typed arguments. */
extern const WkSchema wk_chrome_arguments_schema[];

/* Return NULL for a type that says nothing. */
const char *wk_chrome_process_name (guint64 type);
const char *wk_chrome_thread_name (guint64 type);
