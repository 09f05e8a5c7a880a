// flawed: Give it 3,000 digits and make scanf's allocation for them fail: it gives EOF with neither flag set, so the reason is NULL.
#include <stdio.h>

int main(void) {
    const char *reason = NULL;
    double value;
    if (scanf("%lf", &value) != EOF) return 0;
    if (feof(stdin)) reason = "end of input";
    if (ferror(stdin)) reason = "read error";
    return reason[0];
}
