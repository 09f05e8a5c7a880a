/* getopt and getopt_long, which take options from anywhere among the arguments, as GNU's do */
#include <string.h>

#include "rave.h"

struct option { const char *name; int has_arg, *flag, val; };

char *optarg;
int optind = 1;
int opterr = 1;
int optopt = '?';

char *getenv(const char *);

static int is_strict;  /* whether the first operand ends the options, as POSIX says */
static char *letters; /* the rest of a group such as -abc */
static int passed;    /* how many operands stand just before optind */
static int left_at;   /* what optind was after the last argument that was taken */
static int taken;     /* how many arguments the last call took from behind those */

/* Move those arguments in front of the operands. glibc does so only when it is called again. */
static void keep_operands_last(char **argv) {
    for (; taken; taken--) {
        char *option = argv[optind - taken];
        for (int at = optind - taken; at > optind - taken - passed; at--) argv[at] = argv[at - 1];
        if (passed) argv[optind - taken - passed] = option;
    }
}

static char *next_argument(char **argv) { return taken += passed > 0, left_at = optind + 1, argv[optind++]; }

static int missing(const char *known) { return known[*known == '+' || *known == '-'] == ':' ? ':' : '?'; }

static int long_option(int argc, char **argv, char *name, const char *known,
                       const struct option *options, int *index) {
    size_t length = strcspn(name, "=");
    const struct option *found = NULL;
    int matches = 0;
    for (const struct option *each = options; each->name; each++) {
        if (strncmp(each->name, name, length)) continue;
        int is_synonym = found && found->has_arg == each->has_arg && found->flag == each->flag && found->val == each->val;
        if (!is_synonym || strlen(each->name) == length) found = each, matches++;
        if (strlen(each->name) == length) {
            matches = 1;
            break;
        }
    }
    if (matches != 1 || (name[length] && !found->has_arg)) return optopt = matches == 1 ? found->val : 0, '?';
    if (name[length]) optarg = name + length + 1;
    else if (found->has_arg == 1 && optind == argc) return optopt = found->val, missing(known);
    else if (found->has_arg == 1) optarg = next_argument(argv);
    if (index) *index = found - options;
    if (!found->flag) return found->val;
    *found->flag = found->val;
    return 0;
}

static int short_option(int argc, char **argv, const char *known) {
    char letter = *letters++;
    const char *entry = letter == ':' || letter == ';' ? NULL : strchr(known + (*known == '+' || *known == '-'), letter);
    int takes_value = entry && entry[1] == ':';
    if (takes_value && *letters) optarg = letters;
    if (takes_value || !*letters) {
        letters = NULL;
        next_argument(argv);
    }
    if (!entry) return optopt = letter, '?';
    if (takes_value && !optarg && entry[2] != ':') {
        if (optind == argc) return optopt = letter, missing(known);
        optarg = next_argument(argv);
    }
    return letter;
}

int getopt_long(int argc, char **argv, const char *known, const struct option *options, int *index) {
    static int has_started;
    static char first_ordering;
    char ordering = *known == '+' || *known == '-' ? *known : 0;
    if (!has_started || !optind) first_ordering = ordering;
    if (ordering != first_ordering || strstr(known, "W;")) __rave_approximate("a rare use of getopt");
    if (!has_started) optopt = 0, has_started = 1;
    optarg = NULL;
    if (!optind) optind = 1, letters = NULL, passed = taken = 0;
    if (passed && optind != left_at) __rave_approximate("where getopt puts operands after optind was changed");
    if (!letters) keep_operands_last(argv);
    while (!letters) {
        char *argument = optind < argc ? argv[optind] : NULL;
        int is_option = argument && argument[0] == '-' && argument[1];
        if (is_option && argument[1] == '-' && !argument[2]) {
            next_argument(argv);
            keep_operands_last(argv);
            argument = NULL;
        }
        if (!argument || (!is_option && *known != '-' && (*known == '+' || is_strict || (optind + 1 < argc && getenv("POSIXLY_CORRECT"))))) {
            optind -= passed, passed = 0;
            return -1;
        }
        if (!is_option && *known == '-') return optarg = argv[optind++], 1;
        if (!is_option) optind++, passed++;
        else if (options && argument[1] == '-')
            return long_option(argc, argv, next_argument(argv) + 2, known, options, index);
        else letters = argument + 1;
    }
    return short_option(argc, argv, known);
}

int getopt(int argc, char **argv, const char *known) {
    return getopt_long(argc, argv, known, NULL, NULL);
}

int __posix_getopt(int argc, char **argv, const char *known) {
    is_strict = 1;
    return getopt(argc, argv, known);
}
