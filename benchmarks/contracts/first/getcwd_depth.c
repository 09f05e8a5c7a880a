// flawed: Run it in any folder below a top-level one, so that the path has a second slash and the index is 2.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    const char *levels[] = {"none", "top"};
    char path[64];
    if (!getcwd(path, sizeof path)) return 1;
    int slashes = 1;
    if (strchr(path + 1, '/')) slashes++;
    puts(levels[slashes]);
    return 0;
}
