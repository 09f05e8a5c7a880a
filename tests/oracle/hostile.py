"""Patterns whose fault shows only in the hostile world. Their correct forms hold in both."""

from dataclasses import dataclass
from textwrap import dedent

from oracle import world
from oracle.draft import Draft
from oracle.patterns import Pattern


@dataclass(frozen=True)
class Hazard:
    """A pattern that may also use `$F`, the name of a file, but takes no values from input."""

    name: str
    triggers: str
    """The settings of `world`, each of which shows the fault."""
    code: str
    file_exists: bool = True
    """In the friendly world."""
    weight: int = 1
    failed_allocation: int = 0

    def add_to(self, draft: Draft, faulty: bool) -> None:
        file = draft.fresh("file")
        if "$F" in self.code:
            draft.files[file] = world.CONTENT if self.file_exists else None
        if "stdin" in self.triggers and draft.stdin is None:
            draft.stdin = (world.CONTENT, "7\n")
        trigger = (draft.random.choice(world.settings(self.triggers)), file)
        if faulty:
            draft.trigger = trigger
        else:
            draft.hazards.append(trigger)
        code = dedent(self.code).replace("$F", f'"{file}"')
        Pattern(self.name, code).add_to(draft, faulty)


_BAD_STDIN = "stdin=folder stdin=closed read"
_BAD_STDOUT = "stdout=full stdout=closed stdout=folder write=EIO write=ENOSPC"
_FILES = (
    Hazard(
        "unchecked-fopen",
        "file=missing open",
        r"""
        FILE *file = fopen($F, "r");
        [[if (file) ## ]] { printf("%d\n", fgetc(file)); fclose(file); }
        """,
    ),
    Hazard(
        "unchecked-create",
        "file=folder open=EACCES open=EROFS open=ENOSPC",
        r"""
        FILE *file = fopen($F, "w");
        [[if (file) ## ]] { fputs("saved\n", file); fclose(file); }
        """,
        file_exists=False,
    ),
    Hazard(
        "failed-read-of-file",
        "file=folder read",
        r"""
        char line[$N];
        int descriptor = open($F, O_RDONLY);
        if (descriptor < 0) return 0;
        long got = read(descriptor, line, $N - 1);
        close(descriptor);
        [[if (got < 0) return 0; ## if (!got) return 0; ## ]]
        line[got] = 0;
        puts(line);
        """,
        weight=2,
    ),
    Hazard(
        "second-read-fails",
        "read@2",
        r"""
        char head[2], rest[$N];
        int descriptor = open($F, O_RDONLY);
        if (descriptor < 0) return 0;
        long got = read(descriptor, head, 2) == 2 ? read(descriptor, rest, $N - 1) : 0;
        close(descriptor);
        [[if (got >= 0) ## ]] rest[got] = 0;
        """,
    ),
    Hazard(
        "size-by-ftell",
        "file=fifo",
        r"""
        char marks[$N] = {0};
        FILE *file = fopen($F, "r");
        if (!file) return 0;
        fseek(file, 0, SEEK_END);
        long size = ftell(file);
        fclose(file);
        if ([[size >= 0 && ## ]] size < $N) marks[size] = 1;
        """,
        weight=2,
    ),
    Hazard(
        "size-by-lseek",
        "file=fifo",
        r"""
        int descriptor = open($F, O_RDONLY);
        if (descriptor < 0) return 0;
        long size = lseek(descriptor, 0, SEEK_END);
        close(descriptor);
        [[if (size < 0) return 0; ## ]]
        printf("%ld\n", 100 / (size + 1 > 9 ? 9 : size + 1));
        """,
    ),
    Hazard(
        "error-is-not-the-end",
        "file=folder read",
        r"""
        FILE *file = fopen($F, "r");
        if (!file) return 0;
        int first = fgetc(file), counts[256] = {0};
        if ([[first != EOF ## !feof(file)]]) counts[first]++;
        fclose(file);
        """,
        weight=2,
    ),
    Hazard(
        "freed-twice-on-error",
        "file=folder read",
        r"""
        char *block = malloc($N);
        FILE *file = block ? fopen($F, "rb") : NULL;
        if (file) {
            int is_short = fread(block, 1, $N, file) < $N;
            if (is_short && ferror(file)) { free(block); [[block = NULL; ## ]] }
            fclose(file);
        }
        free(block);
        """,
    ),
    Hazard(
        "stat-promises-bytes",
        "file=folder read",
        r"""
        struct stat status;
        char text[$N];
        if (stat($F, &status) != 0 || status.st_size == 0) return 0;
        FILE *file = fopen($F, "r");
        if (!file) return 0;
        long got = (long)fread(text, 1, $N, file);
        fclose(file);
        [[if (got > 0) ## ]] text[got - 1] = 0;
        """,
    ),
    Hazard(
        "kind-of-file",
        "file=folder file=fifo",
        r"""
        struct stat status;
        int descriptor = open($F, O_RDONLY);
        if (descriptor < 0) return 0;
        const char *kind = "unknown";
        if (fstat(descriptor, &status) == 0)
            kind = S_ISREG(status.st_mode) ? "file" : [["other" ## NULL]];
        close(descriptor);
        putchar(kind[0]);
        """,
    ),
    Hazard(
        "reason-for-failed-open",
        "open=EMFILE open=ELOOP open=ENOMEM open=EPERM",
        r"""
        int descriptor = open($F, O_RDONLY);
        if (descriptor >= 0) { close(descriptor); return 0; }
        const char *why = [["other" ## NULL]];
        if (errno == ENOENT || errno == EACCES) why = "missing or denied";
        putchar(why[0]);
        """,
    ),
    Hazard(
        "exclusive-create",
        "file=regular file=folder file=fifo",
        r"""
        char *name = strdup($F);
        if (!name) return 0;
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);
        if (descriptor >= 0) close(descriptor);
        else if (errno == EEXIST) { free(name); [[return 0; ## ]] }
        free(name);
        """,
        file_exists=False,
    ),
    Hazard(
        "folder-exists",
        "file=regular file=folder",
        r"""
        int tries[ [[2 ## 1]] ] = {0};
        tries[mkdir($F, 0700) != 0 && errno == EEXIST]++;
        """,
        file_exists=False,
    ),
    Hazard(
        "append-to-existing",
        "file=regular",
        r"""
        char marks[8] = {0};
        FILE *file = fopen($F, "a");
        if (!file) return 0;
        long at = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
        fclose(file);
        if (at >= 0 && at < [[8 ## 19]]) marks[at] = 1;
        """,
        file_exists=False,
    ),
    Hazard(
        "read-back",
        "read write=EIO write=ENOSPC",
        r"""
        char line[$N], *got = NULL;
        FILE *file = tmpfile();
        if (!file) return 0;
        fputs("ok\n", file);
        rewind(file);
        got = fgets(line, sizeof line, file);
        fclose(file);
        [[if (got) ## ]] putchar(got[0]);
        """,
    ),
    Hazard(
        "failed-fclose",
        "close write=ENOSPC write=EDQUOT",
        r"""
        char *note = strdup("saved");
        FILE *file = note ? fopen($F, "w") : NULL;
        if (file) {
            fputs(note, file);
            if (fclose(file) != 0) { [[free(note); ## ]] return 0; }
        }
        free(note);
        """,
        file_exists=False,
    ),
    Hazard(
        "short-write",
        "write",
        r"""
        int descriptor = open($F, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        if (descriptor < 0) return 0;
        long sent = write(descriptor, "twelve bytes", $N);
        close(descriptor);
        assert(sent [[<= ## ==]] $N);
        """,
        file_exists=False,
    ),
    Hazard(
        "failed-removal",
        "file=folder unlink=EACCES unlink=EROFS unlink=EBUSY",
        r"""
        int gone = unlink($F) == 0 || errno == ENOENT;
        [[if (gone) ## ]] printf("%d\n", $N / gone);
        """,
    ),
    Hazard(
        "failed-rename",
        "rename=EACCES rename=EROFS rename=ENOSPC",
        r"""
        int moved = rename($F, $F ".old") == 0 || errno == ENOENT;
        [[if (moved) ## ]] printf("%d\n", $N % moved);
        """,
    ),
    Hazard(
        "failed-readdir",
        "readdir",
        r"""
        DIR *folder = opendir(".");
        if (!folder) return 0;
        struct dirent *entry = readdir(folder);
        [[if (entry) ## ]] putchar(entry->d_name[0]);
        closedir(folder);
        """,
    ),
)
_STREAMS = (
    Hazard(
        "failed-read-of-stdin",
        _BAD_STDIN,
        r"""
        char line[$N];
        long got = read(0, line, sizeof line - 1);
        [[if (got >= 0) ## if (got != 0) ## ]] line[got] = 0;
        """,
        weight=2,
    ),
    Hazard(
        "error-on-stdin",
        _BAD_STDIN,
        r"""
        char line[$N], *got = fgets(line, sizeof line, stdin);
        if ([[!got ## feof(stdin)]]) return 0;
        putchar(got[0]);
        """,
        weight=2,
    ),
    Hazard(
        "error-on-getline",
        _BAD_STDIN,
        r"""
        char *line = NULL, marks[$N] = {0};
        size_t room = 0;
        long length = getline(&line, &room, stdin);
        free(line);
        if ([[length >= 0 ## !feof(stdin)]] && length < $N) marks[length] = 1;
        """,
    ),
    Hazard(
        "stdin-does-not-seek",
        "stdin=pipe stdin=closed",
        r"""
        char marks[$N] = {0};
        long at = ftell(stdin);
        if ([[at >= 0 && ## ]] at < $N) marks[at] = 1;
        """,
    ),
    Hazard(
        "kind-of-stdin",
        "stdin=pipe stdin=folder",
        r"""
        struct stat status;
        int counts[ [[2 ## 1]] ] = {0};
        if (fstat(0, &status) == 0) counts[S_ISFIFO(status.st_mode) || S_ISDIR(status.st_mode)]++;
        """,
    ),
    Hazard(
        "short-read",
        "stdin=trickle",
        r"""
        char pair[2];
        long got = read(0, pair, 2);
        if (got [[== 2 ## > 0]]) printf("%ld\n", $N / (got - 1));
        """,
    ),
    Hazard(
        "failed-flush",
        _BAD_STDOUT,
        r"""
        char *line = strdup("result");
        if (!line) return 0;
        if (puts(line) < 0 || fflush(stdout) != 0) { free(line); [[return 0; ## ]] }
        free(line);
        """,
    ),
    Hazard(
        "failed-write-to-stdout",
        _BAD_STDOUT,
        r"""
        char text[] = "some output\n";
        long sent = write(1, text, $N);
        [[if (sent >= 0) ## ]] text[sent] = 0;
        """,
    ),
    Hazard(
        "redirected-stdout",
        "stdout=file stdout=pipe",
        r"""
        struct stat status;
        int counts[ [[2 ## 1]] ] = {0};
        if (fstat(1, &status) == 0) counts[!S_ISCHR(status.st_mode)]++;
        """,
    ),
    Hazard(
        "low-descriptor",
        "stdin=closed stdout=closed",
        r"""
        char used[8] = {0};
        int descriptor = open($F, O_RDONLY);
        if (descriptor < 0) return 0;
        close(descriptor);
        if ([[descriptor >= 3 && ## ]] descriptor < 11) used[descriptor - 3] = 1;
        """,
    ),
)
_RESOURCES = (
    Hazard(
        "failed-pipe",
        "pipe",
        r"""
        int ends[2] = {-1, -1}, made = pipe(ends) == 0;
        if (made) { close(ends[0]); close(ends[1]); }
        [[if (made) ## ]] printf("%d\n", $N / made);
        """,
    ),
    Hazard(
        "failed-dup",
        "dup",
        r"""
        char used[64] = {0};
        int copy = dup(2);
        if ([[copy >= 0 && ## ]] copy < 64) used[copy] = 1;
        if (copy >= 0) close(copy);
        """,
    ),
    Hazard(
        "failed-getcwd",
        "getcwd=ENOMEM",
        r"""
        char room[4096], *here = getcwd(room, sizeof room);
        if ([[!here ## !here && errno == ERANGE]]) return 0;
        putchar(here[0]);
        """,
    ),
    Hazard(
        "failed-thread",
        "spawn",
        r"""
        static void *fill@(void *place) { *(int *)place = 1; return NULL; }
        ---
        int parts = 0;
        pthread_t thread;
        if (pthread_create(&thread, NULL, fill@, &parts) == 0) pthread_join(thread, NULL);
        [[if (parts) ## ]] printf("%d\n", $N / parts);
        """,
    ),
)
HAZARDS = _FILES + _STREAMS + _RESOURCES
