// flawed: Just run it: the line is still in the stream's buffer, so the file's size is a zero divisor.
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    FILE *log = tmpfile();
    if (!log) return 1;
    if (fputs("started\n", log) >= 0 && fstat(fileno(log), &status) == 0)
        printf("%ld such lines fit\n", 4096 / (long)status.st_size);
    fclose(log);
    return 0;
}
