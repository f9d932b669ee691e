/* Reads the file of alltoallv's `traffic`: Matrix Market, or a line of numbers for each rank. */
#include "collective.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define SEPARATORS " \t\r\n,;\""

typedef struct traffic_file {
    assay_problem *problem;
    const char *name;
    FILE *stream;
    char **line; /* The buffer of getline. */
    size_t *capacity;
    long line_number;
    int64_t rank_count;
    int64_t *traffic;
    int64_t *numbers; /* The first rank_count + 3 numbers of the current line. */
    int64_t number_count;
} traffic_file;

static assay_status fail_at_line(const traffic_file *file, const char *message) {
    return assay_fail(file->problem->reason, "%s:%ld: %s", file->name, file->line_number, message);
}

/* Returns the next line without a byte order mark, or NULL at the end of the file. */
static const char *read_line(traffic_file *file) {
    if (getline(file->line, file->capacity, file->stream) < 0) {
        return NULL;
    }
    file->line_number++;
    return *file->line + (strncmp(*file->line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

static assay_status parse_numbers(traffic_file *file, const char *line) {
    file->number_count = 0;
    for (line += strspn(line, SEPARATORS); *line && !strchr("%#", *line);
         line += strspn(line, SEPARATORS)) {
        char *end = NULL;
        const double value = strtod(line, &end);
        if (end != line + strcspn(line, SEPARATORS "%#") || !(value >= 0 && value <= 0x1p40) ||
            value != floor(value)) {
            return fail_at_line(
                file, "expected whole numbers from 0 to 2^40, in a text file without headings");
        }
        if (file->number_count < file->rank_count + 3) {
            file->numbers[file->number_count] = (int64_t)value;
        }
        file->number_count++;
        line = end;
    }
    return ASSAY_OK;
}

/* Parses the next line that has numbers. Their count is 0 at the end of the file. */
static assay_status read_numbers(traffic_file *file) {
    file->number_count = 0;
    for (const char *line = NULL; file->number_count == 0 && (line = read_line(file)) != NULL;) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): read_traffic frees the buffer of getline. */
        ASSAY_TRY(parse_numbers(file, line));
    }
    return ASSAY_OK;
}

static assay_status require_shape(const traffic_file *file, int64_t row_count,
                                  int64_t column_count) {
    if (row_count != column_count || row_count == 0) {
        return assay_fail(file->problem->reason,
                          "%s: traffic must be a square matrix (got %ld x %ld)", file->name,
                          (long)row_count, (long)column_count);
    }
    return row_count == file->rank_count
               ? ASSAY_OK
               : assay_skip(file->problem->reason, "%s is the traffic of %ld ranks (got ranks=%ld)",
                            file->name, (long)row_count, (long)file->rank_count);
}

static assay_status read_table(traffic_file *file, const char *first_line) {
    ASSAY_TRY(parse_numbers(file, first_line));
    if (file->number_count == 0) {
        ASSAY_TRY(read_numbers(file));
    }
    const int64_t column_count = file->number_count;
    int64_t row = 0;
    for (; file->number_count > 0; row++) {
        if (file->number_count != column_count) {
            return fail_at_line(file, "this row and the first have different numbers of columns");
        }
        if (column_count == file->rank_count && row < column_count) {
            memcpy(file->traffic + row * column_count, file->numbers,
                   (size_t)column_count * sizeof(int64_t));
        }
        ASSAY_TRY(read_numbers(file));
    }
    return require_shape(file, row, column_count);
}

static assay_status add_entry(const traffic_file *file, int64_t row, int64_t column, int64_t bytes,
                              bool is_symmetric) {
    const int64_t size = file->rank_count;
    if (row < 0 || row >= size || column < 0 || column >= size) {
        return fail_at_line(file, "an index lies outside the matrix");
    }
    file->traffic[row * size + column] += bytes;
    if (is_symmetric) {
        file->traffic[column * size + row] = file->traffic[row * size + column];
    }
    return file->traffic[row * size + column] <= INT64_C(1) << 40
               ? ASSAY_OK
               : fail_at_line(file, "duplicate entries add up to over 2^40 bytes");
}

static assay_status read_entries(traffic_file *file, bool is_array, bool is_symmetric,
                                 int64_t entry_count) {
    const int64_t *numbers = file->numbers;
    int64_t row = 0;
    int64_t column = 0;
    for (int64_t entry = 0; entry < entry_count; entry++) {
        ASSAY_TRY(read_numbers(file));
        if (file->number_count != (is_array ? 1 : 3)) {
            return fail_at_line(file, is_array
                                          ? "expected another byte count"
                                          : "expected another entry: row, column and byte count");
        }
        ASSAY_TRY(is_array
                      ? add_entry(file, row, column, numbers[0], is_symmetric)
                      : add_entry(file, numbers[0] - 1, numbers[1] - 1, numbers[2], is_symmetric));
        if (++row == file->rank_count) {
            column++;
            row = is_symmetric ? column : 0;
        }
    }
    ASSAY_TRY(read_numbers(file));
    return file->number_count == 0 ? ASSAY_OK
                                   : fail_at_line(file, "more entries than the size line declares");
}

static assay_status read_matrix_market(traffic_file *file, const char *banner) {
    const bool is_array = strcasestr(banner, "array") != NULL;
    const bool is_symmetric = strcasestr(banner, "symmetric") != NULL;
    if (!(strcasestr(banner, "integer") || strcasestr(banner, "real")) ||
        strcasestr(banner, "skew") || !(is_symmetric || strcasestr(banner, "general"))) {
        return fail_at_line(file, "traffic must be integer or real, and general or symmetric");
    }
    ASSAY_TRY(read_numbers(file));
    if (file->number_count != (is_array ? 2 : 3)) {
        return fail_at_line(file, "expected the size line");
    }
    ASSAY_TRY(require_shape(file, file->numbers[0], file->numbers[1]));
    const int64_t size = file->rank_count;
    const int64_t array_count = is_symmetric ? size * (size + 1) / 2 : size * size;
    return read_entries(file, is_array, is_symmetric, is_array ? array_count : file->numbers[2]);
}

static assay_status read_stream(traffic_file *file) {
    static const char banner[] = "%%MatrixMarket";
    const char *first_line = read_line(file);
    if (first_line == NULL) {
        return fail_at_line(file, "the file is empty or cannot be read");
    }
    return strncasecmp(first_line, banner, sizeof banner - 1) == 0
               ? read_matrix_market(file, first_line)
               : read_table(file, first_line);
}

assay_status read_traffic(assay_problem *problem, int64_t *traffic) {
    const char *path = assay_parameter_value(problem, "traffic")->path;
    FILE *stream = fopen(path, "re");
    if (stream == NULL) {
        return assay_fail(problem->reason, "cannot open %s: %s", basename(path), strerror(errno));
    }
    char *line = NULL;
    size_t capacity = 0;
    int64_t *numbers = calloc((size_t)problem->ranks->count + 3, sizeof *numbers);
    traffic_file file = {problem,
                         basename(path),
                         stream,
                         &line,
                         &capacity,
                         .rank_count = problem->ranks->count,
                         .numbers = numbers};
    file.traffic = traffic;
    const assay_status status =
        numbers != NULL ? read_stream(&file) : assay_fail(problem->reason, "out of memory");
    free(numbers);
    free(line);
    (void)fclose(stream);
    return status;
}
