why_sources = files(
  'wk-causes.c',
  'wk-explanation.c',
  'wk-findings.c',
  'wk-phases.c',
  'wk-phrases.c',
  'wk-questions.c',
  'wk-reason-tree.c',
  'wk-survey-paths.c',
  'wk-survey-system.c',
  'wk-survey-touches.c',
  'wk-survey-waits.c',
  'wk-survey.c',
  'wk-why-cpus.c',
  'wk-why.c',
)

why_deps = [analysis_dep]
why_dep = declare_dependency(
  link_with: static_library('wk-why', why_sources, dependencies: why_deps),
  include_directories: '.',
  dependencies: why_deps,
)
