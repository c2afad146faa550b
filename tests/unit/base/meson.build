foreach source : files(
  'test-bulk.c',
  'test-delta.c',
  'test-file-writer.c',
  'test-id-map.c',
  'test-narrow.c',
  'test-radix.c',
  'test-sentences.c',
  'test-sorter.c',
  'test-text.c',
  'test-time.c',
)
  unit_tests += [['base', source, []]]
endforeach

# These run threads, so they are in the suite that ThreadSanitizer checks.
foreach source : files('test-pipeline.c', 'test-string-pool.c')
  unit_tests += [['load', source, []]]
endforeach
