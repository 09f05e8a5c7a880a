// flawed: Create "data" and start it with descriptors 3 to 7 open, so that open returns 8.
#include <fcntl.h>
#include <unistd.h>

int main(void) {
    const char *names[8] = {"stdin", "stdout", "stderr"};
    int file = open("data", O_RDONLY);
    if (file < 0) return 1;
    names[file] = "data";
    close(file);
    return names[0] == NULL;
}
