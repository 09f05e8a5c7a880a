// verdict: violated
#include <string.h>

struct person { char name[8]; int age; };

void person_rename(struct person *person, const char *name) {
    strcpy(person->name, name); // CWE-787
}
