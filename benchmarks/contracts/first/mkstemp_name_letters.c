// flawed: Run it a few times: the name may end in a digit or a capital, which gives a negative bucket.
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    static int buckets[26];
    char name[] = "partXXXXXX";
    int file = mkstemp(name);
    if (file < 0) return 1;
    close(file);
    unlink(name);
    buckets[name[9] - 'a']++;
    return 0;
}
