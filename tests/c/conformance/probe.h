/* What a probe is written with. tests/c/test_conformance.py says how probes are judged.

   A probe must be a correct program in each of its settings. In the friendly one, the file SUBJECT
   and standard input hold "12 words\nand more\n". */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUBJECT "subject"

/* `settings` are those of tests/oracle/world.py. `a+b` stands for both at once. A call that
   is made to fail needs valid arguments, since the real kernel would refuse others first. */
#define PROBE(name, settings) static void probe_##name(void)

/* Observe a number, and give it back. */
#define SEE(value) SEE_AS(#value, value)
#define SEE_AS(label, value) see(__COUNTER__, label, (long)(value))
/* Observe a result, and errno if it is negative. */
#define CALL(call)                            \
    ({                                        \
        errno = 0;                            \
        long got_ = SEE_AS(#call, call);      \
        if (got_ < 0) SEE_AS("errno", errno); \
        got_;                                 \
    })
/* Observe whether a call has worked, and errno if not. */
#define WORKS(test)                          \
    ({                                       \
        errno = 0;                           \
        long got_ = SEE_AS(#test, !!(test)); \
        if (!got_) SEE_AS("errno", errno);   \
        got_;                                \
    })
/* Observe a result, and errno whatever it is. */
#define WITH_ERRNO(call)                 \
    ({                                   \
        errno = 0;                       \
        long got_ = SEE_AS(#call, call); \
        SEE_AS("errno", errno);          \
        got_;                            \
    })
#define FLAGS(stream) (SEE_AS("feof", !!feof(stream)), SEE_AS("ferror", !!ferror(stream)))
/* End the probe unless what it builds on is there. */
#define NEED(test) \
    if (!(test)) return
/* One of these values, and the probe runs with each. At most once in a probe. */
#define EACH(type, ...)                                           \
    ({                                                            \
        type all_[] = {__VA_ARGS__};                              \
        all_[SEE_AS("case", choose(sizeof all_ / sizeof *all_))]; \
    })

enum { LARGEST_FILE = 1 << 24 };

static long (*see)(int site, const char *label, long value);
static int choose(int count);
/* The same text. The checker gets it as input, for which models have other code than for constants. */
static const char *typed(const char *text);
/* Put this text on standard input. The checker is not told, since its input may be anything. */
static int feed(const char *text);
