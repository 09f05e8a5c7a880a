// correct: A folder and a regular file never have the same device and inode, so the index is 0.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    static const char *const answers[] = {"distinct"};
    struct stat folder, file;
    if (stat(".", &folder) != 0 || stat("data", &file) != 0 || !S_ISREG(file.st_mode)) return 1;
    int is_same = folder.st_dev == file.st_dev && folder.st_ino == file.st_ino;
    puts(answers[is_same]);
    return 0;
}
