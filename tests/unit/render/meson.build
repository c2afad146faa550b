foreach name : ['canvas', 'viewport', 'layout', 'layout-choices', 'sweep', 'painter', 'hands', 'hit', 'flame', 'colors', 'find', 'render-command']
  unit_tests += [['render', files('test-@0@.c'.format(name))[0], [render_dep, phone_dep]]]
endforeach
