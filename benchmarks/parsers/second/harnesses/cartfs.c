#define _GNU_SOURCE
#define main cartfs_main
#include <cartfs.c> /* found through -I; with quotes this file would include itself */
#undef main

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char program[] = "cartfs", flags[] = "-lcs", path[64];
    char *argv[] = { program, flags, path, NULL };
    int fd = memfd_create("image", 0);

    if (fd < 0)
        return 0;
    if (write(fd, data, size) == (ssize_t)size) {
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
        optind = 0; /* makes glibc and musl start getopt afresh */
        cartfs_main(3, argv);
    }
    close(fd);
    return 0;
}
