#include "host.h"

#include <stdlib.h>

/* On aarch64, /proc/cpuinfo has only these two numbers. */
static const struct {
    long implementer;
    long part;
    const char *name;
} arm_cores[] = {{0x41, 0xd0c, "Arm Neoverse N1"}, {0x41, 0xd40, "Arm Neoverse V1"},
                 {0x41, 0xd49, "Arm Neoverse N2"}, {0x41, 0xd4f, "Arm Neoverse V2"},
                 {0x41, 0xd84, "Arm Neoverse V3"}, {0x46, 0x001, "Fujitsu A64FX"}};

/* The value in a line "LABEL : VALUE", or NULL if it has another label. */
static const char *get_value(const char *line, const char *label) {
    const char *separator = strstr(line, ": ");
    return separator && strncmp(line, label, strlen(label)) == 0 ? separator + 2 : NULL;
}

static void name_arm_core(long implementer, long part, char *model, size_t size) {
    snprintf(model, size, "Arm CPU (implementer 0x%02lx, part 0x%03lx)", implementer, part);
    for (size_t i = 0; i < sizeof arm_cores / sizeof *arm_cores; i++) {
        if (arm_cores[i].implementer == implementer && arm_cores[i].part == part) {
            snprintf(model, size, "%s", arm_cores[i].name);
        }
    }
}

void host_read_cpu_model(const char *path, char *model, size_t size) {
    snprintf(model, size, "CPU");
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    long implementer = 0;
    for (char line[512]; fgets(line, sizeof line, file);) {
        const char *name = get_value(line, "model name");
        const char *implementer_text = get_value(line, "CPU implementer");
        const char *part_text = get_value(line, "CPU part");
        if (name) {
            snprintf(model, size, "%.*s", (int)strcspn(name, "\n"), name);
            break;
        }
        if (part_text) {
            name_arm_core(implementer, strtol(part_text, NULL, 0), model, size);
            break;
        }
        implementer = implementer_text ? strtol(implementer_text, NULL, 0) : implementer;
    }
    fclose(file);
}
