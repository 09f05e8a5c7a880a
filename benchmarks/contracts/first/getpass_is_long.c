// flawed: Answer the prompt with 300 characters, which glibc returns in full.
#include <string.h>
#include <unistd.h>

int main(void) {
    char password[256];
    const char *typed = getpass("Password: ");
    if (!typed) return 1;
    strcpy(password, typed);
    return password[0] == '\0';
}
