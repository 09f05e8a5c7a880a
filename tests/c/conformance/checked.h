/* Runs a probe on the checker's models. */
static int choice;
static int state; /* The observation that was matched last. */

static int choose(int count) { return choice; }
static int feed(const char *text) { return 1; }

static const char *typed(const char *text) {
    static char copy[64];
    size_t length = strlen(text);
    if (fread(copy, 1, length, stdin) != length || memcmp(copy, text, length)) _exit(0);
    return copy;
}

/* The first call enters the matcher, which the checker would otherwise call with any arguments. */
#define CHECK(entry, probe, matcher) \
    void entry(int which) { choice = which, see = matcher, matcher(-1, "", 0), probe(), _exit(0); }

int main(void) { return 0; }
