$(call unit_test,constraint,constraint.c)
$(call unit_test,search,search.c)
