#include "sparse/formats/source.h"

#include "sparse/formats/members.h"
#include "sparse/formats/npz.h"
#include "sparse/formats/token.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

enum { READ_BYTES = 256 << 10 };

static assay_status report_corruption(const matrix_source *file, assay_reason *reason) {
    const char *cause = archive_error_string(file->archive);
    if (archive_read_has_encrypted_entries(file->archive) > 0) {
        return assay_fail(reason, "the archive is encrypted: extract it first");
    }
    return assay_fail(reason, "the file is truncated or corrupt (%s)",
                      cause ? format_name(cause).text : "unexpected end of file");
}

/* libarchive's read callback. Its own gzip filter does not verify the checksum. */
static la_ssize_t read_chunk(struct archive *archive, void *context, const void **bytes) {
    const matrix_source *file = context;
    *bytes = file->chunk;
    const int count = gzread(file->stream, file->chunk, READ_BYTES);
    const int cause = errno;
    int code = Z_OK;
    const char *message = gzerror(file->stream, &code);
    if (count > 0 || code == Z_OK) {
        return count;
    }
    const char *after_path = strrchr(message, ':');
    archive_set_error(archive, code == Z_ERRNO ? cause : EILSEQ, "%s",
                      after_path ? after_path + strlen(": ") : message);
    return ARCHIVE_FATAL;
}

static assay_status open_archive(matrix_source *file, const char *path, assay_reason *reason) {
    struct stat file_status;
    if (stat(path, &file_status) == 0 && S_ISDIR(file_status.st_mode)) {
        return assay_fail(reason, "this is a directory, not a matrix file");
    }
    file->stream = gzopen(path, "rbe");
    if (!file->stream) {
        return assay_fail(reason, "cannot read it: %s", strerror(errno));
    }
    file->name_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    file->archive = archive_read_new();
    file->chunk = malloc(READ_BYTES);
    if (!file->archive || !file->chunk || gzbuffer(file->stream, READ_BYTES / 4) != 0) {
        return assay_fail(reason, "%s", strerror(ENOMEM));
    }
    archive_read_support_filter_gzip(file->archive);
    archive_read_support_filter_bzip2(file->archive);
    archive_read_support_filter_xz(file->archive);
    archive_read_support_format_tar(file->archive);
    archive_read_support_format_zip_streamable(file->archive);
    archive_read_support_format_empty(file->archive);
    archive_read_support_format_raw(file->archive);
    if (archive_read_open(file->archive, file, NULL, read_chunk, NULL) == ARCHIVE_OK) {
        return ASSAY_OK;
    }
    const int cause = archive_errno(file->archive);
    return cause > 0 && cause != EILSEQ ? assay_fail(reason, "cannot read it: %s", strerror(cause))
                                        : report_corruption(file, reason);
}

/* Moves to the next member; *member is NULL after the last. */
static assay_status read_next_member(matrix_source *file, struct archive_entry **member,
                                     assay_reason *reason) {
    const locale_t previous_locale = uselocale(file->name_locale);
    const int result = archive_read_next_header(file->archive, member);
    uselocale(previous_locale);
    if (result == ARCHIVE_EOF) {
        *member = NULL;
    }
    return result == ARCHIVE_RETRY || result < ARCHIVE_WARN ? report_corruption(file, reason)
                                                            : ASSAY_OK;
}

static const char *get_member_path(struct archive_entry *member) {
    const char *path = archive_entry_pathname(member);
    return path && *get_file_name(path) ? path : "?";
}

static void set_name(matrix_source *file, const char *path) {
    snprintf(file->name, sizeof file->name, "%s", get_file_name(path));
    if (has_extension(file->name, "gz bz2 xz")) {
        *strrchr(file->name, '.') = '\0';
    }
}

/* Stops at the file itself if it is not an archive, at the first array of a SciPy archive, at a
 * matrix named after its directory, or at the member with index `target_index`. Otherwise reaches
 * the end and leaves *found false. */
static assay_status seek_matrix(matrix_source *file, int64_t target_index, member_scan *scan,
                                bool *found, assay_reason *reason) {
    for (int64_t index = 0; !*found; index++) {
        struct archive_entry *member = NULL;
        ASSAY_TRY(read_next_member(file, &member, reason));
        const int format = archive_format(file->archive);
        if (format == ARCHIVE_FORMAT_EMPTY) {
            return assay_fail(reason, "the file is empty");
        }
        if (!member || format == ARCHIVE_FORMAT_RAW) {
            *found = member != NULL;
            break;
        }
        if (archive_entry_filetype(member) == AE_IFREG) {
            const char *path = get_member_path(member);
            set_name(file, path);
            file->is_npz = format == ARCHIVE_FORMAT_ZIP && is_npz_member(path);
            *found = file->is_npz || index == target_index || scan_add_member(scan, path, index);
        }
    }
    return ASSAY_OK;
}

assay_status source_open(matrix_source *file, const char *path, assay_reason *reason) {
    member_scan scan = {0};
    bool found = false;
    set_name(file, path);
    ASSAY_TRY(open_archive(file, path, reason));
    ASSAY_TRY(seek_matrix(file, -1, &scan, &found, reason));
    if (!found) {
        int64_t index = 0;
        ASSAY_TRY(scan_select_member(&scan, &index, reason));
        source_close(file);
        ASSAY_TRY(open_archive(file, path, reason));
        ASSAY_TRY(seek_matrix(file, index, &scan, &found, reason));
    }
    size_t count = 0;
    if (!file->is_npz) {
        ASSAY_TRY(source_read_member(file, file->prefix.bytes, PREFIX_BYTES, &count, reason));
    }
    file->prefix.count = count;
    return ASSAY_OK;
}

assay_status source_next_member(matrix_source *file, assay_reason *reason) {
    struct archive_entry *member = NULL;
    ASSAY_TRY(read_next_member(file, &member, reason));
    snprintf(file->name, sizeof file->name, "%s", member ? get_member_path(member) : "");
    return ASSAY_OK;
}

/* The checksum follows the last member, so the whole stream must be read. */
static assay_status validate_remainder(matrix_source *file, assay_reason *reason) {
    struct archive_entry *member = NULL;
    do {
        ASSAY_TRY(read_next_member(file, &member, reason));
    } while (member);
    const void *unused = NULL;
    la_ssize_t count = 0;
    do {
        count = read_chunk(file->archive, file, &unused);
    } while (count > 0);
    return count < 0 ? report_corruption(file, reason) : ASSAY_OK;
}

assay_status source_read_member(matrix_source *file, char *bytes, size_t capacity, size_t *count,
                                assay_reason *reason) {
    const size_t unread_count = file->prefix.count - file->prefix_position;
    *count = unread_count < capacity ? unread_count : capacity;
    memcpy(bytes, file->prefix.bytes + file->prefix_position, *count);
    file->prefix_position += *count;
    while (*count < capacity) {
        const size_t requested = capacity - *count < READ_BYTES ? capacity - *count : READ_BYTES;
        const la_ssize_t byte_count = archive_read_data(file->archive, bytes + *count, requested);
        if (byte_count < 0) {
            return report_corruption(file, reason);
        }
        if (byte_count == 0) {
            break;
        }
        *count += (size_t)byte_count;
    }
    return ASSAY_OK;
}

assay_status source_read(matrix_source *file, char *bytes, size_t capacity, size_t *count,
                         assay_reason *reason) {
    ASSAY_TRY(source_read_member(file, bytes, capacity, count, reason));
    return *count < capacity ? validate_remainder(file, reason) : ASSAY_OK;
}

void source_close(matrix_source *file) {
    archive_read_free(file->archive);
    if (file->stream) {
        gzclose_r(file->stream);
    }
    if (file->name_locale) {
        freelocale(file->name_locale);
    }
    free(file->chunk);
    *file = (matrix_source){0};
}
