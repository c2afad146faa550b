unit_tests += [
  ['query', files('test-event-filter.c')[0], [phone_dep]],
  ['query', files('test-navigate.c')[0], []],
  ['query', files('test-search.c')[0], []],
  ['query', files('test-search-scopes.c')[0], [phone_dep]],
]
