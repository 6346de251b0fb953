/* A call tree: for each path, its calls and its inclusive ticks. Self time is not kept, because
 * it is what the children leave over; so a child that finds no room stays with its parent. */
#ifndef TBK_RECORD_TREE_H
#define TBK_RECORD_TREE_H

#include <stdbool.h>

#include "record/shared.h"

#define TREE_ROOT 0U
#define TREE_CUT UINT32_MAX /* stands for any path that is not in the tree */

struct node {
    uint64_t key; /* the parent's index and this node's label */
    uint64_t calls;
    uint64_t ticks;
};

/* A tree of all zeros is empty. Parents come before their children. */
struct tree {
    struct node *nodes; /* from index 1; the first is the root, which holds nothing */
    uint32_t *buckets;  /* node indices by hash of key, with linear probing; 0 is free */
    uint32_t mask;      /* buckets - 1 */
    uint32_t count;     /* nodes, the root aside */
};

static inline uint64_t tree_key(uint32_t parent, uint32_t label)
{
    return (uint64_t)parent << 32 | label;
}

static inline uint32_t node_parent(const struct node *node)
{
    return (uint32_t)(node->key >> 32);
}

static inline uint32_t node_label(const struct node *node)
{
    return (uint32_t)node->key;
}

static inline uint32_t tree_hash(uint64_t key)
{
    return (uint32_t)(key * 0x9E3779B97F4A7C15U >> 44);
}

/* The index of the node with this key, or 0. The tree must have its arrays. */
ALWAYS_INLINE uint32_t tree_find(const struct tree *tree, uint64_t key)
{
    for (uint32_t bucket = tree_hash(key);; bucket++) {
        uint32_t index = tree->buckets[bucket & tree->mask];
        if (LIKELY(tree->nodes[index].key == key) || index == 0)
            return index;
    }
}

/* Gives an empty tree its arrays. */
bool tbk_tree_prepare(struct tree *tree);

/* Finds or adds a child; the label is not 0. Gives TREE_CUT if the parent is cut, if the tree has
 * `limit` nodes already, or without memory. */
uint32_t tbk_tree_child(struct tree *tree, uint32_t parent, uint32_t label, uint32_t limit);

/* Removes all nodes and keeps the arrays. */
void tbk_tree_clear(struct tree *tree);

/* Copies the shape. The figures may be torn if the owner is recording. */
bool tbk_tree_clone(struct tree *copy, const struct tree *tree);

void tbk_tree_release(struct tree *tree);

#endif
