#include "profile/stacks.h"

#include <math.h>
#include <string.h>

struct node {
    struct frame frame;
    struct node *caller, *callees, *next; /* callees are linked in order of name */
    bool kept;
};
struct nodes LIST_OF(struct node *);

struct tree {
    struct arena *arena;
    struct node root;
    struct nodes nodes;
};

static struct node *callee_of(struct tree *tree, struct node *caller, const struct site *site)
{
    struct node **link = &caller->callees;
    while (*link && strcmp((*link)->frame.function, site->function) < 0)
        link = &(*link)->next;
    if (!*link || strcmp((*link)->frame.function, site->function) != 0) {
        struct node *node = NEW(tree->arena, struct node, 1);
        *node = (struct node){.frame = {.function = site->function,
                                        .depth = caller->caller ? caller->frame.depth + 1 : 0,
                                        .in_project = site_in_project(site)},
                              .caller = caller,
                              .next = *link};
        PUSH(tree->arena, &tree->nodes, node);
        *link = node;
    }
    return *link;
}

/* Recursion returns to the function's first frame, so that every depth adds up in one place. */
static struct node *step_into(struct tree *tree, struct node *node, const struct site *site)
{
    for (struct node *above = node; above->caller; above = above->caller)
        if (strcmp(above->frame.function, site->function) == 0)
            return above;
    return callee_of(tree, node, site);
}

/* Adapters between two of the project's functions are left out. Below the last, the function that
 * it called is shown, and then only real calls: inlining nests std a dozen deep. */
static void add_sample(struct tree *tree, const struct sample *sample, double base_ns,
                       double head_ns)
{
    size_t library = sample->depth;
    while (library > 0 && !site_in_project(sample->sites[library - 1]))
        library--;
    struct node *node = &tree->root;
    for (size_t i = 0; i < sample->depth; i++) {
        const struct site *site = sample->sites[i];
        if (i < library ? site_in_project(site) : i == library || !site->inlined)
            node = step_into(tree, node, site);
    }
    for (; node; node = node->caller) {
        node->frame.base_ns += base_ns;
        node->frame.head_ns += head_ns;
    }
}

/* A caller comes before its callees, so whatever is kept is still a tree. */
static int by_size(const void *a, const void *b)
{
    const struct frame *x = &(*(struct node *const *)a)->frame;
    const struct frame *y = &(*(struct node *const *)b)->frame;
    double more_ns = fmax(x->base_ns, x->head_ns) - fmax(y->base_ns, y->head_ns);
    if (more_ns != 0)
        return more_ns < 0 ? 1 : -1;
    return (x->depth > y->depth) - (x->depth < y->depth);
}

static void list_callees(struct arena *arena, const struct node *caller, struct frames *frames)
{
    for (const struct node *node = caller->callees; node; node = node->next)
        if (node->kept) {
            PUSH(arena, frames, node->frame);
            list_callees(arena, node, frames);
        }
}

struct frames stacks_merge(struct arena *arena, const struct sampled sides[SIDE_COUNT])
{
    struct tree tree = {.arena = arena};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].samples.count; i++) {
            const struct sample *sample = &sides[side].samples.items[i];
            double ns = sample_ns(&sides[side], sample);
            add_sample(&tree, sample, side == SIDE_BASE ? ns : 0, side == SIDE_HEAD ? ns : 0);
        }
    SORT(&tree.nodes, by_size);
    for (size_t i = 0; i < tree.nodes.count && i < MAX_FRAMES; i++)
        tree.nodes.items[i]->kept = true;
    struct frames frames = {0};
    list_callees(arena, &tree.root, &frames);
    return frames;
}
