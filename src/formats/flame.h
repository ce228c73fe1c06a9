/* A differential flame graph, as part of an HTML page. It reads without its script. */
#ifndef CRITGATE_FORMATS_FLAME_H
#define CRITGATE_FORMATS_FLAME_H

#include "gate/cause.h"

#include <stdio.h>

/* One benchmark's graph, as a <section>. Nothing if there are no stacks. */
void flame_write(FILE *out, const char *benchmark, const struct explanation *explanation);

/* The graphs' style and script: once a page, after the last graph. They use page.css's colours. */
void flame_write_assets(FILE *out);

#endif
