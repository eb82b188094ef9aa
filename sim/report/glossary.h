/* Findings are worded for drywarp's C API. Whoever wrote CUDA or PTX needs other names. */
#ifndef DW_REPORT_GLOSSARY_H
#define DW_REPORT_GLOSSARY_H

#include "engine/text.h"

void dw_reword_for_ptx(dw_text *text);

#endif
