#include "wk-payload.h"

#define LONGEST_JOINED 256

/* The slices of a binder lock: the one that is held follows the wait for it. */
#define BINDER_WAITING 1
#define BINDER_HELD 2

/* clang-format off */
#define WORK(begin, end, parser, track, ...) \
  { begin, parser, WK_RECORD_WORK_BEGIN, track, __VA_ARGS__ }, \
  { end, parser, WK_RECORD_WORK_END, track, __VA_ARGS__ }
#define VECTOR(name, track) WORK (name "_entry", name "_exit", wk_parse_fixed_work, track, name)
#define COUNTER(name, parser, track, ...) { name, parser, WK_RECORD_COUNTER, track, __VA_ARGS__ }

static const WkEventRule rules[] = {
  { "sched_switch", wk_parse_switch, WK_RECORD_SWITCH },
  { "sched_waking", wk_parse_wakeup, WK_RECORD_WAKING },
  { "sched_wakeup", wk_parse_wakeup, WK_RECORD_WAKEUP },
  { "sched_wakeup_new", wk_parse_wakeup, WK_RECORD_WAKEUP_NEW },
  { "sched_blocked_reason", wk_parse_blocked_reason, WK_RECORD_BLOCKED_REASON },
  { "task_newtask", wk_parse_new_task, WK_RECORD_NEW_TASK },
  { "task_rename", wk_parse_rename, WK_RECORD_RENAME },
  { "sched_process_exit", wk_parse_task_end, WK_RECORD_EXIT },
  { "sched_process_free", wk_parse_task_end, WK_RECORD_FREE },

  { "tracing_mark_write", wk_parse_marker_event },
  { "print", wk_parse_marker_event },
  { "bprint", wk_parse_marker_event },
  { "bputs", wk_parse_marker_event },
  { "0", wk_parse_marker_event },

  COUNTER ("cpu_frequency", wk_parse_cpu_counter, WK_TRACK_CPU_FREQUENCY, NULL),
  COUNTER ("cpu_idle", wk_parse_cpu_counter, WK_TRACK_CPU_IDLE, NULL),
  { "cpu_frequency_limits", wk_parse_limits, WK_RECORD_LIMITS },
  COUNTER ("sched_cpu_hotplug", wk_parse_hotplug, WK_TRACK_CPU_ONLINE, NULL),
  { "cpuhp_exit", wk_parse_cpuhp, WK_RECORD_HOTPLUG_STEP },

  COUNTER ("clock_set_rate", wk_parse_clock, WK_TRACK_CLOCK_RATE, " Frequency"),
  COUNTER ("clk_set_rate", wk_parse_clock, WK_TRACK_CLOCK_RATE, " Frequency"),
  COUNTER ("clock_enable", wk_parse_clock, WK_TRACK_CLOCK_STATE, " State", 1),
  COUNTER ("clk_enable", wk_parse_clock, WK_TRACK_CLOCK_STATE, " State", 1),
  COUNTER ("clock_disable", wk_parse_clock, WK_TRACK_CLOCK_STATE, " State", 0),
  COUNTER ("clk_disable", wk_parse_clock, WK_TRACK_CLOCK_STATE, " State", 0),
  COUNTER ("thermal_temperature", wk_parse_thermal, WK_TRACK_TEMPERATURE, " Temperature"),
  COUNTER ("cdev_update", wk_parse_thermal, WK_TRACK_COOLING, " Cooling Device"),

  { "rss_stat", wk_parse_rss, WK_RECORD_RSS },
  { "rss_stat_throttled", wk_parse_rss, WK_RECORD_RSS },
  COUNTER ("ion_stat", wk_parse_heap_total, WK_TRACK_GLOBAL_MEMORY, "mem.ion"),
  COUNTER ("dma_heap_stat", wk_parse_heap_total, WK_TRACK_GLOBAL_MEMORY, "mem.dma_heap"),
  COUNTER ("gpu_mem_total", wk_parse_gpu_memory, WK_TRACK_PROCESS_MEMORY, "GPU Memory"),
  COUNTER ("oom_score_adj_update", wk_parse_oom_score, WK_TRACK_PROCESS_COUNTER, "oom_score_adj"),

  WORK ("irq_handler_entry", "irq_handler_exit", wk_parse_irq, WK_TRACK_CPU_IRQ, NULL),
  WORK ("softirq_entry", "softirq_exit", wk_parse_softirq, WK_TRACK_CPU_SOFTIRQ, NULL),
  WORK ("ipi_entry", "ipi_exit", wk_parse_ipi, WK_TRACK_CPU_IPI, NULL),
  /* x86 has an event for each of these vectors. */
  VECTOR ("local_timer", WK_TRACK_CPU_IRQ),
  VECTOR ("reschedule", WK_TRACK_CPU_IPI),
  VECTOR ("call_function", WK_TRACK_CPU_IPI),
  VECTOR ("call_function_single", WK_TRACK_CPU_IPI),
  VECTOR ("irq_work", WK_TRACK_CPU_IPI),
  WORK ("workqueue_execute_start", "workqueue_execute_end", wk_parse_workqueue, WK_TRACK_THREAD_WORKQUEUE, NULL),
  WORK ("sys_enter", "sys_exit", wk_parse_raw_syscall, WK_TRACK_THREAD_SYSCALLS, NULL),
  { "funcgraph_entry", wk_parse_call },
  { "funcgraph_exit", wk_parse_call },
  { "block_rq_issue", wk_parse_block_request, WK_RECORD_ASYNC_BEGIN, WK_TRACK_BLOCK_IO },
  { "block_rq_complete", wk_parse_block_request, WK_RECORD_ASYNC_END, WK_TRACK_BLOCK_IO },

  { "binder_transaction", wk_parse_binder, WK_RECORD_BINDER_SEND },
  { "binder_transaction_received", wk_parse_binder, WK_RECORD_BINDER_RECEIVE },
  { "binder_return", wk_parse_binder_return, WK_RECORD_BINDER_FAILURE },
  { "binder_lock", wk_parse_fixed_work, WK_RECORD_WORK_BEGIN, WK_TRACK_THREAD_BINDER_LOCK, "binder lock", BINDER_WAITING },
  { "binder_locked", wk_parse_fixed_work, WK_RECORD_WORK_BEGIN, WK_TRACK_THREAD_BINDER_LOCK, "binder lock held", BINDER_HELD },
  { "binder_unlock", wk_parse_fixed_work, WK_RECORD_WORK_END, WK_TRACK_THREAD_BINDER_LOCK, "", BINDER_HELD },
};
/* clang-format on */

/* trace-cmd names an event for each system call: "sys_enter_read". */
static gboolean
parse_named_syscall (WkStringCache *strings,
                     const WkEventRule *rule,
                     WkSpan payload,
                     WkRecord *record)
{
  g_autofree char *event = wk_string_pool_dup (strings->pool, record->event);

  wk_record_syscall (
      record, rule->kind,
      wk_intern_joined (strings, "sys_", wk_span_of (event + strlen (rule->name)), ""));
  return TRUE;
}

const WkEventRule *
wk_event_rule_for (WkSpan name)
{
  static const WkEventRule prefix_rules[] = {
    { "sys_enter_", parse_named_syscall, WK_RECORD_WORK_BEGIN },
    { "sys_exit_", parse_named_syscall, WK_RECORD_WORK_END },
    { "", wk_parse_unknown_event },
  };
  const WkEventRule *rule = prefix_rules;

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    if (wk_span_first (name) == *rules[i].name && wk_span_equals (name, rules[i].name))
      return &rules[i];
  while (!wk_span_starts (name, rule->name))
    rule++;
  return rule;
}

WkStringId
wk_intern_joined (WkStringCache *strings, const char *prefix, WkSpan text, const char *suffix)
{
  char joined[LONGEST_JOINED];
  const gsize room = sizeof joined - strlen (prefix) - strlen (suffix) - 1;
  char *end = g_stpcpy (joined, prefix);

  end = mempcpy (end, text.at, MIN (wk_span_length (text), room));
  return wk_intern (strings, (WkSpan){ joined, g_stpcpy (end, suffix) });
}

WkSpan
wk_kernel_symbol (WkSpan text)
{
  WkSpan word = wk_span_take_word (&text);
  WkSpan name = word;

  wk_span_take_until (&word, "+", &name);
  return name;
}
