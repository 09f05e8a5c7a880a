// flawed: Run it without a file "settings": %m gives "No such file or directory", which does not fit.
#include <stdio.h>

int main(void) {
    char message[16];
    FILE *settings = fopen("settings", "r");
    if (settings) return fclose(settings) != 0;
    sprintf(message, "open: %m");
    puts(message);
    return 1;
}
