/* Which findings the user gets to see. The engine tells places apart by call and by code address;
 * the user does so by source line. */
#ifndef DW_REPORT_SIFT_H
#define DW_REPORT_SIFT_H

#include "engine/diagnosis.h"
#include "options/rules.h"

/* Suppresses each finding that a rule matches at either of its places, if it can be. */
void dw_sift_suppress(dw_diagnoses *diagnoses, const dw_kernel *kernel, const dw_rules *rules);

/* Says in each finding that a rule matches in vain why it is still reported. */
void dw_sift_explain_kept(dw_diagnoses *diagnoses, const dw_kernel *kernel, const dw_rules *rules);

/* Hashes that are equal for what the user sees as one. Places whose lines are not known stay apart.
 */
uint64_t dw_place_identity(const dw_kernel *kernel, dw_where where);
uint64_t dw_finding_identity(const dw_diagnosis *diagnosis, const dw_kernel *kernel);

/* Folds the findings of one kind at one pair of lines into the first of them. */
void dw_sift_fold(dw_diagnoses *diagnoses, const dw_kernel *kernel);

/* Counts a finding among all of this process's. Returns 0 if it is to be printed, and otherwise
 * how many at its lines have gone unprinted, this one included. */
uint64_t dw_sift_repeat(const dw_diagnosis *diagnosis, const dw_kernel *kernel);

#endif
