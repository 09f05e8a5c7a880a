// flawed: Create "input": the open folder has taken descriptor 0, so the file gets one beyond the table.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    static const char *const roles[] = {"input", "output", "errors"};
    close(STDIN_FILENO);
    DIR *here = opendir(".");
    if (!here) return 1;
    int input = open("input", O_RDONLY);
    if (input >= 0) {
        puts(roles[input]);
        close(input);
    }
    closedir(here);
    return 0;
}
