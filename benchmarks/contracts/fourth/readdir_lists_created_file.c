// correct: The file was made before the folder was opened, so a listing without an error has it and the divisor is one.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    int found = 0, job = open("spool/17", O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (job < 0 || close(job)) return 1;
    DIR *spool = opendir("spool");
    if (!spool) return 1;
    struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(spool);
        if (entry && strcmp(entry->d_name, "17") == 0) found = 1;
    } while (entry);
    int error = errno;
    closedir(spool);
    return error ? 1 : 100 / found != 100;
}
