// verdict: violated
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    FILE *file = fopen("notes.txt", "r"); // CWE-476
    int c = fgetc(file);
    fclose(file);
    return c + (int)strlen(getenv("HOME")); // CWE-476
}
