/* Runs a command with process_vm_readv and process_vm_writev forbidden. */
#include "forbid_process_vm.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count > 1 && forbid_process_vm()) {
        execvp(arguments[1], arguments + 1);
    }
    perror("without_process_vm");
    return EXIT_FAILURE;
}
