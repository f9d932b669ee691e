/* Chooses the matrix among the members of an archive, from their paths. */
#ifndef SPARSE_FORMATS_MEMBERS_H
#define SPARSE_FORMATS_MEMBERS_H

#include <assay/base.h>

#include <limits.h>

/* Matrix Market files; other matrix formats; any table or text. The first that occurs is used. */
enum { PRIORITY_COUNT = 3 };

/* The members of one priority. */
typedef struct member_candidates {
    int64_t count;
    int64_t shortest_index;              /* Among all members: that with the shortest name. */
    char shortest[NAME_MAX + 1];         /* That name, without its directory. */
    char conflicting_name[NAME_MAX + 1]; /* Another that is not one of its auxiliary files. */
} member_candidates;

typedef struct member_scan {
    member_candidates candidates[PRIORITY_COUNT];
    const char *unsupported_format; /* Of the first member that has one. */
} member_scan;

/* The last component of `path`. */
const char *get_file_name(const char *path);

/* Records the member with that `index`. Returns true for NAME/NAME.mtx, which ends the search. */
bool scan_add_member(member_scan *scan, const char *path, int64_t index);

/* Sets *index to the matrix of which all others are auxiliary files, such as NAME_b.mtx. */
assay_status scan_select_member(const member_scan *scan, int64_t *index, assay_reason *reason);

#endif
