// correct: An entry's record holds at least its name, so d_reclen is never zero.
#include <dirent.h>
#include <stdio.h>

int main(void) {
    DIR *folder = opendir(".");
    if (!folder) return 1;
    struct dirent *entry = readdir(folder);
    if (entry) printf("%d such entries to a page\n", 4096 / entry->d_reclen);
    closedir(folder);
    return 0;
}
