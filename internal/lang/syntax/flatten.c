#include "flatten.h"

#include <stdlib.h>

// The part of tree-sitter's API that is used here. The Go module that compiles the
// library exports no header, so these must match the version that go.mod pins.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// Copies the subtree under the cursor, less comments, and returns the new count.
static int64_t copy(TSTreeCursor *cursor, flat_node *nodes, int64_t count, int64_t capacity, int depth) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  bool has_error = ts_node_has_error(node);
  if (ts_node_is_extra(node) && !has_error) return count;
  if (depth > FLAT_MAX_DEPTH) return FLAT_TOO_DEEP;
  if (count == capacity) return FLAT_NO_MEMORY;
  flat_node *flat = &nodes[count++];
  *flat = (flat_node){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .row = ts_node_start_point(node).row,
      .symbol = ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .named = ts_node_is_named(node),
      .missing = ts_node_is_missing(node),
      .has_error = has_error,
  };
  if (ts_tree_cursor_goto_first_child(cursor)) {
    do {
      count = copy(cursor, nodes, count, capacity, depth + 1);
    } while (count >= 0 && ts_tree_cursor_goto_next_sibling(cursor));
    ts_tree_cursor_goto_parent(cursor);
  }
  flat->next = (uint32_t)count;
  return count;
}

int64_t flat_parse(const TSLanguage *language, const char *text, uint32_t length, uint64_t timeout_micros, flat_node **out) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  TSTree *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);
  if (tree == NULL) return FLAT_TIMED_OUT;

  TSNode root = ts_tree_root_node(tree);
  int64_t capacity = (int64_t)ts_node_descendant_count(root) + 1;
  int64_t count = FLAT_NO_MEMORY;
  if ((*out = malloc(capacity * sizeof(flat_node))) != NULL) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    count = copy(&cursor, *out, 0, capacity, 0);
    ts_tree_cursor_delete(&cursor);
  }
  ts_tree_delete(tree);
  return count;
}
