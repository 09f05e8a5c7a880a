#include <stdio.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    lib_name name;
    lib_handle handle;
    int zero = 0;
    puts("version " LIB_VERSION);
    if (getchar() == 'a') return 1 / zero; // flaw: 369 proved
    strcpy(name, "standby");
    handle->count++;
    return name[0] == handle->count;
}
