#include "rules.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct named_algorithm {
    const char *operation;
    const char *name;
    algorithm algorithm;
} named_algorithm;

#define NAMED_ALGORITHM(op, variant, function, ranks, nodes, summary) \
    {op, "p2p." variant, {function, ranks, nodes}},
static const named_algorithm algorithms[] = {FLAT_ALGORITHMS(NAMED_ALGORITHM)
                                                 NODE_ALGORITHMS(NAMED_ALGORITHM)};

enum { MIN_FIELD_COUNT = 4, MAX_FIELD_COUNT = 5 };

/* A non-negative integer, with an optional binary suffix K, M or G. */
static assay_status parse_count(const char *name, const char *text, int64_t *value,
                                assay_reason *reason) {
    static const char suffixes[] = "KMG";
    char *end = NULL;
    const long long number = strtoll(text, &end, 10);
    const char *suffix = *end != '\0' ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    const int shift = suffix != NULL ? 10 * (int)(suffix - suffixes + 1) : 0;
    if (!isdigit((unsigned char)*text) || end[suffix != NULL] != '\0' ||
        number >= INT64_MAX >> shift) {
        return assay_fail(reason, "%s must be a non-negative integer (got '%s')", name, text);
    }
    *value = (int64_t)number << shift;
    return ASSAY_OK;
}

static assay_status parse_implementation(rule *parsed, const char *name, const char *tunable,
                                         assay_reason *reason) {
    const char *operation = get_operation_name(parsed->operation);
    if (strcmp(name, "shm.auto") == 0) {
        parsed->method = METHOD_SHM;
        parsed->allows_cma = tunable == NULL || strcmp(tunable, "kernel_copies=auto") == 0;
        if (parsed->allows_cma || strcmp(tunable, "kernel_copies=never") == 0) {
            return ASSAY_OK;
        }
    }
    if (tunable != NULL) {
        return assay_fail(reason, "%s does not accept '%s'", name, tunable);
    }
    for (size_t i = 0; i < sizeof algorithms / sizeof *algorithms; i++) {
        if (strcmp(algorithms[i].operation, operation) == 0 &&
            strcmp(algorithms[i].name, name) == 0) {
            parsed->method = METHOD_P2P;
            parsed->algorithm = &algorithms[i].algorithm;
            return ASSAY_OK;
        }
    }
    return strcmp(name, "forward") == 0 ? ASSAY_OK
                                        : assay_fail(reason,
                                                     "unknown implementation '%s' for %s; expected "
                                                     "shm.auto, p2p.VARIANT or forward",
                                                     name, operation);
}

static int compare_rules(const void *left, const void *right) {
    const rule *a = left;
    const rule *b = right;
    const int64_t difference = a->operation != b->operation   ? a->operation - b->operation
                               : a->min_ranks != b->min_ranks ? a->min_ranks - b->min_ranks
                                                              : a->min_bytes - b->min_bytes;
    return (difference > 0) - (difference < 0);
}

static assay_status append_rule(rule_set *set, rule parsed, assay_reason *reason) {
    for (size_t i = 0; i < set->count; i++) {
        if (compare_rules(&set->rules[i], &parsed) == 0) {
            return assay_fail(reason,
                              "an earlier rule has the same operation, min_ranks and min_bytes");
        }
    }
    rule *rules = realloc(set->rules, (set->count + 1) * sizeof *rules);
    if (rules == NULL) {
        return assay_fail(reason, "out of memory");
    }
    rules[set->count++] = parsed;
    set->rules = rules;
    return ASSAY_OK;
}

static assay_status parse_line(rule_set *set, char *line, size_t length, assay_reason *reason) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    static const char separators[] = " \t\r\n";
    const char *fields[MAX_FIELD_COUNT + 1] = {0};
    char *position = NULL;
    int field_count = 0;
    if (strlen(line) != length) {
        return assay_fail(reason, "the line has a NUL byte, as in UTF-16; save the file as UTF-8");
    }
    line[strcspn(line, "#")] = '\0';
    line +=
        strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    for (const char *field = strtok_r(line, separators, &position);
         field != NULL && field_count <= MAX_FIELD_COUNT;
         field = strtok_r(NULL, separators, &position)) {
        fields[field_count++] = field;
    }
    if (field_count == 0) {
        return ASSAY_OK;
    }
    if (field_count < MIN_FIELD_COUNT || field_count > MAX_FIELD_COUNT) {
        return assay_fail(reason, "expected OPERATION MIN_RANKS MIN_BYTES IMPLEMENTATION");
    }
    rule parsed = {.operation = find_served_operation(fields[0])};
    if (parsed.operation < 0) {
        return assay_fail(reason, "unknown operation '%s'", fields[0]);
    }
    ASSAY_TRY(parse_count("MIN_RANKS", fields[1], &parsed.min_ranks, reason));
    ASSAY_TRY(parse_count("MIN_BYTES", fields[2], &parsed.min_bytes, reason));
    ASSAY_TRY(parse_implementation(&parsed, fields[3], fields[4], reason));
    return append_rule(set, parsed, reason);
}

/* Lines end with LF, CRLF or CR. */
static assay_status parse_file(rule_set *set, FILE *file, assay_reason *reason) {
    char *text = NULL;
    size_t capacity = 0;
    int64_t line_number = 0;
    assay_reason cause;
    assay_status status = ASSAY_OK;
    for (ssize_t length = 0;
         status == ASSAY_OK && (length = getline(&text, &capacity, file)) > 0;) {
        for (char *line = text; status == ASSAY_OK && line < text + length;) {
            char *end = memchr(line, '\r', (size_t)(text + length - line));
            end = end == NULL || end[1] == '\n' ? text + length : end;
            *end = '\0';
            line_number++;
            status = parse_line(set, line, (size_t)(end - line), &cause);
            line = end + 1;
        }
    }
    if (status != ASSAY_OK) {
        status = assay_fail(reason, "line %" PRId64 ": %s", line_number, cause.text);
    } else if (ferror(file)) {
        status = assay_fail(reason, "%s", strerror(errno));
    }
    free(text);
    return status;
}

/* FNV-1a, with each of the rules' fields as one unit. */
static uint64_t hash_rules(const rule_set *set) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (const rule *next = set->rules; next < set->rules + set->count; next++) {
        const int64_t algorithm_offset =
            next->algorithm != NULL ? (const char *)next->algorithm - (const char *)algorithms : 0;
        const int64_t fields[] = {next->operation, next->min_ranks,  next->min_bytes,
                                  next->method,    next->allows_cma, algorithm_offset};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            hash = (hash ^ (uint64_t)fields[i]) * 0x100000001b3U;
        }
    }
    return hash;
}

assay_status rule_set_load(rule_set *set, const char *path, assay_reason *reason) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return assay_fail(reason, "%s", strerror(errno));
    }
    const assay_status status = parse_file(set, file, reason);
    (void)fclose(file);
    if (status != ASSAY_OK) {
        free(set->rules);
        *set = (rule_set){0};
    } else if (set->count > 0) {
        qsort(set->rules, set->count, sizeof *set->rules, compare_rules);
        set->hash = hash_rules(set);
    }
    return status;
}

rule_set rule_set_select(const rule_set *set, int32_t operation, int32_t rank_count) {
    rule_set selected = {0};
    for (size_t i = 0; i < set->count; i++) {
        rule *next = &set->rules[i];
        if (next->operation != operation || next->min_ranks > rank_count) {
            continue;
        }
        if (selected.count == 0 || next->min_ranks != selected.rules->min_ranks) {
            selected = (rule_set){.rules = next};
        }
        selected.count++;
    }
    return selected;
}
