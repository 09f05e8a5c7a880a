// flawed: Start it with standard input closed (<&-), so that fstat fails and the name stays NULL.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    const char *name = NULL;
    if (fstat(0, &status) == 0) name = "input";
    else perror("fstat");
    printf("%c\n", name[0]);
    return 0;
}
