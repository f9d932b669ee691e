$(call unit_test,result_model,result_model.c)
$(call unit_test,csv,csv.c)
$(call test_plugin,scripted,scripted.c)
$(call test_plugin,colliding_names,colliding_names.c)
