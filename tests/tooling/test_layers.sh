#!/usr/bin/env bash
# scripts/check-layers, on a small source tree with the project's own list of layers.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

create_tree() {
    mkdir -p harness/{include/assay,base,model,store,render/plot,cli} plugins/family
    cp "$ROOT/harness/layers.txt" harness
    touch harness/{include/assay/plugin,base/arena,model/row,store/csv,render/plot/axis,cli/options}.h
}

# expect_violation RULE FILE LINE
expect_violation() {
    printf '%s\n' '/* A comment' '   of two lines. */' "$3" >"$2"
    expect_exit 1 "$ROOT/scripts/check-layers" .
    expect_equal "$2:3: [$1]" "$(cut -d' ' -f1,2 out)"
    rm "$2"
}

test_a_layered_tree_passes() {
    create_tree
    printf '%s\n' '#include "base/arena.h"' '#include "row.h"' '#include <assay/plugin.h>' '#include <stdio.h>' \
        '/* printf(' 'stdout */ snprintf(text, size, "stderr \" argc"); // puts' 'fflush(stdout);' \
        'argv[1] = path; execv(argv[0], argv); dup2(pipe, STDOUT_FILENO);' >harness/model/row.c
    echo 'fputs(text, stderr);' >harness/base/log.c
    printf '%s\n' '#include "store/csv.h"' 'puts(text);' >harness/render/plot/axis.c
    echo 'int main(int argc, char **argv);' >harness/cli/main.c
    printf '%s\n' '#include <assay/plugin.h>' 'puts(text);' >plugins/family/a.c
    expect_exit 0 "$ROOT/scripts/check-layers" .
}

test_including_a_higher_layer_fails() {
    create_tree
    expect_violation layer-order harness/model/row.c '#include "store/csv.h"'
    expect_violation layer-order harness/model/row.c '#  include <render/plot/axis.h>'
    expect_violation layer-order harness/render/plot/axis.c '#include "../../cli/options.h"'
    expect_violation layer-order harness/include/assay/other.h '#include "base/arena.h"'
}

test_console_use_in_a_lower_layer_fails() {
    create_tree
    expect_violation console-output harness/store/csv.c 'printf("%d", 1);'
    expect_violation console-output harness/base/arena.c 'fputs("/*", stderr);'
    expect_violation console-output harness/store/csv.c 'write(STDOUT_FILENO, text, size);'
    expect_violation command-line harness/model/row.c 'void parse(int argc, char **argv);'
    expect_violation command-line harness/model/row.c 'path = argv[1];'
}

test_a_private_header_in_a_plugin_fails() {
    create_tree
    expect_violation private-header plugins/family/a.c '#include "base/arena.h"'
    expect_violation private-header plugins/family/a.cu '#include "../../harness/base/arena.h"'
}

test_an_unlisted_directory_fails() {
    create_tree
    mkdir harness/extra
    echo 'int value;' >harness/extra/a.c
    expect_exit 1 "$ROOT/scripts/check-layers" .
    expect_in out 'harness/extra/a.c:1: [unknown-layer]'
}

run_tests "$@"
