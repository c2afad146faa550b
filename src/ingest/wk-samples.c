/* Stacks: the tree of callsites, and the samples that point into it. */

#include <glib/gi18n.h>

#include "wk-builder-private.h"
#include "wk-bulk.h"
#include "wk-error.h"

#define MOST_CALLSITES 50000000
#define MOST_PROFILES 65000

struct WkSamples
{
  GArray *profiles;
  WkIdMap profiles_by_name;
  WkCallsite *callsites; /* in bulk */
  guint32 n_callsites;
  WkIdMap functions; /* from a name and a module to a number */
  WkIdMap children;  /* from a callsite and such a number to a callsite */
};

WkSamples *
wk_samples_new (WkTraceWriter *writer)
{
  WkSamples *samples = g_new0 (WkSamples, 1);

  samples->profiles = g_array_new (FALSE, FALSE, sizeof (WkProfile));
  wk_trace_writer_replace (writer, WK_TABLE_SAMPLES, NULL, 0);
  wk_trace_writer_replace (writer, WK_TABLE_HEAP_CLASSES, NULL, 0);
  return samples;
}

void
wk_samples_free (WkSamples *samples)
{
  g_array_unref (samples->profiles);
  wk_id_map_clear (&samples->profiles_by_name);
  wk_bulk_free (samples->callsites);
  wk_id_map_clear (&samples->functions);
  wk_id_map_clear (&samples->children);
  g_free (samples);
}

gboolean
wk_samples_check (const WkSamples *samples, GError **error)
{
  if (samples->n_callsites > MOST_CALLSITES)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than 50 million call paths, which is the limit."));
  else if (samples->profiles->len > MOST_PROFILES)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than 65,000 kinds of event, which is the limit."));
  else
    return TRUE;
  return FALSE;
}

/* Numbers the keys of @map from 0, in the order in which they first come. */
static guint32
number_of (WkIdMap *map, guint32 high, guint32 low)
{
  const guint64 key = (guint64) high << 32 | low;
  guint64 number = wk_id_map_get (map, key);

  if (number == WK_ID_MAP_ABSENT)
    {
      number = map->count;
      wk_id_map_set (map, key, number);
    }
  return number;
}

guint32
wk_builder_declare_profile (WkBuilder *builder, WkProfileKind kind, WkStringId name, guint decimals)
{
  WkSamples *samples = builder->samples;
  const WkProfile profile = { .kind = kind, .name = name, .decimals = decimals };
  const guint32 id = number_of (&samples->profiles_by_name, kind, name);

  if (id == samples->profiles->len)
    g_array_append_val (samples->profiles, profile);
  return id;
}

WkCallsiteId
wk_builder_declare_callsite (WkBuilder *builder,
                             WkCallsiteId parent,
                             WkStringId name,
                             WkStringId module)
{
  WkSamples *samples = builder->samples;
  const WkCallsite callsite = { name, module, parent };
  const WkCallsiteId id =
      number_of (&samples->children, parent, number_of (&samples->functions, name, module));

  if (id == samples->n_callsites)
    wk_bulk_append (samples->callsites, samples->n_callsites, callsite);
  return id;
}

void
wk_handle_sample (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkProfile *profile =
      &g_array_index (builder->samples->profiles, WkProfile, record->sample.profile);
  WkSample sample = {
    .time = record->time,
    .weight = record->sample.weight,
    .count = record->sample.count,
    .callsite = record->sample.callsite,
    .owner = WK_NONE,
    .event = builder->event,
    .profile = record->sample.profile,
    .cpu = record->cpu,
  };

  if (profile->kind == WK_PROFILE_NATIVE_HEAP || profile->kind == WK_PROFILE_JAVA_HEAP)
    sample.owner = wk_process_for (builder, record->pid);
  else if (task != NULL)
    sample.owner = task->utid;
  if (profile->kind == WK_PROFILE_SAMPLES && task != NULL)
    wk_sampled_spans_add (builder, task, &sample);
  profile->n_samples++;
  WK_FILE_WRITER_PUT (wk_trace_writer_table (builder->writer, WK_TABLE_SAMPLES), WkSample, sample);
}

void
wk_handle_heap_class (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WK_FILE_WRITER_PUT (wk_trace_writer_table (builder->writer, WK_TABLE_HEAP_CLASSES), WkHeapClass,
                      (WkHeapClass){ record->time, wk_process_for (builder, record->pid),
                                     record->heap_class.name, record->heap_class.count,
                                     record->heap_class.size, record->heap_class.retained });
}

gboolean
wk_samples_finish (WkBuilder *builder, GCancellable *cancellable, GError **error)
{
  const WkSamples *samples = builder->samples;

  wk_trace_writer_replace (builder->writer, WK_TABLE_PROFILES, samples->profiles->data,
                           samples->profiles->len * sizeof (WkProfile));
  wk_trace_writer_replace (builder->writer, WK_TABLE_CALLSITES, samples->callsites,
                           samples->n_callsites * sizeof (WkCallsite));
  return wk_sampled_spans_finish (builder, samples->profiles, samples->callsites,
                                  samples->n_callsites, cancellable, error);
}
