/* Fuzzes the .npz reader and the choice of an archive's member. Checksums would reject nearly every
 * mutated zip file, so the input lists the members as "NAME\nCONTENT\n--\n", and is zipped here. */
#include "matrix_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char separator[] = "\n--\n";
    memory_file file = {0};
    struct archive *zip = open_zip(&file, false);
    const char *end = (const char *)data + size;
    for (const char *member = (const char *)data; member < end;) {
        const char *name_end = memchr(member, '\n', (size_t)(end - member));
        const char *content_end = name_end ? memmem(name_end + 1, (size_t)(end - name_end - 1),
                                                    separator, strlen(separator))
                                           : NULL;
        if (!content_end) {
            break;
        }
        char *name = strndup(member, (size_t)(name_end - member));
        add_zip_member(zip, name, name_end + 1, (size_t)(content_end - name_end - 1));
        free(name);
        member = content_end + strlen(separator);
    }
    archive_write_free(zip);
    check_matrix_file(".zip", file.bytes, file.count);
    free(file.bytes);
    return 0;
}
