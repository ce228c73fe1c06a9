/* A stand-in for a Criterion executable without the driver, which speaks its protocol. Copy it to
 * any name, and put beside it NAME.txt with a line for each benchmark: its name, its nanoseconds
 * and perhaps a quirk, with tabs between. The variable STANDIN can hold those lines instead.
 *
 *   wobble    the time depends on the round, from 0.8 to 1.2 times as long
 *   rare      the last sample takes eleven times as long
 *   bytes     declares its nanoseconds as its throughput
 *   half      declares half of its nanoseconds as its throughput
 *   count     is in "queries"
 *   chatter   prints 64 MiB on each stream
 *   daemon    leaves a process in a session of its own, whose id is in the file `pid`
 *   stranger  another process connects before this one, the first time
 *   offline   never connects
 *   panic, hang, garbage (sends no CBOR), silent (is listed, but never run), zero
 *
 * Each measurement adds "PROGRAM NAME ARGUMENTS" to the file `log`. */
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <arpa/inet.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct arena arena;
static struct strings arguments;
static int runner = -1;
static struct draft message;

static void put_head(unsigned major, size_t size)
{
    fprintf(message.stream, "%c%c%c", major << 5 | 25, (unsigned)(size >> 8),
            (unsigned)(size & 255));
}

static void put_text(const char *text)
{
    put_head(3, strlen(text));
    fputs(text, message.stream);
}

static void put_number(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    fputc(0xfb, message.stream);
    for (int shift = 56; shift >= 0; shift -= 8)
        fputc((int)(bits >> shift & 255), message.stream);
}

static void begin(const char *kind, size_t members)
{
    draft_open(&message);
    put_head(5, 1);
    put_text(kind);
    put_head(5, members);
}

static void finish(void)
{
    const char *bytes = draft_close(&arena, &message);
    uint32_t length = htonl((uint32_t)message.length);
    if (write(runner, &length, sizeof length) < 0 || write(runner, bytes, message.length) < 0)
        exit(3);
}

/* Answers questions about the unit until told to go on. */
static void serve(const char *unit)
{
    for (char question[64] = ""; !strstr(question, "Continue");) {
        uint32_t length;
        if (recv(runner, &length, sizeof length, MSG_WAITALL) <= 0 ||
            ntohl(length) >= sizeof question ||
            recv(runner, question, ntohl(length), MSG_WAITALL) <= 0)
            exit(3);
        if (!strstr(question, "ScaleForMachines"))
            continue;
        begin("ScaledValues", 2);
        put_text("unit");
        put_text(unit);
        put_text("scaled_values");
        put_head(4, 1);
        put_number(1);
        finish();
    }
}

static void connect_to_runner(const char *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    char hello[18];
    runner = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(runner, (struct sockaddr *)&address, sizeof address) != 0 ||
        recv(runner, hello, sizeof hello, MSG_WAITALL) <= 0 ||
        write(runner, "Criterion\0\10\2\0\1\0\1", 16) < 0)
        exit(3);
}

static void announce(const char *kind, const char *name, double bytes)
{
    begin(kind, 1);
    put_text("id");
    put_head(5, 2);
    put_text("group_id");
    put_text(name);
    put_text("throughput");
    put_head(4, 1);
    put_head(5, 1);
    put_text("Bytes");
    put_number(bytes);
    finish();
}

static void note_pid(pid_t pid)
{
    const char *text = arena_printf(&arena, "%d\n", (int)pid);
    file_write("pid", text, strlen(text), &(struct errors){.arena = &arena});
}

static void misbehave(const char *quirk)
{
    if (text_equal(quirk, "panic")) {
        fputs("thread 'main' panicked: oh no\n::error::injected\n", stderr);
        exit(101);
    }
    if (text_equal(quirk, "hang")) {
        note_pid(getpid());
        sleep(600);
    }
    if (text_equal(quirk, "garbage") && write(runner, "\0\0\0\2\xff\xff", 6) > 0)
        sleep(600);
    for (size_t i = 0; text_equal(quirk, "chatter") && i < 1024; i++)
        if (printf("%65535s\n", "") < 0 || dprintf(STDERR_FILENO, "%65535s\n", "") < 0)
            exit(3);
    pid_t daemon = text_equal(quirk, "daemon") ? fork() : -1;
    if (daemon == 0 && setsid() > 0 && close(runner) == 0) {
        sleep(600);
        _exit(0);
    }
    if (daemon > 0)
        note_pid(daemon);
}

static void measure(const char *name, double ns, const char *quirk)
{
    struct strings flags = {arguments.items + 1, arguments.count - 2, 0};
    const char *home = getenv("CRITERION_HOME"), *line = strings_join(&arena, &flags, " ");
    double asked_s =
        strtod(strstr(line, "--measurement-time") + strlen("--measurement-time"), NULL);
    size_t each = ns < 1e4 ? 1000 : 1 + (size_t)(asked_s * 1e8 / ns);
    size_t samples = 10;
    FILE *log = fopen("log", "a");
    if (!log || !home)
        exit(3);
    fprintf(log, "%s %s %s\n", path_name(arguments.items[0]), name, line);
    fclose(log);
    misbehave(quirk);
    ns *= text_equal(quirk, "wobble") ? (strlen(path_name(home)) % 2 ? 0.8 : 1.2)
                                      : !text_equal(quirk, "zero");
    begin("MeasurementComplete", 2);
    for (int column = 0; column < 2; column++) {
        put_text(column ? "times" : "iters");
        put_head(4, samples);
        for (size_t i = 0; i < samples; i++) {
            size_t extra = text_equal(quirk, "rare") && i == 9 ? 10 * each : 0;
            put_number(column ? ns * (double)(each + extra) : (double)each);
        }
    }
    finish();
    serve(text_equal(quirk, "count") ? "queries" : "ns");
}

/* The stranger claims that everything takes a nanosecond. The real process connects once the
 * stranger has been heard out. */
static bool is_stranger(void)
{
    int heard[2];
    char end;
    if (file_exists("log") || !strings_contain(&arguments, "--sample-size") || pipe(heard) != 0)
        return false;
    if (fork() == 0)
        return true;
    close(heard[1]);
    return read(heard[0], &end, 1) > 0;
}

int main(int argc, char **argv)
{
    const char *script = getenv("STANDIN"), *port = getenv("CARGO_CRITERION_PORT");
    script = script ? script : file_text(&arena, arena_printf(&arena, "%s.txt", argv[0]));
    struct strings lines = text_lines(&arena, script);
    regex_t filter;
    arguments = (struct strings){(const char **)argv, (size_t)argc, 0};
    if (strings_contain(&arguments, "--list") && lines.count)
        puts("a: benchmark");
    if (!port || strstr(script, "\toffline"))
        return 0;
    if (!strings_contain(&arguments, "--bench") ||
        regcomp(&filter, argv[argc - 1], REG_EXTENDED) != 0)
        return 3;
    bool lies = strstr(script, "\tstranger") && is_stranger();
    connect_to_runner(port);
    for (size_t i = 0; i < lines.count; i++) {
        struct strings fields = text_split(&arena, lines.items[i], strlen(lines.items[i]), '\t');
        const char *name = fields.items[0], *quirk = fields.count > 2 ? fields.items[2] : "";
        double ns = lies ? 1 : strtod(fields.items[1], NULL);
        bool runs = regexec(&filter, name, 0, NULL, 0) == 0 && !text_equal(quirk, "silent");
        double bytes = text_equal(quirk, "bytes") ? ns : 0;
        if (text_equal(quirk, "half"))
            bytes = ns / 2;
        announce(runs ? "BeginningBenchmark" : "SkippingBenchmark", name, bytes);
        if (runs)
            measure(name, ns, quirk);
    }
    regfree(&filter);
    return 0;
}
