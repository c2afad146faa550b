#include "wk-survey.h"
#include "wk-time-sum.h"

static void
clear_instance (gpointer data)
{
  WkInstance *instance = data;

  g_free (instance->text);
  g_clear_pointer (&instance->selection.tracks, g_array_unref);
}

WkFinding *
wk_finding_new (WkFindingKind kind, WkUpid upid)
{
  WkFinding *finding = g_new (WkFinding, 1);

  *finding = (WkFinding){ kind, WK_N_CAUSES, upid,
                          .instances = g_array_new (FALSE, FALSE, sizeof (WkInstance)) };
  g_array_set_clear_func (finding->instances, clear_instance);
  return finding;
}

void
wk_finding_free (WkFinding *finding)
{
  g_free (finding->title);
  g_free (finding->detail);
  g_array_unref (finding->instances);
  g_free (finding);
}

void
wk_finding_count (WkFinding *finding, WkSelection selection, WkRange range)
{
  const WkInstance instance = { selection, range };
  GArray *instances = finding->instances;
  guint place = instances->len;

  finding->count++;
  wk_time_add (&finding->total, range.end - range.start);
  for (; place > 0; place--)
    {
      const WkRange other = g_array_index (instances, WkInstance, place - 1).range;

      if (other.end - other.start >= range.end - range.start)
        break;
    }
  if (place == WK_MOST_INSTANCES)
    return;
  g_array_insert_val (instances, place, instance);
  g_array_set_size (instances, MIN (instances->len, WK_MOST_INSTANCES));
}

void
wk_finding_count_row (WkFinding *finding, const WkTrace *trace, WkRow row)
{
  wk_finding_count (finding, (WkSelection){ WK_SELECTION_ROW, row }, wk_row_range (trace, row));
}

char *
wk_survey_explain_longest (const WkSurvey *survey, const WkFinding *finding)
{
  const WkInstance *longest = &g_array_index (finding->instances, WkInstance, 0);
  const WkUtid utid = wk_row_thread (survey->trace, longest->selection.id);
  const WkQuestion question = wk_question_of_span (utid, longest->range);
  g_autoptr (WkExplanation) explanation =
      wk_explain (survey->trace, &question, 1, survey->cancellable);
  g_autofree char *thread = wk_thread_label (survey->trace, utid);

  if (explanation == NULL || explanation->duration == 0)
    return g_strdup ("");
  /* Translators: a duration, a thread, and the clauses that explain it. */
  return g_strdup_printf (finding->count == 1 ? _("It took %s on %s: %s.")
                                              : _("The longest took %s on %s: %s."),
                                                   wk_time_brief (explanation->duration).text,
                                                   thread, explanation->gist);
}

/* Of equals, a path comes before what is on it. */
static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const WkFinding *a = *(WkFinding *const *) first;
  const WkFinding *b = *(WkFinding *const *) second;

  if (a->lost != b->lost)
    return a->lost > b->lost ? -1 : 1;
  if (a->is_overhead != b->is_overhead)
    return a->is_overhead ? 1 : -1;
  return (int) a->kind - (int) b->kind;
}

static void
drop_strangers (const WkSurvey *survey)
{
  GPtrArray *all = survey->findings->all;

  for (guint i = all->len; i-- > 0;)
    {
      const WkFinding *finding = all->pdata[i];

      if (finding->lost == 0 && finding->upid != WK_NONE &&
          !wk_survey_covers (survey, finding->upid))
        g_ptr_array_remove_index (all, i);
    }
}

WkFindings *
wk_findings_new (const WkTrace *trace, GCancellable *cancellable)
{
  return wk_findings_new_for (trace, NULL, cancellable);
}

WkFindings *
wk_findings_new_for (const WkTrace *trace, const GArray *processes, GCancellable *cancellable)
{
  static void (*const steps[]) (WkSurvey *) = {
    wk_survey_frames, wk_survey_startups, wk_survey_touches,    wk_survey_locks,
    wk_survey_binder, wk_survey_io,       wk_survey_limits,     wk_survey_messages,
    wk_survey_storms, wk_survey_overhead, wk_survey_unfinished, wk_survey_losses,
  };
  g_autoptr (WkFindings) findings = g_new0 (WkFindings, 1);
  g_autoptr (GArray) rivals = g_array_new (FALSE, FALSE, sizeof (WkRival));
  WkSurvey survey = { trace, cancellable, findings, processes, .rivals = rivals };

  findings->all = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_finding_free);
  findings->by_main_threads = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (steps) && !wk_survey_is_cancelled (&survey); i++)
    steps[i](&survey);
  wk_id_map_clear (&survey.lost_in_row);
  wk_id_map_clear (&survey.lost_in_message);
  wk_id_map_clear (&survey.lost_to_limit);
  drop_strangers (&survey);
  g_ptr_array_sort (findings->all, compare_findings);
  return wk_survey_is_cancelled (&survey) ? NULL : g_steal_pointer (&findings);
}

void
wk_findings_free (WkFindings *findings)
{
  g_ptr_array_unref (findings->all);
  g_free (findings);
}

const char *
wk_finding_kind_id (WkFindingKind kind)
{
  static const char *const ids[WK_N_FINDING_KINDS] = {
    "late_frames",  "startup",          "touch",           "lock",
    "binder",       "main_thread_io",   "frequency_limit", "long_message",
    "wakeup_storm", "tracing_overhead", "unfinished",      "lost_data",
  };

  return ids[kind];
}
