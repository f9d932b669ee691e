$(call unit_test,analysis,test_analysis.c)
