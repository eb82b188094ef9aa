/* Each group of questions has a process of its own, since a fault ruins the context. */
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>

#define DW_CUDART_MAJOR (CUDART_VERSION / 1000)
#include "probe.h"

#include "abi.cuh"
#include "device.cuh"
#include "driver.cuh"
#include "launches.cuh"
#include "memory.cuh"

static void ask_in_a_process(const char *name, void (*questions)())
{
    printf("[%s]\n", name);
    const pid_t child = fork();
    if (child == 0) {
        questions();
        exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        printf("the process failed\n");
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    ask_in_a_process("device", probe_device);
    ask_in_a_process("errors", probe_errors);
    ask_in_a_process("allocation", probe_allocation);
    ask_in_a_process("copies", probe_copies);
    ask_in_a_process("streams", probe_streams);
    ask_in_a_process("occupancy", probe_occupancy);
    ask_in_a_process("launches", probe_launches);
    ask_in_a_process("modules", probe_modules);
    ask_in_a_process("tensor maps", probe_tensor_maps);
    ask_in_a_process("null pointer", probe_after_a_fault);
    ask_in_a_process("misaligned", probe_fault<fault::alignment, 1>);
    ask_in_a_process("trap", probe_fault<fault::trap, 0>);
    ask_in_a_process("assertion", probe_fault<fault::assertion, 0>);
    ask_in_a_process("past shared memory", probe_fault<fault::shared, 100000>);
}
