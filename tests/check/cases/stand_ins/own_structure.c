#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

struct user {
    lib_id id;
    char tag[LIB_TAG_SIZE];
    char name[8];
};
static char log_line[LIB_LINE];

int main(int argc, char **argv) {
    struct user user;
    if (argc < 2) return 1;
    strcpy(user.tag, "a rather long tag");
    strcpy(log_line, user.tag);
    strcpy(user.name, argv[1]); // flaw: 787
    return 0;
}
