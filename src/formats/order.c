#include "formats/order.h"

#include <ctype.h>
#include <string.h>

/* Compares the runs of digits, which may be too long for any integer, and moves past them. */
static int number_order(const char **a, const char **b)
{
    static const char digits[] = "0123456789";
    const char *left = *a + strspn(*a, "0"), *right = *b + strspn(*b, "0");
    size_t left_size = strspn(left, digits), right_size = strspn(right, digits);
    *a = left + left_size;
    *b = right + right_size;
    if (left_size != right_size)
        return left_size < right_size ? -1 : 1;
    return memcmp(left, right, left_size);
}

static int rank_of(char byte)
{
    return byte == '/' ? 1 : 2 * (unsigned char)byte;
}

int name_order(const char *a, const char *b)
{
    int order = 0;
    for (const char *left = a, *right = b; !order && (*left || *right);)
        if (isdigit((unsigned char)*left) && isdigit((unsigned char)*right))
            order = number_order(&left, &right);
        else
            order = rank_of(*left++) - rank_of(*right++);
    return order ? order : strcmp(a, b);
}

static int row_order(const void *a, const void *b)
{
    return name_order((*(const struct row *const *)a)->comparison->name,
                      (*(const struct row *const *)b)->comparison->name);
}

const struct row **rows_by_name(struct arena *arena, const struct report *report)
{
    const struct row **rows = NEW(arena, const struct row *, report->rows.count);
    for (size_t i = 0; i < report->rows.count; i++)
        rows[i] = &report->rows.items[i];
    sort_items(rows, report->rows.count, sizeof *rows, row_order);
    return rows;
}

const struct row **rows_by_severity(struct arena *arena, const struct report *report)
{
    const struct row **rows = rows_by_name(arena, report);
    struct report sorted = *report;
    sorted.rows.items = NEW(arena, struct row, report->rows.count);
    for (size_t i = 0; i < report->rows.count; i++)
        sorted.rows.items[i] = *rows[i];
    return report_worst_first(arena, &sorted);
}

static int series_order(const void *a, const void *b)
{
    return name_order(((const struct series *)a)->name, ((const struct series *)b)->name);
}

const struct trends *trends_by_name(struct arena *arena, const struct trends *trends)
{
    struct trends *sorted = NEW(arena, struct trends, 1);
    *sorted = *trends;
    sorted->series.items = NEW(arena, struct series, trends->series.count);
    for (size_t i = 0; i < trends->series.count; i++)
        sorted->series.items[i] = trends->series.items[i];
    SORT(&sorted->series, series_order);
    return sorted;
}
