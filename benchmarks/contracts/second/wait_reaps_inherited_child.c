// flawed: Start it with sh -c 'sleep 0.1 & exec ./program': wait gives the inherited child, for which no job is found.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct job { pid_t pid; int is_done; };

static struct job *find(struct job *job, pid_t pid) { return job->pid == pid ? job : NULL; }

int main(void) {
    struct job job = {fork(), 0};
    if (job.pid < 0) return 1;
    if (job.pid == 0) {
        sleep(1);
        _exit(0);
    }
    pid_t ended = wait(NULL);
    if (ended < 0) return 1;
    find(&job, ended)->is_done = 1;
    printf("%d\n", job.is_done);
    return 0;
}
