#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node *head = malloc(sizeof *head);
#ifdef FIXED
    if (!head) return 1;
#endif
    head->value = 1;
    head->next = NULL;
    free(head);
    return 0;
}
