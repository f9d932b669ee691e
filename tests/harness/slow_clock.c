/* The host, as a device whose clock always runs at half its rate. */
#include "backends/host/host.h"

static double get_half_rate(assay_device_context *context) {
    (void)context;
    return 0.5;
}

static assay_device devices[2];

__attribute__((constructor)) static void init_descriptor(void) {
    devices[0] = host_devices[0];
    devices[0].name = "slow_clock";
    devices[0].clock_share = get_half_rate;
}

ASSAY_PLUGIN(.devices = devices);
