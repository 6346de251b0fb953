/* A call tree: for each path, its calls and its inclusive ticks. Self time is not kept, because
 * it is what the children leave over; so a child that finds no room stays with its parent. */
#ifndef TBK_RECORD_TREE_H
#define TBK_RECORD_TREE_H

#include <stdbool.h>

#include "shared.h"

#define TREE_ROOT 0U
#define TREE_CUT UINT32_MAX /* stands for any path that is not in the tree */

/* A tag is a label and a depth in one word, so that one comparison matches a frame to a node. */
#define TAG_LABEL 0xFFFFU
#define TAG_OPEN 0x80000000U
#define TAG_CHARGED 0x40000000U /* an open frame that may have charges waiting */

static inline uint32_t tag_of(uint32_t label, uint64_t depth)
{
    return (uint32_t)depth << 16 | label;
}

static inline uint32_t tag_label(uint32_t tag)
{
    return tag & TAG_LABEL;
}

static inline uint32_t tag_depth(uint32_t tag)
{
    return (tag & ~(TAG_OPEN | TAG_CHARGED)) >> 16;
}

struct node {
    uint32_t tag;
    union {
        uint32_t successor; /* the offset of the node that was visited after this one, last time */
        uint32_t open_frames; /* once the tree is settled */
    };
    uint32_t parent;
    uint32_t grafted_to; /* the node of another tree that got its figures, last time */
    uint64_t calls, ticks;
};

/* A tree of all zeros is empty. Parents come before their children. */
struct tree {
    struct node *nodes; /* from index 1; the first is the root, which holds nothing */
    uint32_t visited;   /* the offset of the node visited last */
    uint32_t count;     /* nodes, the root aside */
    uint32_t capacity;
    uint32_t root_depth;
    uint32_t *buckets; /* node indices by hash, with linear probing; 0 is free */
};

/* Offsets are in bytes, which saves the hot path a multiplication. */
static inline struct node *tree_at(const struct tree *tree, uint32_t offset)
{
    return (void *)((char *)tree->nodes + offset);
}

/* Paths are visited in the order of their starts, and programs loop, so the node that followed
 * last time is nearly always next again. The same predecessor and depth imply the same parent.
 * Gives NULL if the guess is wrong. The tree has its arrays. */
ALWAYS_INLINE struct node *tree_visit_as_before(struct tree *tree, uint32_t tag)
{
    uint32_t offset = tree_at(tree, tree->visited)->successor;
    struct node *node = tree_at(tree, offset);
    if (UNLIKELY(node->tag != tag))
        return NULL;
    SHARED_SET(tree->visited, offset);
    return node;
}

/* Visits the next path, whatever came before, if it is there. It allocates nothing. */
struct node *tbk_tree_visit_known(struct tree *tree, uint32_t tag);

/* The same, but it adds the path if there is room; see tbk_tree_child. */
struct node *tbk_tree_visit(struct tree *tree, uint32_t tag, uint32_t limit);

/* Gives an empty tree its arrays. */
bool tbk_tree_prepare(struct tree *tree);

/* Finds or adds a child. Gives TREE_CUT if the parent is cut, if the tree has `limit` nodes
 * already, or without memory. */
uint32_t tbk_tree_child(struct tree *tree, uint32_t parent, uint32_t label, uint32_t limit);

/* Moves all figures of `from` below a node of the tree, and gives how many nodes had any. Sets
 * `cut` if some found no room. */
uint32_t tbk_tree_graft(struct tree *tree, uint32_t onto, struct tree *from, uint32_t limit,
                        bool *cut);

/* Removes all nodes and keeps the arrays. */
void tbk_tree_clear(struct tree *tree);

/* What visits write may be torn in the copy, if the owner is recording; refreshing repeats it. */
bool tbk_tree_clone(struct tree *copy, const struct tree *tree);
void tbk_tree_refresh(struct tree *copy, const struct tree *tree);

void tbk_tree_release(struct tree *tree);

#endif
