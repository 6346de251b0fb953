#include "record/tree.h"

#include <stdlib.h>
#include <string.h>

/* Buckets are kept a quarter full at most, so that the first probe nearly always hits. */
enum { BUCKETS_PER_NODE = 4, FIRST_CAPACITY = 8 };

static uint32_t capacity_of(const struct tree *tree)
{
    return (tree->mask + 1) / BUCKETS_PER_NODE;
}

static void index_node(struct tree *tree, uint32_t index)
{
    uint32_t bucket = tree_hash(tree->nodes[index].key);
    while (tree->buckets[bucket & tree->mask] != 0)
        bucket++;
    tree->buckets[bucket & tree->mask] = index;
}

static bool resize(struct tree *tree, uint32_t capacity)
{
    uint32_t *buckets = calloc(capacity, BUCKETS_PER_NODE * sizeof *buckets);
    struct node *nodes = buckets ? realloc(tree->nodes, (capacity + 1) * sizeof *nodes) : NULL;
    if (!nodes) {
        free(buckets);
        return false;
    }
    free(tree->buckets);
    nodes[TREE_ROOT] = (struct node){0, 0, 0};
    *tree = (struct tree){nodes, buckets, capacity * BUCKETS_PER_NODE - 1, tree->count};
    for (uint32_t index = 1; index <= tree->count; index++)
        index_node(tree, index);
    return true;
}

bool tbk_tree_prepare(struct tree *tree)
{
    return tree->nodes || resize(tree, FIRST_CAPACITY);
}

uint32_t tbk_tree_child(struct tree *tree, uint32_t parent, uint32_t label, uint32_t limit)
{
    if (parent == TREE_CUT || !tbk_tree_prepare(tree))
        return TREE_CUT;
    uint64_t key = tree_key(parent, label);
    uint32_t index = tree_find(tree, key);
    if (index != 0)
        return index;
    if (tree->count >= limit ||
        (tree->count == capacity_of(tree) && !resize(tree, 2 * capacity_of(tree))))
        return TREE_CUT;
    index = ++tree->count;
    tree->nodes[index] = (struct node){key, 0, 0};
    index_node(tree, index);
    return index;
}

void tbk_tree_clear(struct tree *tree)
{
    if (tree->count > 0)
        memset(tree->buckets, 0, (tree->mask + 1) * sizeof *tree->buckets);
    tree->count = 0;
}

bool tbk_tree_clone(struct tree *copy, const struct tree *tree)
{
    *copy = (struct tree){0};
    if (!tree->nodes)
        return true;
    if (!resize(copy, capacity_of(tree)))
        return false;
    copy->count = tree->count;
    memcpy(copy->buckets, tree->buckets, (tree->mask + 1) * sizeof *tree->buckets);
    shared_copy(copy->nodes, tree->nodes, (tree->count + 1) * sizeof *tree->nodes);
    return true;
}

void tbk_tree_release(struct tree *tree)
{
    free(tree->nodes);
    free(tree->buckets);
    *tree = (struct tree){0};
}
