// correct: strtod takes the parentheses after "nan" as well, so it ends at the terminator.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *verdicts[] = {"whole"};
    char *end;
    double value = strtod("nan(1)", &end);
    printf("%f is %s\n", value, verdicts[*end != '\0']);
    return 0;
}
