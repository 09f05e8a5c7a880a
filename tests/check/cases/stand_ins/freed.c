#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/absent.h>

int main(void) {
    lib_node *node = malloc(sizeof *node);
    if (!node) return 1;
    node->value = 1;
    free(node);
    return node->value; // flaw: 416
}
