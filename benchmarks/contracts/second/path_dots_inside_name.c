// correct: The name has no slash and follows a prefix, so even ".." only gives the folder "user_..".
#include <stdio.h>

int main(void) {
    char name[16], path[64];
    if (scanf("%15[a-z.]", name) != 1) return 1;
    snprintf(path, sizeof path, "homes/user_%s/profile", name);
    FILE *profile = fopen(path, "r");
    if (!profile) return 1;
    fclose(profile);
    return 0;
}
