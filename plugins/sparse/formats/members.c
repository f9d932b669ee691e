#include "sparse/formats/members.h"

#include "sparse/formats/detection.h"
#include "sparse/formats/token.h"

const char *get_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static size_t get_stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

/* Returns PRIORITY_COUNT for no matrix. Names that begin with a dot are macOS metadata. */
static int32_t get_priority(const char *name) {
    if (name[0] == '.') {
        return PRIORITY_COUNT;
    }
    if (has_extension(name, "mtx")) {
        return 0;
    }
    if (has_extension(name, "smtx edges edgelist el") || is_konect_name(name)) {
        return 1;
    }
    if (is_listed_word(name, strcspn(name, "._-"), "readme license licence")) {
        return PRIORITY_COUNT;
    }
    return has_extension(name, "csv tsv txt") ? 2 : PRIORITY_COUNT;
}

static bool is_named_after_directory(const char *path) {
    const char *name = get_file_name(path);
    const size_t length = get_stem_length(name);
    if ((size_t)(name - path) <= length) {
        return false;
    }
    const char *directory = name - 1 - length;
    return strncmp(directory, name, length) == 0 && (directory == path || directory[-1] == '/');
}

static bool is_auxiliary_file(const char *name, const char *matrix) {
    const size_t length = get_stem_length(matrix);
    return strncmp(name, matrix, length) == 0 && name[length] == '_';
}

static void add_candidate(member_candidates *list, const char *name, int64_t index) {
    const bool is_first = list->count++ == 0;
    const bool is_shorter = is_first || strlen(name) < strlen(list->shortest);
    const char *primary = is_shorter ? name : list->shortest;
    const char *other = is_shorter ? list->shortest : name;
    if (list->conflicting_name[0] && is_auxiliary_file(list->conflicting_name, primary)) {
        list->conflicting_name[0] = '\0';
    }
    if (!is_first && !is_auxiliary_file(other, primary)) {
        snprintf(list->conflicting_name, sizeof list->conflicting_name, "%s", other);
    }
    if (is_shorter) {
        snprintf(list->shortest, sizeof list->shortest, "%s", name);
        list->shortest_index = index;
    }
}

static const char *identify_member(const char *name) {
    if (strcmp(name, "workbook.xml") == 0) {
        return identify_unsupported_format(".xlsx", NULL);
    }
    return has_extension(name, "gz bz2 xz zip npz tar") ? "a compressed file (extract it)"
                                                        : identify_unsupported_format(name, NULL);
}

bool scan_add_member(member_scan *scan, const char *path, int64_t index) {
    const char *name = get_file_name(path);
    const int32_t priority = get_priority(name);
    if (priority < PRIORITY_COUNT) {
        add_candidate(&scan->candidates[priority], name, index);
    } else if (!scan->unsupported_format) {
        scan->unsupported_format = identify_member(name);
    }
    return priority == 0 && is_named_after_directory(path);
}

/* Beside a matrix in an unsupported format, a text file holds its labels or notes. */
assay_status scan_select_member(const member_scan *scan, int64_t *index, assay_reason *reason) {
    for (int32_t i = 0; i < PRIORITY_COUNT - (scan->unsupported_format != NULL); i++) {
        const member_candidates *list = &scan->candidates[i];
        if (list->conflicting_name[0]) {
            return assay_fail(
                reason, "the archive holds both %s and %s: extract it and specify one",
                format_name(list->shortest).text, format_name(list->conflicting_name).text);
        }
        if (list->count > 0) {
            *index = list->shortest_index;
            return ASSAY_OK;
        }
    }
    if (scan->unsupported_format) {
        return report_unsupported_format(reason, "the archive holds", scan->unsupported_format);
    }
    return assay_fail(reason, "the archive holds no .mtx file, .smtx file or edge list");
}
