/* For implementations of the collective operations. assay/collective_args.h describes the args. */
#ifndef ASSAY_COLLECTIVES_H
#define ASSAY_COLLECTIVES_H

#include <assay/collective_args.h>
#include <assay/plugin.h>

#endif
