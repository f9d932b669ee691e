#!/usr/bin/env bash
# Installed copies, without the source tree.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
unset MAKEFLAGS

# install_from DIRECTORY [VARIABLE=VALUE]...: builds quickly, installs, and deletes the directory.
install_from() {
    expect_exit 0 env -u BUILD make -C "$1" "-j$(nproc)" install CUDA=no CFLAGS=-O0 "${@:2}"
    expect_in out "left out cuda "
    rm -rf "$1"
}

expect_demo() {
    expect_exit 0 "$1/bin/assay" run "$1/share/assay/configs/demo.ini" -o demo.csv
    expect_match 'spmv.*segmented_reduce' "$(cells demo.csv op status=ok | xargs)"
    expect_exit 0 "$1/bin/assay" plot demo.csv -o figures
    expect_in figures/spmv-time.svg cpu.openmp
}

test_from_the_tarball_into_a_prefix_that_moves() {
    need_plain_build
    need_mpi
    make -C "$ROOT" dist "DIST=$PWD/assay.tar.gz"
    mkdir source
    tar -xzf assay.tar.gz -C source --strip-components=1
    install_from source "PREFIX=$PWD/old_prefix"
    old_prefix/bin/assay new early --op sum
    mv old_prefix "new prefix"
    expect_demo "new prefix"
    expect_in demo.csv allreduce
    export PATH="$PWD/new prefix/bin:$PATH"
    expect_exit 0 make -C early check
    "new prefix/bin/assay" new late --op spmv
    expect_exit 0 make -C late run
    expect_equal "ok ok" "$(cells late/results/*.csv status impl=late.basic | xargs)"
    gcc -shared -fPIC "-Inew prefix/include" -o inputs.so "$ROOT/tests/authors/provided_inputs.c"
    ASSAY="new prefix/bin/assay" run_case 0 'plugins = inputs.so' 'op = row_sums' 'matrix = stencil2d(n=3)'
    expect_equal 33 "$(get_column nnz status=ok)"
    expect_in "new prefix/share/man/man1/assay.1" SYNOPSIS
}

test_from_a_clone_without_mpi_under_destdir() {
    need_plain_build
    [ -e "$ROOT/.git" ] || skip "not a git checkout"
    git clone -q "file://$ROOT" source
    install_from source MPI=no "DESTDIR=$PWD/stage" PREFIX=/opt/assay
    mv stage/opt/assay moved
    expect_demo moved
    expect_in <(moved/bin/assay list) "MPI=no was given"
    expect_equal "assay $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --modversion assay)" \
        "$(moved/bin/assay --version)"
}

# get_completions WORD...: prints the completions of the last word.
get_completions() {
    # shellcheck source=scripts/completion/assay
    . "$ROOT/scripts/completion/assay"
    COMP_WORDS=("$ASSAY" "$@")
    COMP_CWORD=$#
    _assay "$ASSAY" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_completion() {
    printf '[global]\n[large]\n[small]\n' >a.ini
    expect_equal "run report" "$(get_completions r)"
    expect_equal --resume "$(get_completions run a.ini --r)"
    expect_equal "large small" "$(get_completions run a.ini --only '')"
    expect_equal "spmv spmm" "$(get_completions check spm)"
    expect_equal "host cuda mpi" "$(get_completions new mine --backend '')"
    expect_equal "png pdf" "$(get_completions plot a.csv --format p)"
    expect_equal "speedup setup" "$(get_completions plot a.csv -m s)"
    expect_equal "lines bars profile winners scatter roofline scaling distribution heatmap history" \
        "$(get_completions plot a.csv --kind '')"
    expect_equal "" "$(get_completions plot a.csv --title '')"
}

test_the_man_page_has_every_command_and_option() {
    need_command groff
    groff -ww -man -Tascii -P-cbou -rHY=0 "$ROOT/docs/assay.1" >page 2>warnings
    expect_equal "" "$(cat warnings)"
    local command option
    for command in $(get_completions '' | sed 's/ --.*//'); do
        expect_in page "assay $command"
        expect_exit 0 assay "$command" --help
        expect_in out Examples:
        for option in $(get_completions "$command" --); do expect_in page "$option"; done
    done
}

run_tests "$@"
