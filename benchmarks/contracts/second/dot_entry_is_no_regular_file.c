// correct: The entry "." is never a regular file, so a regular file's name has a character after a leading dot.
#include <dirent.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    DIR *here = opendir(".");
    if (!here) return 1;
    struct dirent *entry = readdir(here);
    if (entry && entry->d_type == DT_REG && entry->d_name[0] == '.')
        printf("%zu such names fit\n", 4096 / (strlen(entry->d_name) - 1));
    closedir(here);
    return 0;
}
