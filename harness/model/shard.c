#include "model/shard.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SHARD_COUNT = 1000000 };

bool parse_shard(const char *text, run_shard *shard, error_info *error) {
    char *end = NULL;
    const unsigned long number = strtoul(text, &end, 10);
    const unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || strchr(text, '-') || number < 1 || number > count || count > MAX_SHARD_COUNT) {
        return FAIL(error, "expected I/N with 1 <= I <= N <= %d, got '%s'", MAX_SHARD_COUNT, text);
    }
    *shard = (run_shard){number - 1, count};
    return true;
}
