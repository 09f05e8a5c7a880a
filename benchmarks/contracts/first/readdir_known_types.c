// correct: d_type is one of the DT_ constants, and the table has a name for each of them.
#include <dirent.h>
#include <stdio.h>

int main(void) {
    const char *kinds[16] = {
        [DT_UNKNOWN] = "unknown", [DT_FIFO] = "pipe",   [DT_CHR] = "character",
        [DT_DIR] = "folder",      [DT_BLK] = "block",   [DT_REG] = "regular",
        [DT_LNK] = "link",        [DT_SOCK] = "socket", [DT_WHT] = "whiteout",
    };
    DIR *folder = opendir(".");
    if (!folder) return 1;
    struct dirent *entry = readdir(folder);
    if (entry) printf("%c\n", kinds[entry->d_type][0]);
    closedir(folder);
    return 0;
}
