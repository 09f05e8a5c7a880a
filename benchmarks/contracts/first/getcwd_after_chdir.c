// correct: After a successful change to the root folder, getcwd gives "/", which fits.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    char path[256], prompt[8];
    if (chdir("/") != 0 || !getcwd(path, sizeof path)) return 1;
    strcpy(prompt, path);
    puts(prompt);
    return 0;
}
