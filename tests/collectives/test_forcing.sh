#!/usr/bin/env bash
# An ompi.* row runs the algorithm in its name or is skipped, whatever the MCA parameters are.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# run_traced EXIT_CODE LAUNCHER_OPTIONS LINE...: the routines that ran are left in trace.log.
run_traced() {
    need_mpi
    need_plain_build
    : >trace.log
    run_case "$1" oversubscribe=true \
        "launcher = mpirun -x LD_PRELOAD=$BUILD/tests/plugins/trace_algorithms.so $2" "${@:3}"
}

expect_routines() { expect_equal "$*" "$(sort -u trace.log | xargs)"; }

# A rules file that selects Bruck's algorithm for every allgather.
write_rules() { printf '%s\n' 1 0 1 1 1 '0 2 0 0' >rules.txt; }

# expect_forcing_refused LAUNCHER_OPTIONS PARAMETER
expect_forcing_refused() {
    run_traced 1 "$1" op=allgather bytes=1234 impl=ompi.ring
    expect_equal unsupported_case "$(get_column reason)"
    expect_match "$2" "$(get_column detail)"
    expect_routines ""
}

test_forcing_holds_against_other_components_and_choices() {
    export OMPI_MCA_coll_basic_priority=100 OMPI_MCA_coll_tuned_allgather_algorithm=bruck
    run_traced 0 '--mca coll_sm_priority 90' op=allgather bytes=1234 impl=ompi.ring \
        '[allreduce]' op=allreduce bytes=4936 impl=ompi.ring max_time=1ms oversubscribe=true \
        "launcher = mpirun -x LD_PRELOAD=$BUILD/tests/plugins/trace_algorithms.so --mca coll_sm_priority 90"
    expect_routines allgather_intra_ring allreduce_intra_ring
}

test_allgatherv_algorithms_share_a_launch() {
    run_traced 0 '' op=allgatherv bytes=1234 'impl=ompi.ring, ompi.bruck, ompi.two_proc'
    expect_routines allgatherv_intra_bruck allgatherv_intra_ring allgatherv_intra_two_procs
}

test_rules_file_in_the_environment_applies_only_to_the_default() {
    write_rules
    export OMPI_MCA_coll_tuned_dynamic_rules_filename=$PWD/rules.txt
    run_traced 0 '' op=allgather bytes=1234 'impl=ompi.default, ompi.ring'
    expect_equal "ok skipped" "$(get_column status)"
    expect_routines allgather_intra_bruck
    expect_in out.meta.ini 'mpi.coll_tuned_dynamic_rules_filename = rules.txt'
}

test_rules_file_in_a_parameter_file_can_be_disabled() {
    write_rules
    mkdir .openmpi
    echo "coll_tuned_dynamic_rules_filename = $PWD/rules.txt" >.openmpi/mca-params.conf
    export HOME=$PWD
    expect_forcing_refused '' coll_tuned_dynamic_rules_filename
    OMPI_MCA_coll_tuned_dynamic_rules_filename='' run_traced 0 '' op=allgather bytes=1234 impl=ompi.ring
    expect_routines allgather_intra_ring
}

test_rules_file_in_the_launcher() {
    write_rules
    expect_forcing_refused '--mca coll_tuned_dynamic_rules_filename rules.txt' coll_tuned_dynamic_rules_filename
}

test_tuned_component_is_disabled() {
    expect_forcing_refused '--mca coll ^tuned' coll/tuned
    expect_forcing_refused '--mca coll_tuned_priority -1' coll_tuned_priority
}

test_dynamic_rules_are_disabled() {
    export OMPI_MCA_coll_tuned_use_dynamic_rules=0
    expect_forcing_refused '' use_dynamic_rules
    expect_not_in out.meta.ini imposed.OMPI_MCA_coll_tuned_use_dynamic_rules
}

test_settings_in_effect_are_recorded() {
    need_mpi
    export OMPI_MCA_coll_sm_priority=7 OMPI_MCA_mca_base_env_list=KEY=hunter2
    run_case 0 op=allgatherv bytes=8 impl=ompi.ring oversubscribe=true
    expect_not_in out.meta.ini allgatherv_algorithm
    expect_in out.meta.ini 'mpi.coll_sm_priority = 7'
    expect_in out.meta.ini 'mpi.btl = self,vader'
    expect_in out.meta.ini 'imposed.OMPI_MCA_pml = ob1'
    expect_not_in out.meta.ini hunter2
    expect_not_in out.meta.ini TOKEN
}

run_tests "$@"
