#include "model/settings.h"

#include <strings.h>

#define SETTING_ROW(constant, ...) [constant] = ASSAY_PARAMETER(__VA_ARGS__),
const assay_parameter settings_table[] = {SWEPT_SETTINGS(SETTING_ROW) FIXED_SETTINGS(SETTING_ROW)
                                              ASSAY_END};

const assay_parameter *find_parameter(const assay_parameter *table, const char *name) {
    for (const assay_parameter *parameter = table; parameter->size; parameter++) {
        if (strcasecmp(parameter->name, name) == 0) {
            return parameter;
        }
    }
    return NULL;
}
