#!/usr/bin/env bash
# Tolerances, custom comparisons, dynamic outputs and buffer flags.
# shellcheck source=tests/fault_injection/lib.sh
. "$(dirname "$0")/lib.sh"

# run_variants DEVICE OPERATION "NAME..."
run_variants() {
    use_device "$1"
    PLUGIN=$PLUGINS/output_kinds.so
    run_faults 1 "$3" "op = $2" 'max_time = 1us'
}

check_tolerance() {
    run_variants "$1" copy "within_tolerance beyond_relative beyond_absolute"
    expect_verdict within_tolerance ok
    expect_verdict beyond_relative output_mismatch
    expect_verdict beyond_absolute output_mismatch
}
test_tolerance_on_host() { check_tolerance host; }
test_tolerance_on_simulated_device() { check_tolerance simulated; }

check_custom_comparison() {
    run_variants "$1" find_positive "first_index last_index cached_index writes_nothing"
    expect_verdict first_index ok
    expect_verdict last_index ok
    expect_verdict cached_index output_mismatch '^x\[[0-9]+\] is not positive'
    expect_verdict writes_nothing output_mismatch
}
test_custom_comparison_on_host() { check_custom_comparison host; }
test_custom_comparison_on_simulated_device() { check_custom_comparison simulated; }

check_dynamic_output() {
    run_variants "$1" filter "correct cached_count cached_pointer allocates_capacity allocates_in_setup
        writes_beyond_count overruns_temporary"
    expect_verdict correct ok
    expect_verdict cached_count output_size_mismatch
    expect_verdict cached_pointer output_size_mismatch
    expect_verdict allocates_in_setup implementation_error
    expect_verdict overruns_temporary out_of_bounds_write 'byte 4000 of 4000'
    local kept
    kept=$(get_column kept "impl=$1.correct")
    expect_verdict allocates_capacity output_size_mismatch "^y: expected $kept elements, got 1000"
    expect_verdict writes_beyond_count output_mismatch "^y\[$kept\]"
}
test_dynamic_output_on_host() { check_dynamic_output host; }
test_dynamic_output_on_simulated_device() { check_dynamic_output simulated; }

test_a_warming_call_has_the_output_size_of_its_own_inputs() {
    use_device host
    PLUGIN=$PLUGINS/output_kinds.so
    run_faults 0 correct 'op = filter' 'cache = warm'
    expect_verdict correct ok
}

IN=1 OUT=2 FIXED=4 CONSTANT=8 CUSTOM=16 WIDE=32 ROUNDED=64 DYNAMIC=128 CUSTOM_COMPARISON=256

# get_flag_statuses PLUGIN TYPE USAGE...: prints the distinct statuses.
get_flag_statuses() {
    printf '%s\n' '[case]' 'op = flags' "plugins = $1" "type = $2" "usage = $(IFS=, && echo "${*:3}")" >case.ini
    assay check case.ini -o out.csv --force >out 2>err || true
    cells out.csv status | sort -u | xargs
}

test_flags_that_do_not_apply_are_errors_except_in_old_plugins() {
    local plugin=$PLUGINS/buffer_flags.so
    local invalid=($((OUT | FIXED)) $((OUT | CONSTANT)) $((OUT | CUSTOM)) $((OUT | WIDE)) $((IN | WIDE))
        $((IN | ROUNDED)) $((IN | CUSTOM)) $((IN | DYNAMIC)) $((OUT | CUSTOM_COMPARISON)) $((IN | 512)))
    expect_equal ok "$(get_flag_statuses "$plugin" f32 $((IN | FIXED)) $((IN | CONSTANT)) $((OUT | ROUNDED)))"
    expect_equal error "$(get_flag_statuses "$plugin" f32 "${invalid[@]}")"
    expect_equal error "$(get_flag_statuses "$plugin" i32 $((OUT | ROUNDED)))"
    expect_equal operation_error "$(get_column reason)"
    expect_equal error "$(get_flag_statuses "$plugin" f32 $((OUT | DYNAMIC)))" # Its size is never set.
    expect_equal skipped "$(get_flag_statuses "$plugin" f16 "$IN")"
    gcc -shared -fPIC "-I$ROOT/tests/authors/abi-1" -o old.so "$ROOT/tests/fault_injection/buffer_flags.c"
    expect_equal ok "$(get_flag_statuses old.so 'i32, f32' "${invalid[@]}" $((OUT | ROUNDED)))"
}

run_tests "$@"
