/* The functions behind assay/operation.h, which an operation calls on its case_problem. */
#ifndef MEASURE_PROBLEM_SERVICES_H
#define MEASURE_PROBLEM_SERVICES_H

#include "measure/case_problem.h"

extern const assay_problem_services problem_services;

/* Records that the operation has misused the API: "operation OP: 'NAME' CAUSE". */
void set_api_error(case_problem *problem, const char *name, const char *cause);

/* Ends the worker, for a misuse after `prepare`, where no function returns a status. */
_Noreturn void abort_with_reason(const case_problem *problem, const assay_reason *reason);

#endif
