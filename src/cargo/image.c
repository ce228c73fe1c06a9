#include "cargo/image.h"

#ifdef __linux__
#include "util/digest.h"

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct image {
    int fd;
    struct LIST_OF(Elf64_Shdr) sections; /* none unless each lies within the file */
};

static bool read_at(int fd, void *bytes, size_t size, uint64_t at)
{
    return pread(fd, bytes, size, (off_t)at) == (ssize_t)size;
}

static uint64_t stored_size(const Elf64_Shdr *section)
{
    return section->sh_type == SHT_NOBITS ? 0 : section->sh_size;
}

static struct image image_open(struct arena *arena, const char *path)
{
    struct image image = {.fd = open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (image.fd < 0 || fstat(image.fd, &status) != 0 ||
        !read_at(image.fd, &header, sizeof header, 0) ||
        memcmp(header.e_ident, ELFMAG "\2", SELFMAG + 1) != 0)
        return image;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (!read_at(image.fd, &section, sizeof section, header.e_shoff + i * sizeof section) ||
            stored_size(&section) > (uint64_t)status.st_size)
            return (struct image){.fd = image.fd};
        PUSH(arena, &image.sections, section);
    }
    return image;
}

/* Returns 0 if the file ends too soon. */
static uint64_t section_digest(uint64_t digest, int fd, const Elf64_Shdr *section)
{
    char bytes[65536];
    uint64_t size = stored_size(section);
    digest = digest_bytes(digest + section->sh_addr, &section->sh_size, sizeof section->sh_size);
    for (uint64_t at = 0; at < size; at += sizeof bytes) {
        size_t wanted = size - at < sizeof bytes ? size - at : sizeof bytes;
        if (!read_at(fd, bytes, wanted, section->sh_offset + at))
            return 0;
        digest = digest_bytes(digest, bytes, wanted);
    }
    return digest;
}

uint64_t image_digest(const char *path)
{
    struct arena scratch = {0};
    struct image image = image_open(&scratch, path);
    uint64_t digest = image.sections.count > 0;
    for (size_t i = 0; digest && i < image.sections.count; i++)
        if (image.sections.items[i].sh_flags & SHF_ALLOC &&
            image.sections.items[i].sh_type != SHT_NOTE)
            digest = section_digest(digest, image.fd, &image.sections.items[i]);
    if (image.fd >= 0)
        close(image.fd);
    arena_free(&scratch);
    return digest;
}

static void add_functions(struct arena *arena, int fd, const Elf64_Shdr *table,
                          const Elf64_Shdr *texts, struct functions *functions)
{
    size_t count = stored_size(table) / sizeof(Elf64_Sym), size = stored_size(texts);
    Elf64_Sym *symbols = NEW(arena, Elf64_Sym, count);
    char *names = NEW(arena, char, size + 1);
    if (!read_at(fd, symbols, count * sizeof *symbols, table->sh_offset) ||
        !read_at(fd, names, size, texts->sh_offset))
        return;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++)
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
            symbol->st_name < size)
            PUSH(arena, functions, (struct function){names + symbol->st_name, symbol->st_size});
}

struct functions image_functions(struct arena *arena, const char *path)
{
    struct functions functions = {0};
    struct image image = image_open(arena, path);
    for (size_t i = 0; i < image.sections.count; i++) {
        const Elf64_Shdr *table = &image.sections.items[i];
        if (table->sh_type == SHT_SYMTAB && table->sh_link < image.sections.count)
            add_functions(arena, image.fd, table, &image.sections.items[table->sh_link],
                          &functions);
    }
    if (image.fd >= 0)
        close(image.fd);
    return functions;
}
#else
uint64_t image_digest(const char *path)
{
    (void)path;
    return 0;
}

struct functions image_functions(struct arena *arena, const char *path)
{
    (void)arena, (void)path;
    return (struct functions){0};
}
#endif
