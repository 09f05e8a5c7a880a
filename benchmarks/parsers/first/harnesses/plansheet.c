#define main plansheet_main
#include "../plansheet/plansheet.c"
#undef main

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int quiet;
    FILE *saved = stdin, *in;

    if (!quiet && !freopen("/dev/null", "w", stdout))
        abort();
    quiet = 1;
    if (size == 0 || !(in = fmemopen((void *)data, size, "r")))
        return 0;
    stdin = in;
    plansheet_main();
    stdin = saved;
    fclose(in);
    return 0;
}
