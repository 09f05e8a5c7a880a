#define _GNU_SOURCE
#define main tallybook_main
#include <tallybook.c> /* found through -I; with quotes this file would include itself */
#undef main

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[64];
    int fd = memfd_create("book", 0);

    if (fd < 0)
        return 0;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (write(fd, data, size) == (ssize_t)size && freopen(path, "r", stdin))
        tallybook_main();
    close(fd);
    return 0;
}
