/* From an assay_type to a C++ type. */
#ifndef SORT_KEY_TYPE_CUH
#define SORT_KEY_TYPE_CUH

#include <assay/segmented.h>

/* Gives `step(in, values, out)` with the call's buffers as pointers to its type of key. With no
 * items there is nothing to do. */
template <class Step>
assay_status with_keys(const assay_call *call, Step step) {
    const auto &args = *static_cast<const assay_segmented_sort *>(call->args);
    const auto with = [&]<class Key>(Key) {
        return step(args.in, static_cast<const Key *>(args.in.values),
                    static_cast<Key *>(args.out));
    };
    if (args.in.items == 0) {
        return ASSAY_OK;
    }
    if (args.in.type == ASSAY_I32) {
        return with(int32_t{});
    }
    return args.in.type == ASSAY_F32 ? with(float{}) : with(double{});
}

#endif
