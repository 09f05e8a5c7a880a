// flawed: Make "data" a folder on ext4, whose end is at LONG_MAX, so that adding room for the terminator overflows.
#include <stdio.h>

int main(void) {
    FILE *data = fopen("data", "rb");
    if (!data) return 1;
    if (fseek(data, 0, SEEK_END) == 0) {
        long size = ftell(data);
        if (size >= 0) printf("needs %ld bytes\n", size + 1);
    }
    fclose(data);
    return 0;
}
