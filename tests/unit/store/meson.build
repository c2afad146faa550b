foreach source : files('test-labels.c', 'test-lanes.c', 'test-threads.c')
  unit_tests += [['store', source, [phone_dep]]]
endforeach
