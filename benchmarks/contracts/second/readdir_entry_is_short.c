// flawed: Put 3,000 files in "spool": an entry is only d_reclen long, so copying a whole struct reads beyond the folder's buffer.
#include <dirent.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    struct dirent copy, *entry;
    DIR *spool = opendir("spool");
    if (!spool) return 1;
    while ((entry = readdir(spool))) {
        memcpy(&copy, entry, sizeof copy);
        putchar(copy.d_name[0]);
    }
    closedir(spool);
    return 0;
}
