/* Frames are nested boxes, each as wide as its share of its caller. So the browser lays them out
 * and cuts their labels at any width, and zooming only hides boxes. */
#include "formats/flame.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* The build makes these from flame.css and flame.js. */
extern const unsigned char flame_css[], flame_js[];

/* A smaller change, as a share of the benchmark, is drawn as none: it is mostly sampling error. */
#define LEAST_MARKED 0.02

struct graph {
    FILE *out;
    const struct explanation *explanation;
};

static struct numeral percent_of(double part, double whole)
{
    return number_fixed(whole > 0 ? 100 * fmin(fmax(part / whole, 0), 1) : 0, 2);
}

static bool is_marked(const struct explanation *explanation, const struct frame *frame)
{
    double whole_ns = fmax(explanation->base_ns, explanation->head_ns);
    double larger_ns = fmax(frame->base_ns, frame->head_ns);
    double change_ns = fabs(frame->head_ns - frame->base_ns);
    return change_ns >= LEAST_MARKED * whole_ns && change_ns >= 2 * LEAST_MARKED * larger_ns;
}

static bool is_cause(const struct explanation *explanation, const struct frame *frame)
{
    for (size_t i = 0; i < explanation->causes.count; i++)
        if (text_equal(explanation->causes.items[i].function, frame->function))
            return true;
    return false;
}

/* A narrow frame loses the end of its label, so the function's own name comes before its path. */
static void write_label(FILE *out, const char *function, double change_ns)
{
    struct arena scratch = {0};
    const char *name = function;
    for (const char *at = function; (at = strstr(at, "::")); at += 2)
        name = at + 2;
    fputs(change_ns > 0 ? "▲ " : change_ns < 0 ? "▼ " : "", out);
    escape_write(out, ESCAPE_HTML, name);
    if (change_ns != 0)
        fprintf(out, " <b>%s%s</b>", change_ns > 0 ? "+" : "−", number_time(fabs(change_ns)).text);
    if (name > function)
        escape_between(out, ESCAPE_HTML, " <span>in ",
                       arena_slice(&scratch, function, (size_t)(name - 2 - function)), "</span>");
    arena_free(&scratch);
}

static void write_bar(const struct graph *graph, const struct frame *frame)
{
    FILE *out = graph->out;
    double change_ns = frame->head_ns - frame->base_ns;
    bool marked = is_marked(graph->explanation, frame);
    fprintf(out, "<button type=\"button\" class=\"%s%s%s\" style=\"--part:%s%%\" title=\"",
            marked ? (change_ns > 0 ? "grew" : "shrank") : "same",
            frame->in_project ? "" : " library",
            is_cause(graph->explanation, frame) ? " cause" : "",
            percent_of(fabs(change_ns), fmax(frame->base_ns, frame->head_ns)).text);
    escape_write(out, ESCAPE_HTML, frame->function);
    fprintf(out, ": %s → %s\">", number_time(frame->base_ns).text,
            number_time(frame->head_ns).text);
    write_label(out, frame->function, marked ? change_ns : 0);
    fputs("</button>", out);
}

/* Writes a frame and its callees, which are `depth` deep and start at `next`. Returns the index
 * after them. */
static size_t write_frame(const struct graph *graph, const struct frame *frame,
                          const struct frame *caller, size_t next, size_t depth)
{
    const struct frames *frames = &graph->explanation->stacks;
    fprintf(graph->out, "<div class=\"frame%s%s\" style=\"--base:%s%%;--head:%s%%\">",
            frame->base_ns > 0 ? "" : " added", frame->head_ns > 0 ? "" : " removed",
            percent_of(frame->base_ns, caller->base_ns).text,
            percent_of(frame->head_ns, caller->head_ns).text);
    write_bar(graph, frame);
    fputs("<div>\n", graph->out);
    while (next < frames->count && frames->items[next].depth >= depth)
        next = write_frame(graph, &frames->items[next], frame, next + 1, depth + 1);
    fputs("</div></div>", graph->out);
    return next;
}

void flame_write(FILE *out, const char *benchmark, const struct explanation *explanation)
{
    if (!explanation->stacks.count)
        return;
    struct frame whole = {.function = benchmark,
                          .base_ns = explanation->base_ns,
                          .head_ns = explanation->head_ns,
                          .in_project = true};
    fputs("<section class=\"flame\" aria-label=\"Flame graph of ", out);
    escape_write(out, ESCAPE_HTML, benchmark);
    fputs("\">\n<nav hidden><input type=\"search\" placeholder=\"Find a function\" "
          "aria-label=\"Find a function\"><label><input type=\"checkbox\"> Widths from the "
          "base</label><output></output></nav>\n",
          out);
    write_frame(&(struct graph){out, explanation}, &whole, &whole, 0, 0);
    fputs("\n<small>Callees are below their callers, and width is time. ▲ is slower and ▼ faster, "
          "by the hatched part. A cause has a heavy border, and a library's function is in "
          "italics. Click a frame to zoom, and the top one to return.</small>\n</section>\n",
          out);
}

void flame_write_assets(FILE *out)
{
    fprintf(out, "<style>\n%s</style>\n<script>\n%s</script>\n", (const char *)flame_css,
            (const char *)flame_js);
}
