/* floor read|parse LIST: the least that a job costs. It opens and reads each listed file on one
 * thread, with no walk; `parse` also gives each to jansson, as it comes. */
#include "util/file.h"
#include "util/text.h"

#include <fcntl.h>
#include <jansson.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static struct arena arena;
    static char bytes[16 << 20];
    if (argc != 3)
        return 2;
    struct strings paths = text_lines(&arena, file_text(&arena, argv[2]));
    for (size_t i = 0; i < paths.count; i++) {
        int fd = open(paths.items[i], O_RDONLY);
        ssize_t size = fd < 0 ? -1 : read(fd, bytes, sizeof bytes);
        if (size < 0)
            return 2;
        close(fd);
        if (text_equal(argv[1], "parse"))
            json_decref(json_loadb(bytes, (size_t)size, 0, NULL));
    }
    return paths.count ? 0 : 2;
}
