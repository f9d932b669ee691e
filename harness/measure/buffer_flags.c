#include "measure/buffer_flags.h"

#include "base/arena.h"
#include "model/element_type.h"

bool is_legacy_operation(const assay_operation *operation) {
    return operation->size <= offsetof(assay_operation, compare);
}

const char *validate_buffer_flags(const assay_operation *operation, bool is_provided,
                                  assay_type type, uint32_t *usage) {
    const bool is_input = *usage & ASSAY_IN;
    const bool is_output = *usage & ASSAY_OUT;
    const bool is_floating = is_floating_type(type);
    if (is_legacy_operation(operation)) {
        *usage &= (is_output && is_floating ? 2U * ASSAY_ROUNDED : ASSAY_ROUNDED) - 1U;
        return NULL;
    }
    const bool is_custom_compared = *usage & ASSAY_CUSTOM_COMPARISON;
    const struct {
        uint32_t flags;
        bool applies;
        const char *error;
    } rules[] = {{~(2U * ASSAY_CUSTOM_COMPARISON - 1), false, "has an unknown usage flag"},
                 {ASSAY_FIXED, is_input, "has ASSAY_FIXED, which needs an input"},
                 {ASSAY_CONSTANT, is_input, "has ASSAY_CONSTANT, which needs an input"},
                 {ASSAY_CUSTOM, is_input && (operation->generate || is_provided),
                  "has ASSAY_CUSTOM, which needs an input and the operation's generate"},
                 {ASSAY_WIDE, is_input && is_floating && operation->exact,
                  "has ASSAY_WIDE, which needs a floating-point input of an exact operation"},
                 {ASSAY_ROUNDED, is_output && is_floating,
                  "has ASSAY_ROUNDED, which needs a floating-point output"},
                 {ASSAY_DYNAMIC, !is_input, "has ASSAY_DYNAMIC, which needs the role ASSAY_OUT"},
                 {ASSAY_CUSTOM_COMPARISON, is_output && operation->compare,
                  "has ASSAY_CUSTOM_COMPARISON, which needs an output and the operation's compare"},
                 {ASSAY_ROUNDED | ASSAY_DYNAMIC, !is_custom_compared,
                  "has ASSAY_CUSTOM_COMPARISON, which excludes ASSAY_ROUNDED and ASSAY_DYNAMIC"},
                 {ASSAY_OUT, is_custom_compared || operation->reference,
                  "needs ASSAY_CUSTOM_COMPARISON or the operation's reference"}};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (*usage & rules[i].flags && !rules[i].applies) {
            return rules[i].error;
        }
    }
    return NULL;
}
