#include "sparse/formats/matrix_file.h"

#include "sparse/formats/detection.h"
#include "sparse/formats/npz.h"
#include "sparse/formats/smtx.h"
#include "sparse/formats/text_matrix.h"

static assay_status read_source(assay_problem *problem, matrix_source *source, size_t block_bytes,
                                matrix *result, int64_t *line) {
    if (source->is_npz) {
        *line = 0;
        return read_npz(problem, source, result);
    }
    const char *unsupported = identify_unsupported_format(source->name, &source->prefix);
    if (unsupported) {
        *line = 0;
        return report_unsupported_format(problem->reason, "the file is", unsupported);
    }
    const bool needs_banner = has_extension(source->name, "mtx mm");
    if (!needs_banner && is_smtx(source->name, &source->prefix)) {
        return read_smtx(problem, source, result, line);
    }
    return read_text_matrix(problem, source, (text_options){block_bytes, needs_banner}, result,
                            line);
}

assay_status read_matrix_file(assay_problem *problem, const char *path, size_t block_bytes,
                              matrix *result) {
    matrix_source source = {0};
    int64_t line = 1;
    assay_status status = source_open(&source, path, problem->reason);
    if (status == ASSAY_OK) {
        status = read_source(problem, &source, block_bytes, result, &line);
    }
    source_close(&source);
    if (status == ASSAY_OK) {
        return ASSAY_OK;
    }
    const assay_reason cause = *problem->reason;
    if (line == 0) {
        return assay_explain(problem->reason, status, "%s: %s", path, cause.text);
    }
    return assay_explain(problem->reason, status, "%s:%lld: %s", path, (long long)line, cause.text);
}
