#define _GNU_SOURCE
#define main sarc_main
#include "../sarc/sarc.c"
#undef main

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fd = -1;
    char path[32];
    char *argv[] = {"sarc", "-l", "-t", "-v", path, NULL};

    if (fd < 0) {
        fd = memfd_create("archive", 0);
        if (fd < 0 || !freopen("/dev/null", "w", stdout))
            abort();
    }
    if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    optind = 0;
    sarc_main(5, argv);
    return 0;
}
