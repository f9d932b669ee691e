/* Frames and messages survive a socket, in any fragmentation, and truncated bodies are safe. */
#include "../harness/unit.h"
#include "ipc/codec.h"

#include <sys/socket.h>
#include <unistd.h>

typedef struct codec_fixture {
    memory_arena arena;
    frame_reader reader;
    int sockets[2];
} codec_fixture;

static int create_fixture(void **state) {
    static codec_fixture fixture;
    fixture = (codec_fixture){0};
    *state = &fixture;
    return socketpair(AF_UNIX, SOCK_STREAM, 0, fixture.sockets);
}

static int destroy_fixture(void **state) {
    codec_fixture *fixture = *state;
    close(fixture->sockets[0]);
    close(fixture->sockets[1]);
    string_buffer_free(&fixture->reader.bytes);
    arena_free(&fixture->arena);
    return 0;
}

/* Sends and frees `message`, and returns it as received. */
static frame transmit_frame(codec_fixture *fixture, frame *message) {
    frame received;
    assert_true(frame_send(message, fixture->sockets[0]));
    assert_true(frame_reader_fill(&fixture->reader, fixture->sockets[1]));
    assert_true(frame_reader_take(&fixture->reader, &fixture->arena, &received));
    assert_int_equal(received.kind, message->kind);
    frame_free(message);
    return received;
}

static frame transmit_sample_job(codec_fixture *fixture) {
    assay_value parameters[] = {
        {.integer = -7, .text = "-7"},
        {.text = "", .path = "m.mtx", .arguments = (const double[]){1.5, 64}, .argument_count = 2}};
    assay_value tunables[] = {{.real = 0.25, .choice = 3}};
    job_variant rows[] = {{{"a.so", 4}, {"host.so", 0}, {tunables, 1}, {1e9}}, {{"b.so", 5}}};
    job sent = {.operation = {"sparse.so", 2},
                .parameters = {parameters, 2},
                .rows = {rows, 2},
                .settings = {.seed = UINT64_MAX, .rank_count = 13, .max_time = 0.25}};
    frame message = frame_begin(MESSAGE_JOB);
    serialize_job(&message, &sent);
    return transmit_frame(fixture, &message);
}

static void test_job_round_trip(void **state) {
    frame message = transmit_sample_job(*state);
    job decoded = {0};
    serialize_job(&message, &decoded);
    assert_ptr_equal(message.cursor, message.end);
    assert_string_equal(decoded.operation.path, "sparse.so");
    assert_null(decoded.group.path);
    assert_true(decoded.settings.seed == UINT64_MAX && decoded.settings.rank_count == 13);
    assert_int_equal(decoded.parameters.count, 2);
    const assay_value *parameters = decoded.parameters.items;
    assert_true(parameters[0].integer == -7 && !parameters[0].path);
    assert_string_equal(parameters[1].text, "");
    assert_true(parameters[1].argument_count == 2 && parameters[1].arguments[1] == 64);
    assert_int_equal(decoded.rows.count, 2);
    const job_variant *rows = decoded.rows.items;
    assert_true(rows[0].tunables.items[0].real == 0.25 && rows[0].ceilings.bandwidth == 1e9);
    assert_true(rows[1].implementation.index == 5 && rows[1].tunables.count == 0);
}

static void test_manifest_round_trip(void **state) {
    /* Encoding stores each pointer back, so the tables must be writable. */
    assay_parameter arguments[] = {ASSAY_PARAMETER(.name = "n", .minimum = 2), ASSAY_END};
    assay_generator generators[] = {ASSAY_GENERATOR(.name = "grid", .arguments = arguments),
                                    ASSAY_END};
    assay_parameter parameters[] = {
        ASSAY_PARAMETER(.name = "matrix", .kind = ASSAY_INPUT, .generators = generators),
        ASSAY_END};
    assay_operation operation = {.name = "spmv", .parameters = parameters, .collective = true};
    assay_group group = {.name = "mpi", .local_environment = "A=1"};
    plugin_manifest sent = {.path = "p.so", .operations = {&operation, 1}, .groups = {&group, 1}};
    frame message = frame_begin(MESSAGE_PLUGIN);
    serialize_manifest(&message, &sent);
    message = transmit_frame(*state, &message);

    plugin_manifest decoded = {0};
    serialize_manifest(&message, &decoded);
    assert_null(decoded.load_error);
    assert_int_equal(decoded.implementations.count, 0);
    assert_string_equal(decoded.groups.items[0].local_environment, "A=1");
    assert_true(decoded.operations.items[0].collective);
    const assay_parameter *matrix = decoded.operations.items[0].parameters;
    assert_int_equal(count_parameters(matrix), 1);
    assert_int_equal(matrix->kind, ASSAY_INPUT);
    assert_string_equal(matrix->generators[0].name, "grid");
    assert_true(matrix->generators[0].arguments[0].minimum == 2);
    assert_int_equal(matrix->generators[1].size, 0);
}

static void test_truncated_body_is_not_read_past_its_end(void **state) {
    const frame whole = transmit_sample_job(*state);
    for (const char *end = whole.cursor; end < whole.end; end++) {
        frame truncated = whole;
        truncated.end = end;
        job decoded = {0};
        serialize_job(&truncated, &decoded);
        assert_true(truncated.cursor <= end);
        assert_true(decoded.rows.count <= (size_t)(end - whole.cursor));
    }
}

static void test_frames_are_reassembled_from_single_bytes(void **state) {
    codec_fixture *fixture = *state;
    frame message = frame_begin(MESSAGE_NOTE);
    serialize_note(&message, &(metadata_note){"machine", "key", "value"});
    char bytes[256];
    assert_true(frame_send(&message, fixture->sockets[0]));
    assert_true(frame_send(&message, fixture->sockets[0]));
    const size_t frame_bytes = message.encoded.length;
    frame_free(&message);
    assert_int_equal(read(fixture->sockets[1], bytes, sizeof bytes), 2 * frame_bytes);
    for (size_t count = 1; count <= 2 * frame_bytes; count++) {
        assert_int_equal(write(fixture->sockets[0], &bytes[count - 1], 1), 1);
        assert_true(frame_reader_fill(&fixture->reader, fixture->sockets[1]));
        const bool is_complete = frame_reader_take(&fixture->reader, &fixture->arena, &message);
        assert_int_equal(is_complete, count % frame_bytes == 0);
    }
    metadata_note note = {0};
    serialize_note(&message, &note);
    assert_string_equal(note.value, "value");
}

static void test_disconnection_is_reported(void **state) {
    codec_fixture *fixture = *state;
    frame message = frame_begin(MESSAGE_QUIT);
    shutdown(fixture->sockets[0], SHUT_RDWR);
    assert_false(frame_reader_fill(&fixture->reader, fixture->sockets[1]));
    assert_false(frame_send(&message, fixture->sockets[1]));
    frame_free(&message);
}

#define CODEC_TEST(function) \
    cmocka_unit_test_setup_teardown(function, create_fixture, destroy_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        CODEC_TEST(test_job_round_trip),
        CODEC_TEST(test_manifest_round_trip),
        CODEC_TEST(test_truncated_body_is_not_read_past_its_end),
        CODEC_TEST(test_frames_are_reassembled_from_single_bytes),
        CODEC_TEST(test_disconnection_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
