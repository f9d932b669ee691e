$(call unit_test,bound,bound.c)
$(call test_plugin,reporting,reporting.c)
