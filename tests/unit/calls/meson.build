world_dep = declare_dependency(sources: files('wk-world.c'), dependencies: calls_dep)

unit_tests += [['calls', files('test-call-order.c')[0], [calls_dep]]]
unit_tests += [['calls', files('test-call-properties.c')[0], [world_dep]]]
unit_tests += [['calls', files('test-call-sources.c')[0], [calls_dep]]]
unit_tests += [['calls', files('test-origins.c')[0], [calls_dep]]]
