#include "host.h"

ASSAY_PLUGIN(.devices = host_devices);
