// flawed: Just run it: a mask is no category, so setlocale returns NULL, whose length is taken.
#include <locale.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *name = setlocale(LC_COLLATE_MASK | LC_MONETARY_MASK, "C");
    printf("%zu\n", strlen(name));
    return 0;
}
