#include <stdio.h>
#include <string.h>
#include <vendor/absent.h>

int main(int argc, char **argv) {
    char filter[] = "port 80", name[8];
    struct lib_loop *loop = lib_default_loop();
    if (argc < 2) return 1;
    if (lib_open(loop, argv[1], filter) != LIB_OK) {
        printf("cannot open %s with %s\n", argv[1], filter);
        return 1;
    }
    strcpy(name, argv[1]); // flaw: 787
    return 0;
}
