# shellcheck shell=bash
# Runs the variants of faults.h on one device: host, simulated or cuda.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
PLUGINS=$BUILD/tests/plugins

# use_device DEVICE: sets PLUGIN, and FAMILY, the prefix of its variants' names.
use_device() {
    PLUGIN=$PLUGINS/faults_$1.so
    FAMILY=$1
    if [ "$1" = cuda ]; then
        need_gpu
        FAMILY=cuda_faults
    fi
}

# qualify NAME: the implementation's full name.
qualify() { if [[ $1 == *.* ]]; then echo "$1"; else echo "$FAMILY.$1"; fi; }

# run_faults EXIT "NAME..." LINE...: runs those variants into out.csv. The lines complete the section.
run_faults() {
    local name list=
    for name in $2; do list+="${list:+, }$(qualify "$name")"; done
    printf '%s\n' '[global]' 'op = spmv' 'max_time = 10ms' "plugins = $PLUGIN" '[case]' "impl = $list" \
        "${@:3}" >case.ini
    expect_exit "$1" assay run case.ini -o out.csv --force
}

# expect_verdict NAME REASON [DETAIL_PATTERN]: for every row of that variant. REASON may be `ok`.
expect_verdict() {
    local name outcome=reason
    name=$(qualify "$1")
    [ "$2" != ok ] || outcome=status
    expect_equal "$name $2" "$name $(cells out.csv $outcome "impl=$name" | sort -u)"
    expect_match "${3:-}" "$(cells out.csv detail "impl=$name")"
    if [ "$2" != ok ]; then
        expect_equal "" "$(cells out.csv median_us "impl=$name")$(cells out.csv speedup "impl=$name")"
    fi
}

# expect_min_time NAME MICROSECONDS: for every row of that variant.
expect_min_time() {
    local median
    expect_verdict "$1" ok
    while read -r median; do
        expect_true "$median >= $2"
    done < <(cells out.csv median_us "impl=$(qualify "$1")")
}
