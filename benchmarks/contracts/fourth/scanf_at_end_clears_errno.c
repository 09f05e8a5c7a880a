// flawed: Run it with empty input and no "count": scanf sets errno to zero at the end, so the NULL stream is closed.
#include <errno.h>
#include <stdio.h>

int main(void) {
    int count = 0;
    errno = 0;
    FILE *saved = fopen("count", "r");
    if (saved) return fclose(saved) != 0;
    if (scanf("%d", &count) != EOF) return 0;
    if (errno == 0) fclose(saved);
    return 1;
}
