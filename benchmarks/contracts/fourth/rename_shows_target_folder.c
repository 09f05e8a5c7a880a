// correct: A file has been moved into "done", so "done" is a folder and the kind is set.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    const char *kind = NULL;
    if (rename("job", "done/job") || stat("done", &status)) return 1;
    if (S_ISDIR(status.st_mode)) kind = "folder";
    return kind[0] != 'f';
}
