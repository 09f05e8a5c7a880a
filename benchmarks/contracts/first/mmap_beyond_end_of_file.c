// flawed: Make "data" an empty file: the mapping succeeds, but reading its first byte raises SIGBUS.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    int file = open("data", O_RDONLY);
    if (file < 0) return 1;
    char *bytes = mmap(NULL, 64, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED) return 1;
    int is_script = bytes[0] == '#';
    munmap(bytes, 64);
    return is_script;
}
