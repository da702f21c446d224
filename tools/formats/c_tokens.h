/* The tokens of C and C++, as far as it takes to read the constants in them. */
#ifndef SNUG_TOOLS_C_TOKENS_H
#define SNUG_TOOLS_C_TOKENS_H

#include "support/buffer.h"

typedef enum c_token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_MARK
} c_token_kind;

typedef struct c_token {
    c_token_kind kind;
    const char *start, *end;
} c_token;

/* Moves to the token after `end`, past any comments, in text whose lines end in \n. A mark is one character. */
void next_token(c_token *token);

/* False unless it is a whole number, in any base and with any suffix, or one character. */
bool integer_value(const c_token *token, uint64_t *value);

/* Appends what is between a literal's quotes. False if it is not closed, or an escape is not one byte. */
bool append_literal(const c_token *token, buffer *bytes);

#endif
