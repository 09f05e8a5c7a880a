#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    char bytes[4] = {0}, *block = malloc(6);
    lib_number number;
    lib_byte octets[4], *cursor = (lib_byte *)bytes;
    lib_record record;
    int n = getchar();
    if (!block) return 1;
    lib_number_init(number);
    if (n == 'a') memcpy(bytes, &record, sizeof record);
    if (n == 'b') memcpy(bytes, octets, sizeof octets);
    if (n == 'c') cursor[3] = 1;
    if (n == 'd') ((lib_header *)block)->checksum = 0;
    if (n == 'e') bytes[sizeof(lib_byte)] = 0;
    if (n == 'f') bytes[0] = *(lib_byte *)block;
    if (n == 'g') *cursor = 1;
    free(block);
    return 0;
}
