#include "profile/names.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>

/* The end of the bracket that opens at `at`. The arrow in a function's type closes nothing. */
static const char *after_bracket(const char *at, char open, char close)
{
    for (size_t depth = 0; *at; at++)
        if (*at == open)
            depth++;
        else if (*at == close && at[-1] != '-' && --depth == 0)
            return at + 1;
    return at;
}

/* "<Type>::method" in one scheme is "Type::method" in the other. */
static char *without_lone_brackets(char *name)
{
    if (*name != '<' || !isalpha((unsigned char)name[1]))
        return name;
    char *end = name + strcspn(name, " >");
    if (*end != '>')
        return name;
    memmove(end, end + 1, strlen(end));
    return name + 1;
}

const char *name_plain(struct arena *arena, const char *demangled)
{
    char *plain = NEW(arena, char, strlen(demangled) + 1), *end = plain;
    for (const char *at = demangled; *at;) {
        bool follows_name = end > plain && (isalnum((unsigned char)end[-1]) || end[-1] == '_');
        if (*at == '<' && follows_name)
            at = after_bracket(at, '<', '>');
        else if (text_starts(at, "::<") && !text_starts(at, "::<impl "))
            at = after_bracket(at + 2, '<', '>');
        else if (text_starts(at, "::{"))
            at = after_bracket(at + 2, '{', '}');
        else if (text_starts(at, "{{"))
            at = after_bracket(at, '{', '}');
        else
            *end++ = *at++;
    }
    return *plain ? without_lone_brackets(plain) : arena_copy(arena, demangled);
}

bool name_is_closure(const char *demangled)
{
    return text_ends(demangled, "}");
}

/* Forks have "criterion" somewhere in their crate's name. */
bool name_is_criterions(const char *plain)
{
    const char *crate = strstr(plain, "criterion");
    return crate && crate < plain + strcspn(plain, ": ");
}

const char *name_bencher_method(const char *plain)
{
    const char *method = strstr(plain, "Bencher::iter");
    return method && *plain != '<' && name_is_criterions(plain) ? method + strlen("Bencher::")
                                                                : NULL;
}
