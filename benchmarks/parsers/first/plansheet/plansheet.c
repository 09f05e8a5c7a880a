/* plansheet - read a project plan from standard input and print its schedule.
 *
 *     project Garden shed
 *     start 2024-03-01
 *     person ann 80            # percentage of full time
 *     task base 3d             # effort in h, d or w
 *     owner ann
 *     task walls 2w
 *     needs base
 *     tags wood,outdoor
 *     note Order the timber early.
 *     done 25
 *     rename walls frame
 *     leave ann
 */
#define _POSIX_C_SOURCE 200809L

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINE 256
#define MAX_ID 24
#define MAX_TASKS 200
#define MAX_NEEDS 8
#define MAX_TAGS 6
#define BAR_WIDTH 20
#define DAY_HOURS 8

struct date {
    int year, month, day;
};

struct person {
    struct person *next;
    char name[MAX_ID];
    int share;
};

struct task {
    char id[MAX_ID];
    long hours;
    int done;
    struct person *owner;
    char needs[MAX_NEEDS][MAX_ID];
    int need_count;
    char *note;
    long begin, end; /* days from the start; end is -1 until scheduled */
    int tag_count;
    char *tags[MAX_TAGS];
};

struct plan {
    char *title;
    struct date start;
    struct person *people;
    struct task *tasks[MAX_TASKS];
    int task_count;
    struct task *current;
    unsigned long line;
};

static int problem(const struct plan *plan, const char *message)
{
    fprintf(stderr, "plansheet: line %lu: %s\n", plan->line, message);
    return -1;
}

static char *trim(char *s)
{
    size_t n;

    while (isspace((unsigned char)*s))
        s++;
    n = strlen(s);
    while (n > 0 && isspace((unsigned char)s[n - 1]))
        s[--n] = '\0';
    return s;
}

/* Cuts the next word off *rest; returns "" at the end of the line. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t");
    char *end = word + strcspn(word, " \t");

    if (*end != '\0')
        *end++ = '\0';
    *rest = end + strspn(end, " \t");
    return word;
}

static int valid_id(const char *s)
{
    size_t n;

    for (n = 0; s[n]; n++)
        if (!isalnum((unsigned char)s[n]) && s[n] != '-' && s[n] != '_')
            return 0;
    return n > 0 && n < MAX_ID;
}

static int parse_percent(const char *s, int *out)
{
    char *end;
    long v = strtol(s, &end, 10);

    if (end == s || (*end && strcmp(end, "%") != 0) || v < 0 || v > 100)
        return -1;
    *out = (int)v;
    return 0;
}

static int parse_effort(const char *s, long *hours)
{
    char *end;
    long v = strtol(s, &end, 10);

    if (end == s || v < 0 || v > 999)
        return -1;
    if (strcmp(end, "w") == 0)
        v *= 5 * DAY_HOURS;
    else if (strcmp(end, "d") == 0)
        v *= DAY_HOURS;
    else if (strcmp(end, "h") != 0)
        return -1;
    *hours = v;
    return 0;
}

static int month_length(int year, int month)
{
    static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

    return days[month - 1] + (month == 2 && leap);
}

static struct date add_days(struct date d, long n)
{
    n += d.day;
    while (n > month_length(d.year, d.month)) {
        n -= month_length(d.year, d.month);
        if (++d.month > 12) {
            d.month = 1;
            d.year++;
        }
    }
    d.day = (int)n;
    return d;
}

static struct task *find_task(const struct plan *plan, const char *id)
{
    int i;

    for (i = 0; i < plan->task_count; i++)
        if (strcmp(plan->tasks[i]->id, id) == 0)
            return plan->tasks[i];
    return NULL;
}

static struct person **find_person(struct plan *plan, const char *name)
{
    struct person **link = &plan->people;

    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static int do_project(struct plan *plan, char *args)
{
    char *title = strdup(args);

    if (!title)
        return problem(plan, "out of memory");
    free(plan->title);
    plan->title = title;
    return 0;
}

static int do_start(struct plan *plan, char *args)
{
    struct date d;

    if (sscanf(args, "%4d-%2d-%2d", &d.year, &d.month, &d.day) < 2)
        return problem(plan, "expected a date");
    if (d.year < 1900 || d.month < 1 || d.month > 12)
        return problem(plan, "no such month");
    if (d.day < 1 || d.day > month_length(d.year, d.month))
        return problem(plan, "no such day");
    plan->start = d;
    return 0;
}

static int do_person(struct plan *plan, char *args)
{
    char *name = next_word(&args);
    struct person **link = find_person(plan, name);
    int share = 100;

    if (!valid_id(name) || *link)
        return problem(plan, "bad or repeated name");
    if (*args && parse_percent(args, &share) != 0)
        return problem(plan, "expected a percentage");
    *link = calloc(1, sizeof **link);
    if (!*link)
        return problem(plan, "out of memory");
    strcpy((*link)->name, name);
    (*link)->share = share;
    return 0;
}

/* The person's open work goes back to the pool. */
static int do_leave(struct plan *plan, char *args)
{
    struct person **link = find_person(plan, args);
    struct person *person = *link;
    int i;

    if (!person)
        return problem(plan, "no such person");
    for (i = 0; i < plan->task_count; i++)
        if (plan->tasks[i]->owner == person && plan->tasks[i]->done < 100)
            plan->tasks[i]->owner = NULL;
    *link = person->next;
    free(person);
    return 0;
}

static int do_task(struct plan *plan, char *args)
{
    char *id = next_word(&args);
    struct task *task;
    long hours;

    if (!valid_id(id) || find_task(plan, id))
        return problem(plan, "bad or repeated task name");
    if (parse_effort(args, &hours) != 0)
        return problem(plan, "expected an effort such as 3d");
    if (plan->task_count == MAX_TASKS)
        return problem(plan, "too many tasks");
    task = calloc(1, sizeof *task);
    if (!task)
        return problem(plan, "out of memory");
    strcpy(task->id, id);
    task->hours = hours;
    task->end = -1;
    plan->tasks[plan->task_count++] = task;
    plan->current = task;
    return 0;
}

static int do_owner(struct plan *plan, char *args)
{
    struct person *person = *find_person(plan, args);

    if (!person)
        return problem(plan, "no such person");
    plan->current->owner = person;
    return 0;
}

/* A task may name tasks that are defined further down. */
static int do_needs(struct plan *plan, char *args)
{
    struct task *task = plan->current;

    while (*args) {
        char *id = next_word(&args);

        if (!valid_id(id) || strcmp(id, task->id) == 0)
            return problem(plan, "bad task name");
        if (task->need_count == MAX_NEEDS)
            return problem(plan, "too many prerequisites");
        strcpy(task->needs[task->need_count++], id);
    }
    return 0;
}

static int do_tags(struct plan *plan, char *args)
{
    struct task *task = plan->current;
    char *state, *tag;
    int seen = 0;

    for (tag = strtok_r(args, ", ", &state); tag; tag = strtok_r(NULL, ", ", &state)) {
        char *copy;

        if (!valid_id(tag))
            return problem(plan, "bad tag");
        if (++seen > MAX_TAGS)
            return problem(plan, "too many tags");
        if (!(copy = strdup(tag)))
            return problem(plan, "out of memory");
        task->tags[task->tag_count++] = copy;
    }
    return 0;
}

/* Several notes on one task are joined into a paragraph. */
static int do_note(struct plan *plan, char *args)
{
    struct task *task = plan->current;
    size_t used = task->note ? strlen(task->note) : 0;
    size_t len = strlen(args);
    char *note = realloc(task->note, used + len + 1);

    if (!note)
        return problem(plan, "out of memory");
    if (used > 0)
        note[used++] = ' ';
    memcpy(note + used, args, len + 1);
    task->note = note;
    return 0;
}

static int do_done(struct plan *plan, char *args)
{
    if (*args == '\0')
        plan->current->done = 100;
    else if (parse_percent(args, &plan->current->done) != 0)
        return problem(plan, "expected a percentage");
    return 0;
}

static int do_rename(struct plan *plan, char *args)
{
    char *from = next_word(&args);
    char *to = next_word(&args);
    struct task *task = find_task(plan, from);
    int i, j;

    if (!valid_id(from) || !valid_id(to) || find_task(plan, to))
        return problem(plan, "bad or repeated task name");
    memcpy(task->id, to, strlen(to) + 1);
    for (i = 0; i < plan->task_count; i++)
        for (j = 0; j < plan->tasks[i]->need_count; j++)
            if (strcmp(plan->tasks[i]->needs[j], from) == 0)
                strcpy(plan->tasks[i]->needs[j], to);
    return 0;
}

static const struct {
    const char *word;
    int in_task;
    int (*run)(struct plan *, char *);
} directives[] = {
    {"project", 0, do_project},
    {"start", 0, do_start},
    {"person", 0, do_person},
    {"leave", 0, do_leave},
    {"task", 0, do_task},
    {"rename", 0, do_rename},
    {"owner", 1, do_owner},
    {"needs", 1, do_needs},
    {"tags", 1, do_tags},
    {"note", 1, do_note},
    {"done", 1, do_done},
};

static int parse_line(struct plan *plan, char *line)
{
    char *word;
    size_t i;

    line[strcspn(line, "#")] = '\0';
    line = trim(line);
    word = next_word(&line);
    if (*word == '\0')
        return 0;
    for (i = 0; i < sizeof directives / sizeof directives[0]; i++) {
        if (strcmp(word, directives[i].word) != 0)
            continue;
        if (directives[i].in_task && !plan->current)
            return problem(plan, "this line belongs under a task");
        return directives[i].run(plan, line);
    }
    return problem(plan, "unknown directive");
}

static int read_plan(struct plan *plan, FILE *in)
{
    char line[MAX_LINE];

    while (fgets(line, sizeof line, in)) {
        plan->line++;
        if (!strchr(line, '\n') && !feof(in))
            return problem(plan, "line is too long");
        if (parse_line(plan, line) != 0)
            return -1;
    }
    return ferror(in) ? problem(plan, "read error") : 0;
}

static long days_left(const struct task *task)
{
    long work = task->hours * (100 - task->done);
    long per_day;

    if (work == 0)
        return 0;
    per_day = DAY_HOURS * (task->owner ? task->owner->share : 100);
    return (work + per_day - 1) / per_day;
}

static int schedule(struct plan *plan, struct task *task)
{
    int i;

    if (task->end >= 0)
        return 0;
    for (i = 0; i < task->need_count; i++) {
        struct task *before = find_task(plan, task->needs[i]);

        if (!before) {
            fprintf(stderr, "plansheet: %s needs unknown task %s\n", task->id, task->needs[i]);
            return -1;
        }
        if (schedule(plan, before) != 0)
            return -1;
        if (before->end > task->begin)
            task->begin = before->end;
    }
    task->end = task->begin + days_left(task);
    return 0;
}

static void print_day(const struct plan *plan, long offset)
{
    struct date d = add_days(plan->start, offset);

    printf("%04d-%02d-%02d", d.year, d.month, d.day);
}

static void print_heading(const struct plan *plan)
{
    const char *title = plan->title ? plan->title : "Untitled";
    char heading[80];
    int i, n;

    n = sprintf(heading, "%s (%d tasks)", title, plan->task_count);
    puts(heading);
    for (i = 0; i < n; i++)
        putchar('=');
    putchar('\n');
}

static void print_task(const struct plan *plan, const struct task *task)
{
    char bar[BAR_WIDTH + 1];
    char owner[MAX_ID + 1] = "";
    int i;

    for (i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < task->done * BAR_WIDTH / 100 ? '#' : '.';
    bar[BAR_WIDTH] = '\0';
    if (task->owner) {
        owner[0] = '@';
        strcpy(owner + 1, task->owner->name);
    }
    printf("%-*s ", MAX_ID, task->id);
    print_day(plan, task->begin);
    fputs(" to ", stdout);
    print_day(plan, task->end);
    printf(" [%s] %s", bar, owner);
    for (i = 0; i < task->tag_count; i++)
        printf(" +%s", task->tags[i]);
    putchar('\n');
    if (task->note)
        printf("    %s\n", task->note);
}

static void print_workload(const struct plan *plan)
{
    const struct person *person;
    int i;

    for (person = plan->people; person; person = person->next) {
        long hours = 0;

        for (i = 0; i < plan->task_count; i++)
            if (plan->tasks[i]->owner == person)
                hours += plan->tasks[i]->hours;
        printf("%s: %ld hours at %d%%\n", person->name, hours, person->share);
    }
}

static int report(struct plan *plan)
{
    long finish = 0;
    int i;

    for (i = 0; i < plan->task_count; i++) {
        if (schedule(plan, plan->tasks[i]) != 0)
            return -1;
        if (plan->tasks[i]->end > finish)
            finish = plan->tasks[i]->end;
    }
    if (finish > 36500)
        return problem(plan, "the plan takes more than a century");
    print_heading(plan);
    for (i = 0; i < plan->task_count; i++)
        print_task(plan, plan->tasks[i]);
    print_workload(plan);
    fputs("Finished on ", stdout);
    print_day(plan, finish);
    putchar('\n');
    return 0;
}

static void free_plan(struct plan *plan)
{
    int i, j;

    for (i = 0; i < plan->task_count; i++) {
        for (j = 0; j < plan->tasks[i]->tag_count; j++)
            free(plan->tasks[i]->tags[j]);
        free(plan->tasks[i]->note);
        free(plan->tasks[i]);
    }
    while (plan->people) {
        struct person *next = plan->people->next;

        free(plan->people);
        plan->people = next;
    }
    free(plan->title);
}

int main(void)
{
    struct plan plan = {.start = {2000, 1, 1}};
    int rc = read_plan(&plan, stdin);

    if (rc == 0)
        rc = report(&plan);
    free_plan(&plan);
    return rc == 0 ? 0 : 1;
}
