/* libdw, loaded on first use: with its compressors it would slow the start of every command. */
#ifndef CRITGATE_PROFILE_ELFUTILS_H
#define CRITGATE_PROFILE_ELFUTILS_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>

/* clang-format off */
#define ELFUTILS_FUNCTIONS(X) \
    X(dwarf_attr) X(dwarf_attr_integrate) X(dwarf_child) X(dwarf_cu_die) X(dwarf_filesrc) \
    X(dwarf_formstring) X(dwarf_formudata) X(dwarf_get_units) X(dwarf_getsrc_die) \
    X(dwarf_getsrcfiles) X(dwarf_haspc) X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_ranges) \
    X(dwarf_siblingof) X(dwarf_tag) \
    X(dwfl_addrmodule) X(dwfl_begin) X(dwfl_end) X(dwfl_frame_pc) X(dwfl_getthread_frames) \
    X(dwfl_linux_proc_attach) X(dwfl_linux_proc_find_elf) X(dwfl_linux_proc_report) \
    X(dwfl_module_getdwarf) X(dwfl_module_getsym_info) X(dwfl_module_getsymtab) \
    X(dwfl_module_info) X(dwfl_report_begin) X(dwfl_report_end)
/* clang-format on */

#define ELFUTILS_POINTER(name) __typeof__(name) *(name);
struct elfutils {
    ELFUTILS_FUNCTIONS(ELFUTILS_POINTER)
};

/* Usable once elfutils_load has returned true. */
extern struct elfutils dw;

bool elfutils_load(void);

#endif
