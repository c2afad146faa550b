/* What WkSummary.format may be. These are also the `format` of `wakeline-cli info --json`. */

#pragma once

#define WK_FTRACE_FORMAT "ftrace"
#define WK_SYSTRACE_FORMAT "systrace"
#define WK_DAT_FORMAT "trace.dat"
#define WK_PERFETTO_FORMAT "perfetto"
#define WK_JSON_FORMAT "json"
#define WK_ART_FORMAT "art"
#define WK_MATRIX_FORMAT "matrix"
#define WK_PERF_FORMAT "perf script"
#define WK_SIMPLEPERF_FORMAT "simpleperf"
#define WK_FOLDED_FORMAT "folded"
#define WK_DTRACE_FORMAT "dtrace"
