/* PTX ISA: Variable Declarations, Kernel Function Parameter Attributes. */
#include "ptx/read/parser.h"

#define MOST_VARIABLE_BYTES (UINT64_C(1) << 40)

enum { MOST_ALIGNMENT = 1 << 16 };

/* What all the names of one declaration share. */
typedef struct specifiers {
    dw_ptx_symbol model;
    uint32_t vector;
} specifiers;

static dw_ptx_space space_here(const dw_lexer *lexer)
{
    return lexer->kind == DW_TOKEN_DOTTED ? dw_ptx_space_named(lexer->text, lexer->length)
                                          : DW_PTX_GENERIC;
}

bool dw_at_declaration(const dw_parser *parser)
{
    return space_here(&parser->lexer) != DW_PTX_GENERIC;
}

static uint32_t read_alignment(dw_lexer *lexer)
{
    const uint32_t alignment = dw_lex_expect_count(lexer);
    if (alignment == 0 || alignment > MOST_ALIGNMENT || (alignment & (alignment - 1)) != 0) {
        dw_ptx_fail(&lexer->work, "an alignment must be a power of two up to %d", MOST_ALIGNMENT);
    }
    return alignment;
}

/* It describes what a parameter points to, which only an optimiser cares about. */
static void skip_pointer_attribute(dw_lexer *lexer)
{
    if (space_here(lexer) != DW_PTX_GENERIC) {
        dw_lex_next(lexer);
    }
    if (dw_lex_dotted(lexer, "align")) {
        (void)read_alignment(lexer);
    }
}

static void read_specifier(dw_lexer *lexer, specifiers *read)
{
    if (dw_lex_dotted(lexer, "align")) {
        read->model.alignment = read_alignment(lexer);
    } else if (dw_lex_dotted(lexer, "ptr")) {
        skip_pointer_attribute(lexer);
    } else if (dw_lex_dotted(lexer, "attribute")) {
        dw_lex_expect_mark(lexer, "(");
        read->model.is_managed = dw_lex_dotted(lexer, "managed");
        dw_lex_expect_mark(lexer, ")");
    } else if (dw_lex_dotted(lexer, "v2")) {
        read->vector = 2;
    } else if (dw_lex_dotted(lexer, "v4")) {
        read->vector = 4;
    } else {
        read->model.type = dw_ptx_type_named(lexer->text, lexer->length);
        if (read->model.type == DW_PTX_NO_TYPE) {
            dw_lex_expected(lexer, "a supported type");
        }
        dw_lex_next(lexer);
    }
}

static specifiers read_specifiers(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    specifiers read = {
        {.kind = DW_PTX_VARIABLE, .space = space_here(lexer), .type = DW_PTX_NO_TYPE}, 1};
    const dw_ptx_space space = read.model.space;
    const bool is_private = space == DW_PTX_REG || space == DW_PTX_LOCAL || space == DW_PTX_PARAM;
    if (space == DW_PTX_GENERIC || space == DW_PTX_SHARED_CLUSTER ||
        (is_private && parser->function == NULL)) {
        dw_lex_expected(lexer, "a state space that can be declared here");
    }
    dw_lex_next(lexer);
    while (lexer->kind == DW_TOKEN_DOTTED) {
        read_specifier(lexer, &read);
    }
    if (read.model.type == DW_PTX_NO_TYPE) {
        dw_lex_expected(lexer, "a type");
    }
    read.model.bytes = (uint64_t)dw_ptx_bytes(read.model.type) * read.vector;
    if (read.model.alignment < read.model.bytes) {
        read.model.alignment = (uint32_t)read.model.bytes;
    }
    return read;
}

/* A vector's elements are its last dimension. The first may be left open, and is then 0. */
static uint32_t read_dimensions(dw_parser *parser, uint32_t vector, uint64_t *dimensions)
{
    dw_lexer *lexer = &parser->lexer;
    uint32_t count = 0;
    while (dw_lex_mark(lexer, "[")) {
        if (count + 1 == DW_PTX_MOST_DIMENSIONS) {
            dw_ptx_fail(&lexer->work, "an array has too many dimensions");
        }
        const bool open = count == 0 && dw_lex_is(lexer, DW_TOKEN_MARK, "]");
        dimensions[count++] = open ? 0 : dw_read_constant(parser).bits;
        dw_lex_expect_mark(lexer, "]");
    }
    dimensions[count] = vector;
    return count + (vector > 1);
}

static uint32_t read_shape(dw_parser *parser, uint32_t vector, dw_ptx_symbol *model,
                           uint64_t *strides)
{
    uint64_t dimensions[DW_PTX_MOST_DIMENSIONS];
    const uint32_t levels = read_dimensions(parser, vector, dimensions);
    model->bytes = dw_ptx_bytes(model->type);
    for (uint32_t level = levels; level > 0; level--) {
        strides[level - 1] = model->bytes;
        if (__builtin_mul_overflow(model->bytes, dimensions[level - 1], &model->bytes) ||
            model->bytes > MOST_VARIABLE_BYTES) {
            dw_ptx_fail(&parser->lexer.work, "`%.100s` takes more than 2^40 bytes", model->name);
        }
    }
    model->is_array = levels > 0;
    if (model->is_array && model->space == DW_PTX_REG) {
        dw_ptx_fail(&parser->lexer.work, "vectors and arrays of registers are not supported");
    }
    return levels;
}

static void read_declarator(dw_parser *parser, const specifiers *read)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_symbol model = read->model;
    model.line = lexer->work.line;
    model.name = dw_lex_expect(lexer, DW_TOKEN_NAME, "a name");
    uint64_t strides[DW_PTX_MOST_DIMENSIONS];
    const uint32_t levels = read_shape(parser, read->vector, &model, strides);
    if (model.space == DW_PTX_REG && !model.is_formal && dw_lex_mark(lexer, "<")) {
        dw_declare_registers(parser, &model, dw_lex_expect_count(lexer));
        dw_lex_expect_mark(lexer, ">");
        return;
    }
    dw_ptx_symbol *variable = dw_declare(parser, &model);
    if ((model.space == DW_PTX_GLOBAL || model.space == DW_PTX_CONST) && !model.is_extern &&
        dw_lex_mark(lexer, "=")) {
        const uint64_t end = dw_read_initializer(parser, variable, strides, levels);
        variable->bytes = variable->bytes > 0 ? variable->bytes : end;
        if (end > variable->bytes || end > MOST_VARIABLE_BYTES) {
            dw_ptx_fail(&lexer->work, "`%.100s` has too many initial values", model.name);
        }
    }
}

void dw_read_variables(dw_parser *parser, bool is_extern)
{
    specifiers read = read_specifiers(parser);
    read.model.is_extern = is_extern;
    do {
        read_declarator(parser, &read);
    } while (dw_lex_mark(&parser->lexer, ","));
    dw_lex_expect_mark(&parser->lexer, ";");
}

uint32_t dw_read_formals(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    uint32_t count = 0;
    if (!dw_lex_mark(lexer, "(") || dw_lex_mark(lexer, ")")) {
        return 0;
    }
    do {
        if (space_here(lexer) != DW_PTX_PARAM && space_here(lexer) != DW_PTX_REG) {
            dw_lex_expected(lexer, "`.param`");
        }
        specifiers read = read_specifiers(parser);
        read.model.is_formal = true;
        read_declarator(parser, &read);
        count++;
    } while (dw_lex_mark(lexer, ","));
    dw_lex_expect_mark(lexer, ")");
    return count;
}
