/* weft - a small text template engine */
#ifndef WEFT_H
#define WEFT_H

#include <stddef.h>

typedef struct weft weft;

weft *weft_new(void);
void weft_free(weft *w);

/* Define a variable for templates to use. Both return 0, or -1 on error. */
int weft_set_string(weft *w, const char *name, const char *text);
int weft_set_number(weft *w, const char *name, long long number);

/*
 * Render len bytes of template source, which need not be NUL-terminated.
 * Returns a NUL-terminated string for the caller to free, or NULL on error.
 */
char *weft_render(weft *w, const char *source, size_t len);

/* Describes the last error. */
const char *weft_error(const weft *w);

#endif
