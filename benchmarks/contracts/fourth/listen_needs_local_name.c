// correct: A local socket cannot listen before it is bound, so the index is 0.
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
    static const char *const states[] = {"has no name"};
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (server < 0) return 1;
    int is_listening = listen(server, 1) == 0;
    close(server);
    puts(states[is_listening]);
    return 0;
}
