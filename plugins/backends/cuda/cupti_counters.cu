/* Hardware counters from CUPTI's range profiler. One range spans a whole call, and the harness
 * replays the call for each pass, so every pass finds the same operands and cache. This file has no
 * kernels; it is C++ because cupti_profiler_host.h is. */
#include "cupti_library.h"

#if HAVE_CUPTI && __has_include(<cupti_range_profiler.h>)

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <cmath>
#include <string>
#include <vector>

/* Declares the parameter struct of a CUPTI function. */
#define DECLARE_PARAMETERS(type, name) \
    CUpti_##type##_Params name = {CUpti_##type##_Params_STRUCT_SIZE}

namespace {

constexpr int max_passes = 256;
constexpr const char *bytes_read_metric = "dram__bytes_read.sum";
constexpr const char *bytes_written_metric = "dram__bytes_write.sum";
constexpr const char *hit_rate_metric = "lts__t_sector_hit_rate.pct";

/* How a list of metrics is scheduled into passes. Building it takes far longer than a row's calls.
 */
struct metric_schedule {
    std::vector<std::string> requested;
    std::vector<const char *> names; /* Those of `requested` that the GPU has. */
    CUpti_Profiler_Host_Object *evaluator = nullptr;
    std::vector<uint8_t> availability_image;
    std::vector<uint8_t> config_image;
    assay_status status = ASSAY_OK;
    assay_reason failure = {};
};

assay_status create_evaluator(metric_schedule &schedule, assay_reason *reason) {
    int device = 0;
    cudaGetDevice(&device);
    DECLARE_PARAMETERS(Profiler_Initialize, initialization);
    TRY_CUPTI(reason, cuptiProfilerInitialize, &initialization);
    DECLARE_PARAMETERS(Device_GetChipName, chip);
    chip.deviceIndex = device;
    TRY_CUPTI(reason, cuptiDeviceGetChipName, &chip);
    DECLARE_PARAMETERS(Profiler_GetCounterAvailability, availability);
    TRY_CUPTI(reason, cuptiProfilerGetCounterAvailability, &availability);
    schedule.availability_image.resize(availability.counterAvailabilityImageSize);
    availability.pCounterAvailabilityImage = schedule.availability_image.data();
    TRY_CUPTI(reason, cuptiProfilerGetCounterAvailability, &availability);
    DECLARE_PARAMETERS(Profiler_Host_Initialize, host);
    host.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    host.pChipName = chip.pChipName;
    host.pCounterAvailabilityImage = schedule.availability_image.data();
    TRY_CUPTI(reason, cuptiProfilerHostInitialize, &host);
    schedule.evaluator = host.pHostObject;
    return ASSAY_OK;
}

void add_metrics(metric_schedule &schedule, assay_profiler *profiler) {
    std::string rejected;
    for (const std::string &requested : schedule.requested) {
        const char *name = requested.c_str();
        DECLARE_PARAMETERS(Profiler_Host_ConfigAddMetrics, addition);
        addition.pHostObject = schedule.evaluator;
        addition.ppMetricNames = &name;
        addition.numMetrics = 1;
        if (CALL_CUPTI(cuptiProfilerHostConfigAddMetrics, &addition) == CUPTI_SUCCESS) {
            schedule.names.push_back(name);
        } else {
            rejected += (rejected.empty() ? "" : ", ") + requested;
        }
    }
    if (!rejected.empty()) {
        const std::string message =
            "no " + rejected +
            " on the GPU: not a metric of `ncu --query-metrics-mode all --query-metrics`";
        profiler->warn(profiler, message.c_str());
    }
}

assay_status build_schedule(metric_schedule &schedule, assay_profiler *profiler,
                            assay_reason *reason) {
    ASSAY_TRY(create_evaluator(schedule, reason));
    add_metrics(schedule, profiler);
    DECLARE_PARAMETERS(Profiler_Host_GetConfigImageSize, size);
    size.pHostObject = schedule.evaluator;
    TRY_CUPTI(reason, cuptiProfilerHostGetConfigImageSize, &size);
    schedule.config_image.resize(size.configImageSize);
    DECLARE_PARAMETERS(Profiler_Host_GetConfigImage, image);
    image.pHostObject = schedule.evaluator;
    image.configImageSize = schedule.config_image.size();
    image.pConfigImage = schedule.config_image.data();
    TRY_CUPTI(reason, cuptiProfilerHostGetConfigImage, &image);
    return ASSAY_OK;
}

/* Keeps the last schedule, or its failure. */
metric_schedule &get_schedule(assay_profiler *profiler) {
    static metric_schedule schedule;
    std::vector<std::string> requested = {bytes_read_metric, bytes_written_metric, hit_rate_metric};
    for (int32_t i = 0; i < profiler->counter_count; i++) {
        const std::string name = profiler->counters[i];
        if (name != bytes_read_metric && name != bytes_written_metric && name != hit_rate_metric) {
            requested.push_back(name);
        }
    }
    if (requested != schedule.requested) {
        if (schedule.evaluator) {
            DECLARE_PARAMETERS(Profiler_Host_Deinitialize, host);
            host.pHostObject = schedule.evaluator;
            (void)CALL_CUPTI(cuptiProfilerHostDeinitialize, &host);
        }
        schedule = metric_schedule{requested};
        schedule.status = build_schedule(schedule, profiler, &schedule.failure);
    }
    return schedule;
}

struct range_session {
    CUpti_RangeProfiler_Object *object = nullptr;
    std::vector<uint8_t> counter_image;
    CUptiResult range_result = CUPTI_SUCCESS; /* Of the last push, or else the pop. */
    bool is_complete = false;                 /* Every pass has run, with a correct output. */
};

assay_status configure_session(range_session &session, metric_schedule &schedule,
                               assay_reason *reason) {
    DECLARE_PARAMETERS(RangeProfiler_GetCounterDataSize, size);
    size.pRangeProfilerObject = session.object;
    size.pMetricNames = schedule.names.data();
    size.numMetrics = schedule.names.size();
    size.maxNumOfRanges = 1;
    size.maxNumRangeTreeNodes = 1;
    TRY_CUPTI(reason, cuptiRangeProfilerGetCounterDataSize, &size);
    session.counter_image.resize(size.counterDataSize);
    DECLARE_PARAMETERS(RangeProfiler_CounterDataImage_Initialize, image);
    image.pRangeProfilerObject = session.object;
    image.counterDataSize = session.counter_image.size();
    image.pCounterData = session.counter_image.data();
    TRY_CUPTI(reason, cuptiRangeProfilerCounterDataImageInitialize, &image);
    DECLARE_PARAMETERS(RangeProfiler_SetConfig, config);
    config.pRangeProfilerObject = session.object;
    config.configSize = schedule.config_image.size();
    config.pConfig = schedule.config_image.data();
    config.counterDataImageSize = session.counter_image.size();
    config.pCounterDataImage = session.counter_image.data();
    config.range = CUPTI_UserRange;
    config.replayMode = CUPTI_UserReplay;
    config.maxRangesPerPass = 1;
    config.numNestingLevels = 1;
    config.minNestingLevel = 1;
    config.targetNestingLevel = 1;
    TRY_CUPTI(reason, cuptiRangeProfilerSetConfig, &config);
    return ASSAY_OK;
}

void push_range(void *data) {
    auto *session = static_cast<range_session *>(data);
    cudaDeviceSynchronize();
    DECLARE_PARAMETERS(RangeProfiler_PushRange, push);
    push.pRangeProfilerObject = session->object;
    push.pRangeName = "call";
    session->range_result = CALL_CUPTI(cuptiRangeProfilerPushRange, &push);
}

void pop_range(void *data) {
    auto *session = static_cast<range_session *>(data);
    cudaDeviceSynchronize();
    DECLARE_PARAMETERS(RangeProfiler_PopRange, pop);
    pop.pRangeProfilerObject = session->object;
    if (session->range_result == CUPTI_SUCCESS) {
        session->range_result = CALL_CUPTI(cuptiRangeProfilerPopRange, &pop);
    }
}

/* A pass starts before the harness prepares the cache, so that only the push comes between that and
 * the call. Work outside the range is not counted. */
assay_status run_passes(range_session &session, assay_profiler *profiler, assay_reason *reason) {
    for (int pass = 0; pass < max_passes; pass++) {
        DECLARE_PARAMETERS(RangeProfiler_Start, start);
        start.pRangeProfilerObject = session.object;
        TRY_CUPTI(reason, cuptiRangeProfilerStart, &start);
        const bool is_correct = profiler->make_call(profiler, push_range, pop_range, &session);
        DECLARE_PARAMETERS(RangeProfiler_Stop, stop);
        stop.pRangeProfilerObject = session.object;
        TRY_CUPTI(reason, cuptiRangeProfilerStop, &stop);
        ASSAY_TRY(check_cupti_result(reason, session.range_result,
                                     "cuptiRangeProfilerPushRange or PopRange"));
        if (!is_correct || stop.isAllPassSubmitted) {
            session.is_complete = is_correct;
            return ASSAY_OK;
        }
    }
    return assay_fail(reason, "the counters need more than %d passes", max_passes);
}

/* NaN if it has no value. */
double evaluate_metric(const range_session &session, const metric_schedule &schedule,
                       const char *name) {
    double value = NAN;
    DECLARE_PARAMETERS(Profiler_Host_EvaluateToGpuValues, evaluation);
    evaluation.pHostObject = schedule.evaluator;
    evaluation.pCounterDataImage = session.counter_image.data();
    evaluation.counterDataImageSize = session.counter_image.size();
    evaluation.ppMetricNames = &name;
    evaluation.numMetrics = 1;
    evaluation.pMetricValues = &value;
    return CALL_CUPTI(cuptiProfilerHostEvaluateToGpuValues, &evaluation) == CUPTI_SUCCESS ? value
                                                                                          : NAN;
}

assay_status collect_in_session(range_session &session, metric_schedule &schedule,
                                assay_profiler *profiler, assay_reason *reason) {
    ASSAY_TRY(configure_session(session, schedule, reason));
    ASSAY_TRY(run_passes(session, profiler, reason));
    if (!session.is_complete) {
        return ASSAY_OK;
    }
    DECLARE_PARAMETERS(RangeProfiler_DecodeData, decoding);
    decoding.pRangeProfilerObject = session.object;
    TRY_CUPTI(reason, cuptiRangeProfilerDecodeData, &decoding);
    const double dram_bytes = evaluate_metric(session, schedule, bytes_read_metric) +
                              evaluate_metric(session, schedule, bytes_written_metric);
    profiler->report_value(profiler, "dram_bytes", dram_bytes);
    profiler->report_value(profiler, "l2_hit_pct",
                           evaluate_metric(session, schedule, hit_rate_metric));
    for (int32_t i = 0; i < profiler->counter_count; i++) {
        profiler->report_value(profiler, profiler->counters[i],
                               evaluate_metric(session, schedule, profiler->counters[i]));
    }
    return std::isnan(dram_bytes)
               ? assay_fail(reason, "CUPTI gave no value for %s (%zu ranges dropped)",
                            bytes_read_metric, decoding.numOfRangeDropped)
               : ASSAY_OK;
}

} // namespace

/* The range profiler is disabled after each row, since it would lengthen the next row's traced
 * kernels. */
assay_status collect_counters(assay_profiler *profiler, assay_reason *reason) {
    metric_schedule &schedule = get_schedule(profiler);
    if (schedule.status != ASSAY_OK) {
        *reason = schedule.failure;
        return schedule.status;
    }
    DECLARE_PARAMETERS(RangeProfiler_Enable, enabling);
    (void)CALL_DRIVER(cuCtxGetCurrent, &enabling.ctx);
    TRY_CUPTI(reason, cuptiRangeProfilerEnable, &enabling);
    range_session session = {enabling.pRangeProfilerObject};
    const assay_status status = collect_in_session(session, schedule, profiler, reason);
    DECLARE_PARAMETERS(RangeProfiler_Disable, disabling);
    disabling.pRangeProfilerObject = session.object;
    (void)CALL_CUPTI(cuptiRangeProfilerDisable, &disabling);
    return status;
}

#elif HAVE_CUPTI

assay_status collect_counters(assay_profiler * /* profiler */, assay_reason *reason) {
    return assay_fail(
        reason, "the CUDA backend was built without CUPTI's range profiler, which needs CUDA 12.6");
}

#endif
