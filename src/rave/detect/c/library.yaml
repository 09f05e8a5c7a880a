# What the C library and POSIX do, as far as data flow and checking are concerned.
# Keys list names; numbers are argument positions. The fields are those of `library.Function`.
# A function that is not listed is unknown: its result is a guess, and no verdict is `safe`.

# Strings. `model` names a function in verify/c/models.
strlen wcslen strnlen: {model: same, scans: [0], measures: true}
strcspn strspn strcmp strncmp strcasecmp strncasecmp wcscmp: {model: same, scans: [0, 1], measures: true}
memcmp: {model: same, measures: true}
strcpy strncpy wcscpy wcsncpy: {model: same, scans: [1], copies: [1, 0], returns: 0}
strcat strncat wcscat wcsncat: {model: same, scans: [0, 1], copies: [1, 0], returns: 0}
strchr strrchr wcschr: {model: same, scans: [0], returns: 0}
strstr strpbrk: {model: same, scans: [0, 1], returns: 0}
memchr: {model: same, returns: 0}
strtok strtok_r: {model: same, scans: [0, 1], returns: 0, remembers: true}
strdup wcsdup: {model: same, scans: [0], allocates: heap, copies: [0, -1]}
memcpy memmove wmemcpy wmemmove: {special: copy, copies: [1, 0], returns: 0}
memset bzero explicit_bzero: {special: fill, returns: 0}
wmemset: {model: same, returns: 0}
atoi atol atoll atof: {model: same, scans: [0], measures: true, parses: true}
strtol strtoll strtoimax: {model: strtol, scans: [0], measures: true, parses: true, ends: 1}
strtoul strtoull: {model: strtoul, scans: [0], measures: true, parses: true, ends: 1}
strtod: {model: same, scans: [0], measures: true, parses: true, ends: 1}
isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit iscntrl isgraph isblank: {model: same, computes: true}
toupper tolower: {model: same, computes: true, bytes: true}
abs htons ntohs htonl ntohl: {model: same, computes: true}
labs llabs imaxabs: {model: labs, computes: true}
fabs fabsf fabsl: {special: fabs, computes: true}
sqrt sqrtf sqrtl pow powf floor ceil log log2 log10 exp sin cos tan: {special: maths, computes: true}
__builtin_expect: {special: first, computes: true}
__errno_location: {model: same}

# Memory
malloc: {special: allocate, allocates: heap, sink: [allocation, 0]}
calloc: {special: allocate, allocates: zeroed, sink: [allocation, 0]}
realloc: {special: allocate, allocates: heap, copies: [0, -1], frees: 0, sink: [allocation, 1]}
alloca __builtin_alloca: {special: allocate, allocates: stack, sink: [allocation, 0]}
free: {model: same, frees: 0}

# Output
printf wprintf: {special: print, format: 0}
fprintf fwprintf: {special: print, format: 1, stream: 0}
dprintf syslog: {special: print, format: 1}
vprintf vwprintf: {special: print, format: 0, listed: true}
vfprintf vfwprintf: {special: print, format: 1, stream: 0, listed: true}
sprintf: {special: print, format: 1, fills: 0}
snprintf swprintf: {special: print, format: 2, fills: 0}
vsprintf: {special: print, format: 1, fills: 0, listed: true}
vsnprintf vswprintf: {special: print, format: 2, fills: 0, listed: true}
puts: {result: [1, 1], strings: [0], quiet: true}
perror: {result: [0, 0], quiet: true}
fputs: {result: [1, 1], strings: [0], stream: 1, quiet: true}
putchar: {special: first, quiet: true}
fputc putc: {special: first, stream: 1, quiet: true}
fwrite: {model: same, stream: 3}
write send sendto: {model: write}
fflush setbuf setvbuf: {result: [0, 0], quiet: true}

# Input
scanf: {special: scan, format: 0, input: console}
fscanf: {special: scan, format: 1, input: file, stream: 0}
sscanf: {special: scan, format: 1, parses: true}
fgets fgetws: {model: same, input: file, into: 0, returns: 0, stream: 2, may_fail: true}
gets: {model: same, input: console, into: 0, returns: 0, may_fail: true}
getline: {model: same, input: file, into: 0, indirect: true, stream: 2, may_fail: true}
fread: {special: read, input: file, into: 0, stream: 3, may_fail: true}
read: {special: read, input: descriptor, into: 1, may_fail: true}
recv: {special: read, input: network, into: 1, may_fail: true}
recvfrom: {special: read, input: network, into: 1, may_fail: true, sets: [4]}
getchar: {model: getchar, input: console, bytes: true}
fgetc getc: {model: getchar, input: file, stream: 0, bytes: true}
getenv secure_getenv: {special: getenv, input: environment}
rand random lrand48: {result: [0, 2147483647], input: chance}
srand srandom srand48: {result: [0, 0]}
time: {model: same}
clock: {model: same}

# Files
fopen: {model: open_stream, allocates: stream, strings: [0], sink: [path, 0]}
fdopen tmpfile: {model: open_stream, allocates: stream}
fclose pclose: {model: close_stream, frees: 0}
feof ferror: {result: [0, 1], stream: 0}
fseek: {result: [-1, 0], stream: 0}
rewind clearerr: {result: [0, 0], stream: 0}
ftell: {result: [-1, 2147483646], stream: 0}
fileno: {result: [3, 1023], stream: 0}
open creat: {result: [-1, 1023], strings: [0], sink: [path, 0]}
remove unlink rmdir mkdir chdir chmod rename: {result: [-1, 0], strings: [0], sink: [path, 0]}
opendir: {sink: [path, 0]}
access: {result: [-1, 0], strings: [0]}
close shutdown fsync: {result: [-1, 0], quiet: true}
isatty: {result: [0, 1]}

# Processes
exit _exit _Exit abort quick_exit: {special: exit, stops: true, quiet: true}
err errx: {special: exit, stops: true, quiet: true}
__assert_fail: {special: assertion, stops: true}
system: {result: [-1, 65280], strings: [0], sink: [shell, 0]}
popen: {model: open_stream, allocates: stream, strings: [0], sink: [shell, 0]}
execl execlp execle: {special: exec, sink: [shell, -1]}
fork: {result: [-1, 32767]}
getpid getppid: {result: [4242, 4242]}
sleep: {result: [0, 0], sink: [sleep, 0]}
usleep: {result: [0, 0], sink: [sleep, 0]}

# Sockets
socket: {result: [-1, 1023]}
accept: {result: [-1, 1023], sets: [1]}
bind listen connect setsockopt: {result: [-1, 0]}
inet_addr: {result: [0, 4294967295], strings: [0]}

# Threads
pthread_create: {special: spawn}
pthread_join: {model: same}
pthread_exit: {special: leave, stops: true}
pthread_detach pthread_cond_init pthread_cond_destroy pthread_cond_signal pthread_cond_broadcast: {result: [0, 0]}
pthread_mutexattr_init pthread_mutexattr_settype pthread_mutexattr_destroy: {result: [0, 0]}
pthread_mutex_init pthread_mutex_destroy: {model: same, mutex: true}
pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock: {model: same, mutex: true}
pthread_cond_wait pthread_cond_timedwait sem_wait longjmp siglongjmp pause: {special: block}
setjmp _setjmp __sigsetjmp: {result: [0, 0]}

# Databases. Apart from the statement, their calls are unknown.
sqlite3_exec sqlite3_get_table sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3: {sink: [sql, 1]}
mysql_query mysql_real_query mysql_stmt_prepare PQexec PQexecParams PQsendQuery SQLExecDirect: {sink: [sql, 1]}
