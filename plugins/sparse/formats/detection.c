#include "sparse/formats/detection.h"

#include "sparse/formats/token.h"

#include <strings.h>

typedef struct file_format {
    const char *description;
    const char *extensions;
    const char *signature; /* The first bytes, compared in any case. */
    size_t signature_bytes;
} file_format;

#define SIGNATURE(text) text, sizeof(text) - 1

static const file_format unsupported_formats[] = {
    {"a MATLAB file", "mat", SIGNATURE("MATLAB ")},
    {"an HDF5 file", "h5 hdf5 h5ad", SIGNATURE("\x89HDF")},
    {"a dense NumPy array", "npy", SIGNATURE("\x93NUMPY")},
    {"a Python pickle or PyTorch file", "pkl pickle pt pth"},
    {"a safetensors file", "safetensors"},
    {"a PETSc binary matrix", "", SIGNATURE("\0\x12\x7b\x50")},
    {"a Parquet file", "parquet", SIGNATURE("PAR1\x15")},
    {"an Arrow file", "arrow feather", SIGNATURE("ARROW1")},
    {"a Rutherford-Boeing or Harwell-Boeing file",
     "rb hb rua rsa rra rza pua psa pra iua isa cua csa"},
    {"a METIS graph", "graph metis"},
    {"a DIMACS graph", "gr clq dimacs"},
    {"a GML graph", "gml"},
    {"a Pajek network", "", SIGNATURE("*Vertices")},
    {"a spreadsheet", "xls xlsx ods", SIGNATURE("\xd0\xcf\x11\xe0")},
    {"a 7z archive", "7z", SIGNATURE("7z\xbc\xaf")},
    {"a RAR archive", "rar", SIGNATURE("Rar!")},
    {"Zstandard-compressed data", "zst", SIGNATURE("\x28\xb5\x2f\xfd")},
    {"LZ4-compressed data", "lz4", SIGNATURE("\x04\x22\x4d\x18")},
    {"a nested archive", "", SIGNATURE("PK\x03\x04")},
    {"a PDF document", "", SIGNATURE("%PDF-")},
    {"an HTML page, perhaps from a failed download", "", SIGNATURE("<!DOCTYPE html")},
    {"an HTML page, perhaps from a failed download", "", SIGNATURE("<html")},
    {"an XML or GraphML file", "graphml gexf", SIGNATURE("<?xml")},
    {"a JSON file", "", SIGNATURE("{")},
    {"a Git LFS pointer", "", SIGNATURE("version https://git-lfs")},
    {"UTF-16 text (save it as ASCII or UTF-8)", "", SIGNATURE("\xff\xfe")},
    {"UTF-16 text (save it as ASCII or UTF-8)", "", SIGNATURE("\xfe\xff")}};

enum { FORMAT_COUNT = sizeof unsupported_formats / sizeof *unsupported_formats };

bool is_listed_word(const char *word, size_t length, const char *words) {
    while (*words) {
        const size_t listed_length = strcspn(words, " ");
        if (listed_length == length && strncasecmp(word, words, length) == 0) {
            return true;
        }
        words += listed_length + (words[listed_length] == ' ');
    }
    return false;
}

bool has_extension(const char *name, const char *extensions) {
    const char *dot = strrchr(name, '.');
    return dot && is_listed_word(dot + 1, strlen(dot + 1), extensions);
}

/* Three integers with commas, above integers without: no edge list starts that way. */
bool is_smtx(const char *name, const file_prefix *prefix) {
    int end = 0;
    (void)sscanf(skip_byte_order_mark(prefix->bytes),
                 "%*[0-9] , %*[0-9] , %*[0-9]%*[ \r\n]0%*[ ]%*[0-9]%n", &end);
    return end > 0 || has_extension(name, "smtx");
}

/* Control characters are valid in comments, so only the other lines count. */
static bool is_binary(const file_prefix *prefix) {
    bool is_comment = false;
    for (size_t i = 0; i < prefix->count; i++) {
        const char c = prefix->bytes[i];
        is_comment = c != '\n' && (is_comment || c == '%' || c == '#');
        if (!is_comment && (unsigned char)c < ' ' && c != '\n' && !is_blank(c)) {
            return true;
        }
    }
    return false;
}

static const char *find_signature(const file_prefix *prefix) {
    const size_t indent = strspn(prefix->bytes, " \t\r\n");
    const char *start = prefix->bytes + indent;
    for (int32_t i = 0; i < FORMAT_COUNT; i++) {
        const file_format *format = &unsupported_formats[i];
        if (format->signature && indent + format->signature_bytes <= prefix->count &&
            (memcmp(start, format->signature, format->signature_bytes) == 0 ||
             (start[0] && strncasecmp(start, format->signature, format->signature_bytes) == 0))) {
            return format->description;
        }
    }
    return NULL;
}

const char *identify_unsupported_format(const char *name, const file_prefix *prefix) {
    const char *description = prefix ? find_signature(prefix) : NULL;
    if (description || (prefix && strcasestr(prefix->bytes, "MatrixMarket"))) {
        return description;
    }
    for (int32_t i = 0; i < FORMAT_COUNT && !is_konect_name(name); i++) {
        if (has_extension(name, unsupported_formats[i].extensions)) {
            return unsupported_formats[i].description;
        }
    }
    return prefix && is_binary(prefix) ? "binary data in an unknown format" : NULL;
}

assay_status report_unsupported_format(assay_reason *reason, const char *subject,
                                       const char *format) {
    return assay_fail(
        reason,
        "%s %s; the supported formats are Matrix Market, SciPy's .npz, .smtx and edge lists",
        subject, format);
}
