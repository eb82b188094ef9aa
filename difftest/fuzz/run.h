/* Running programs, on whichever back end is linked. */
#ifndef FUZZ_RUN_H
#define FUZZ_RUN_H

#include "case.h"
#include "program.h"

/* Runs programs of one shape in one launch. `options` gives the emulator's. */
DW_EXTERN dw_status fuzz_run(const fuzz_program *programs, uint32_t count,
                             const dw_launch_config *options, fuzz_result *results);

/* A row for each program. `digests` receives the inputs: a word that stands for each. */
DW_EXTERN case_table fuzz_table(const fuzz_program *programs, uint32_t count,
                                const fuzz_result *results, uint32_t *digests);

/* The body of a case: runs the programs, and reports that table. */
DW_EXTERN void fuzz_report(case_context *test, const fuzz_program *programs, uint32_t count);

/* The same for one program, as the fuzzer writes it out. */
DW_EXTERN void fuzz_report_listing(case_context *test, const fuzz_setting *setting,
                                   const fuzz_instruction *code, uint32_t length);

#endif
