// Parses a file and copies its tree into a flat array, in one call from Go.
#include <stdbool.h>
#include <stdint.h>

typedef struct TSLanguage TSLanguage;

// One node, in pre-order. The Go type "node" mirrors this layout.
typedef struct {
  uint32_t start, end, row;
  uint32_t next; // The index of the first node after this one's subtree.
  uint16_t symbol, field;
  uint8_t named, missing, has_error;
} flat_node;

enum { FLAT_TIMED_OUT = -1, FLAT_TOO_DEEP = -2, FLAT_NO_MEMORY = -3, FLAT_MAX_DEPTH = 2000 };

// Returns the number of nodes, or a negative FLAT_ code. The caller frees *out.
int64_t flat_parse(const TSLanguage *language, const char *text, uint32_t length, uint64_t timeout_micros, flat_node **out);

const TSLanguage *tree_sitter_java(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_ruby(void);
const TSLanguage *tree_sitter_php(void);
const TSLanguage *tree_sitter_c_sharp(void);
const TSLanguage *tree_sitter_kotlin(void);
const TSLanguage *tree_sitter_tsx(void);
const TSLanguage *tree_sitter_typescript(void);
uint32_t ts_language_symbol_count(const TSLanguage *);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);
