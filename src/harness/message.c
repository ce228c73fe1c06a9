#include "harness/message.h"

#include "harness/cbor.h"
#include "util/escape.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static struct throughput throughput_of(const struct cbor *list)
{
    const struct cbor *declared = cbor_item(list, 0),
                      *both = cbor_member(declared, "ElementsAndBytes");
    double decimal = cbor_number(cbor_member(declared, "BytesDecimal"));
    /* fmax passes over NAN, so each is the one number present, or 0. */
    return (struct throughput){
        .bytes = fmax(fmax(0, decimal), fmax(cbor_number(cbor_member(declared, "Bytes")),
                                             cbor_number(cbor_member(both, "bytes")))),
        .bits = fmax(0, cbor_number(cbor_member(declared, "Bits"))),
        .elements = fmax(0, fmax(cbor_number(cbor_member(declared, "Elements")),
                                 cbor_number(cbor_member(both, "elements")))),
        .decimal = decimal > 0};
}

/* Neither a C string nor an argument can hold a NUL. Its escape reads the same to a person and in a
 * regex. */
static const char *spelt_out(struct arena *arena, const struct cbor *text, bool as_regex)
{
    struct strings pieces = {0};
    for (size_t at = 0; at <= text->size; at += strlen(text->text + at) + 1)
        PUSH(arena, &pieces, as_regex ? regex_literal(arena, text->text + at) : text->text + at);
    return strings_join(arena, &pieces, "\\x00");
}

static bool read_id(struct arena *arena, const struct cbor *id, struct benchmark_id *benchmark)
{
    static const char *const keys[] = {"group_id", "function_id", "value_str"};
    struct strings parts = {0}, patterns = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct cbor *part = cbor_member(id, keys[i]);
        if (part && part->kind == CBOR_TEXT) {
            PUSH(arena, &parts, spelt_out(arena, part, false));
            PUSH(arena, &patterns, spelt_out(arena, part, true));
        } else if (i == 0) {
            return false;
        }
    }
    *benchmark =
        (struct benchmark_id){strings_join(arena, &parts, "/"), strings_join(arena, &patterns, "/"),
                              throughput_of(cbor_member(id, "throughput"))};
    return true;
}

static bool read_samples(struct arena *arena, const struct cbor *body, struct message *message)
{
    const struct cbor *iterations = cbor_member(body, "iters"),
                      *totals = cbor_member(body, "times");
    for (size_t i = 0; cbor_item(iterations, i) || cbor_item(totals, i); i++) {
        double count = cbor_number(cbor_item(iterations, i)),
               total = cbor_number(cbor_item(totals, i));
        if (!(count >= 1 && count < 1e30 && total >= 0 && total < 1e30))
            return false;
        PUSH(arena, &message->iterations, count);
        PUSH(arena, &message->totals, total);
    }
    return message->totals.count > 0;
}

static bool read_body(struct arena *arena, const struct cbor *body, struct message *message)
{
    const struct cbor *unit = cbor_member(body, "unit");
    switch (message->kind) {
    case MESSAGE_SKIPPING:
    case MESSAGE_BEGINNING: return read_id(arena, cbor_member(body, "id"), &message->benchmark);
    case MESSAGE_DRIVER_SAMPLES:
        message->elapsed_s = cbor_number(cbor_item(cbor_member(body, "elapsed_ns"), 0)) / 1e9;
        return message->elapsed_s >= 0 && read_samples(arena, body, message);
    case MESSAGE_MEASURED: return read_samples(arena, body, message);
    case MESSAGE_DRIVER_READY:
    case MESSAGE_UNIT:
        message->unit = unit ? arena_copy(arena, unit->text) : NULL;
        message->scale = cbor_number(cbor_item(cbor_member(body, "scaled_values"), 0));
        return message->unit && message->scale > 0 && message->scale < 1e30;
    default: return true;
    }
}

bool message_parse(struct arena *arena, const unsigned char *bytes, size_t size,
                   struct message *message)
{
    static const struct {
        const char *name;
        enum message_kind kind;
    } kinds[] = {
        {"DriverSamples", MESSAGE_DRIVER_SAMPLES},     {"DriverReady", MESSAGE_DRIVER_READY},
        {"BeginningBenchmarkGroup", MESSAGE_OTHER},    {"Warmup", MESSAGE_OTHER},
        {"MeasurementStart", MESSAGE_OTHER},           {"SkippingBenchmark", MESSAGE_SKIPPING},
        {"BeginningBenchmark", MESSAGE_BEGINNING},     {"MeasurementComplete", MESSAGE_MEASURED},
        {"FinishedBenchmarkGroup", MESSAGE_GROUP_END}, {"ScaledValues", MESSAGE_UNIT}};
    struct arena scratch = {0};
    const struct cbor *root = cbor_parse(&scratch, bytes, size), *body = NULL;
    for (size_t i = 0; !body && i < COUNT_OF(kinds); i++) {
        body = cbor_member(root, kinds[i].name);
        *message = (struct message){.kind = kinds[i].kind};
    }
    bool understood = body && read_body(arena, body, message);
    arena_free(&scratch);
    return understood;
}
