/* Files, descriptors and streams. What they hold are the streams of the input, in the order in
   which the program comes to them, as in libc/state/given.py. */
#include "sandbox.h"

enum { DESCRIPTORS = 64, FACTS = 16, MOST_READS_AT_END = 40, FILE_BYTES = 216 };
enum { NO_FILE = 2, BAD_DESCRIPTOR = 9, AGAIN = 11, EXISTS = 17, INVALID = 22, TOO_MANY = 24, NO_SEEK = 29 };
enum { ACCESS = 3, ONLY_WRITES = 1, CREATES = 0100, EXCLUSIVE = 0200, TRUNCATES = 01000, APPENDS = 02000, NEVER_WAITS = 04000 };
enum { REGULAR = 0100000, FOLDER = 040000, SOCKET = 0140000, DEVICE = 020000, FIFO = 010000 };
enum { PEER, MESSAGES, FROM_PROGRAM, TO_PROGRAM };

typedef struct File {
    word data, size, capacity, name;
    int type, stream, exists, is_new, known_facts;
    long facts[FACTS];
    struct File *next;
} File;

typedef struct { File *file; long position; int flags, at_end, failed, pushed, reads_at_end; } Open;

static Open *opens[DESCRIPTORS];
static File *named, *examined;
static int streams_taken = 1, standard[3][2] = {{0}, {1}, {2}};
word stdin = (word)standard[0];
word stdout = (word)standard[1];
word stderr = (word)standard[2];

int strcmp(word a, word b);

static File *new_file(int type, int takes_stream) {
    File *file = (File *)__rave_allocate(sizeof(File), LASTING);
    file->type = type, file->exists = 1, file->stream = -1;
    if (takes_stream && streams_taken < STREAMS) {
        file->stream = streams_taken++;
        file->data = PART(file->stream)->start, file->size = PART(file->stream)->length;
    }
    return file;
}

static word use(File *file) { return WORD(STREAMS_USED) |= file->stream < 0 ? 0 : 1 << file->stream; }

static int add(File *file, int flags, int descriptor) {
    while (descriptor < DESCRIPTORS && opens[descriptor]) descriptor++;
    if (descriptor == DESCRIPTORS) STOP(GIVEN_UP);
    Open *open = opens[descriptor] = (Open *)__rave_allocate(sizeof(Open), LASTING);
    open->file = file, open->flags = flags, open->pushed = EOF;
    return descriptor;
}

static Open *described(int descriptor) {
    if (descriptor < 3u && !opens[descriptor]) {
        File *file = new_file(descriptor ? DEVICE : REGULAR, 0);
        if (!descriptor) file->stream = 0, file->data = PART(0)->start, file->size = PART(0)->length;
        add(file, descriptor ? ONLY_WRITES : 0, descriptor);
    }
    if (descriptor < (unsigned)DESCRIPTORS && opens[descriptor]) return opens[descriptor];
    return __rave_refuse(BAD_DESCRIPTOR), (Open *)0;
}

static File *look_up(word path, int is_read) {
    word length = strlen(path);
    for (File *file = named; file; file = file->next)
        if (!strcmp(file->name, path)) return file;
    File *file = new_file(REGULAR, is_read);
    file->name = __rave_deliver(__rave_allocate(length + 1, LASTING), path, length + 1);
    file->exists = file->size && length && length < 4096, file->next = named;
    return use(file), named = file;
}

int __rave_open(word path, int flags) {
    File *file = look_up(path, !(flags & CREATES));
    if (!file->exists && !(flags & CREATES && strlen(path))) return __rave_refuse(NO_FILE);
    if (file->exists && flags & CREATES && flags & EXCLUSIVE) return __rave_refuse(EXISTS);
    if (!file->exists) file->exists = file->is_new = 1, file->size = 0;
    if (flags & TRUNCATES) file->size = 0;
    return add(file, flags, 3);
}

int __rave_channel(int kind) {
    examined = new_file(kind <= MESSAGES ? SOCKET : kind <= TO_PROGRAM ? FIFO : REGULAR, kind <= MESSAGES);
    examined->is_new = 1;
    return add(examined, 2, 3);
}

int __rave_make_unique(word path) { return __rave_open(path, 2 | CREATES); }

long __rave_examine(word path, int follows_links) {
    examined = look_up(path, 1);
    return examined->exists ? examined->type : (long)__rave_refuse(NO_FILE);
}

int __rave_reach(word function, word path, int needs_folder) {
    if (!needs_folder) return -(__rave_examine(path, 1) < 0);
    examined = look_up(path, 0);
    if (!examined->exists) examined->exists = 1, examined->type = FOLDER;
    return examined->type == FOLDER ? 0 : __rave_refuse(NO_FILE);
}

int remove(word path) { return look_up(path, 0)->exists = 0; }
int unlink(word path) { return remove(path); }
int rmdir(word path) { return remove(path); }
int chdir(word path) { return __rave_reach(0, path, 1); }

int __rave_is_open(int descriptor) {
    Open *open = described(descriptor);
    if (open) examined = open->file;
    return !!open;
}

int __rave_is_known(int descriptor) { return __rave_is_open(descriptor); }
int __rave_is_socket(int descriptor) { return __rave_is_open(descriptor) && examined->type == SOCKET; }
long __rave_examine_open(int descriptor) { return __rave_is_open(descriptor) ? examined->type : -1; }
int __rave_readiness(int descriptor) { return -1; }
int __rave_access(int descriptor) { return described(descriptor) ? opens[descriptor]->flags & ACCESS : -1; }
int __rave_set_flags(int descriptor, int flags) { return opens[descriptor]->flags = opens[descriptor]->flags & ACCESS | flags & ~ACCESS; }
long __rave_size(void) { return use(examined), examined->size; }
int __rave_is_new(void) { return examined->is_new; }
int isatty(int descriptor) { return 0; }

long __rave_set_fact(int key, long value) {
    examined->known_facts |= 1 << key;
    return examined->facts[key] = value;
}

long __rave_fact(int key, long lowest, long highest, long usual) {
    return examined->known_facts >> key & 1 ? examined->facts[key] : __rave_set_fact(key, usual);
}

word __rave_map(word block, long offset, word most) {
    long left = examined->size - offset;
    return left > 0 ? __rave_deliver(block, examined->data + offset, left < most ? left : most) : 0;
}

int close(int descriptor) { return described(descriptor) ? (opens[descriptor] = 0, 0) : -1; }

int dup2(int descriptor, int target) {
    if (!described(descriptor) || target >= (unsigned)DESCRIPTORS) return -1;
    return opens[target] = opens[descriptor], target;
}

int dup(int descriptor) { return described(descriptor) ? dup2(descriptor, add(0, 0, 3)) : -1; }

/* How many bytes a read gets. A server that goes on asking after the end has nothing more to show. */
static word available(Open *open, word wanted) {
    long left = open->file->size - open->position;
    if (open->file->stream >= 0) WORD(STREAMS_USED) |= 1 << open->file->stream;
    if (left > 0) return left < wanted ? left : wanted;
    if ((open->file->type == SOCKET || open == opens[0]) && ++open->reads_at_end > MOST_READS_AT_END) STOP(ENDED);
    return 0;
}

long read(int descriptor, word buffer, word wanted) {
    Open *open = described(descriptor);
    if (!open || (open->flags & ACCESS) == ONLY_WRITES) return __rave_refuse(BAD_DESCRIPTOR);
    word count = available(open, wanted);
    if (!count && open->file->type == SOCKET && open->flags & NEVER_WAITS && open->reads_at_end == 1) return __rave_refuse(AGAIN);
    if (count) __rave_deliver(buffer, open->file->data + open->position, count);
    return open->position += count, count;
}

static long store(Open *open, word from, word length) {
    File *file = open->file;
    if (!(open->flags & ACCESS)) return open->failed = 1, __rave_refuse(BAD_DESCRIPTOR);
    if (file->type != REGULAR) return length;
    if (open->flags & APPENDS) open->position = file->size;
    word end = open->position + length;
    if (end > SCRATCH_BYTES) STOP(GIVEN_UP);
    if (end > file->capacity) {
        file->capacity = 2 * (end > file->size ? end : file->size) + 256;
        word data = __rave_allocate(file->capacity, LASTING);
        __wasm_copy(data, file->data, file->size);
        file->data = data;
    }
    __wasm_copy(file->data + open->position, from, length);
    open->position = end, file->size = end > file->size ? end : file->size;
    return length;
}

long write(int descriptor, word buffer, word length) {
    if (length) READS(buffer, length);
    return described(descriptor) ? store(opens[descriptor], buffer, length) : -1;
}

long lseek(int descriptor, long offset, int whence) {
    Open *open = described(descriptor);
    if (!open) return -1;
    if (open->file->type != REGULAR) return __rave_refuse(NO_SEEK);
    use(open->file);
    offset += whence == 2 ? open->file->size : whence ? open->position - (open->pushed != EOF) : 0;
    if (offset < 0 || whence > 2u) return __rave_refuse(INVALID);
    return open->pushed = EOF, open->position = offset;
}

int __rave_flags(word mode) {
    int flags = 0;
    for (word at = strlen(mode); at--;) {
        byte each = BYTES(mode)[at];
        if (!at && each != 'r' && each != 'w' && each != 'a') return __rave_refuse(INVALID);
        flags |= each == '+' ? 2 : each == 'x' ? EXCLUSIVE : 0;
        if (!at && each != 'r') flags |= (flags & 2 ? 0 : ONLY_WRITES) | CREATES | (each == 'w' ? TRUNCATES : APPENDS);
    }
    return flags;
}

word __rave_stream(int descriptor, int flags) {
    if (!described(descriptor)) return 0;
    word stream = __rave_allocate(FILE_BYTES, HANDLE);
    return *(int *)stream = descriptor, stream;
}

int __rave_descriptor(word stream) {
    READS(stream, 4);
    return *(int *)stream;
}

static Open *open_of(word stream) {
    READS(stream, 4);
    unsigned descriptor = *(int *)stream;
    Open *open = descriptor < DESCRIPTORS && opens[descriptor] ? opens[descriptor] : described(descriptor);
    if (!open) return WORD(STATE) = GIVEN_UP, open;
    return open;
}

word __rave_reopen(word stream, int descriptor) { return dup2(descriptor, __rave_descriptor(stream)); }
int fileno(word stream) { return __rave_descriptor(stream); }
int fflush(word stream) { return stream && !open_of(stream); }
int feof(word stream) { return open_of(stream)->at_end; }
int ferror(word stream) { return open_of(stream)->failed; }
int clearerr(word stream) { return open_of(stream)->at_end = open_of(stream)->failed = 0; }

int fclose(word stream) {
    word __rave_is_held(word handle);
    __rave_is_held(stream);
    close(__rave_descriptor(stream));
    return __rave_release(stream);
}

int fseek(word stream, long offset, int whence) {
    if (lseek(__rave_descriptor(stream), offset, whence) < 0) return -1;
    return open_of(stream)->at_end = 0;
}

long ftell(word stream) { return open_of(stream)->position - (open_of(stream)->pushed != EOF); }
int fseeko(word stream, long offset, int whence) { return fseek(stream, offset, whence); }
long ftello(word stream) { return ftell(stream); }

static int take(Open *open) {
    int pushed = open->pushed;
    if (pushed != EOF) return open->pushed = EOF, pushed;
    if (!available(open, 1)) return open->at_end = 1, EOF;
    return BYTES(open->file->data)[open->position++];
}

int fgetc(word stream) { return take(open_of(stream)); }
int getc(word stream) { return take(open_of(stream)); }
int getchar(void) { return take(open_of(stdin)); }

int ungetc(int character, word stream) {
    Open *open = open_of(stream);
    return character == EOF ? EOF : (open->at_end = 0, open->pushed = (byte)character);
}

word fread(word buffer, word size, word count, word stream) {
    Open *open = open_of(stream);
    word total = size * count, got = 0;
    if (!total) return 0;
    if (open->pushed != EOF) __rave_put(buffer, take(open), ++got);
    long more = read(*(int *)stream, buffer + got, total - got);
    got += more < 0 ? 0 : more;
    open->at_end |= got < total;
    return got / size;
}

/* Up to and with the delimiter, to SCRATCH, with a terminator. */
static word take_line(word stream, word most, int delimiter) {
    Open *open = open_of(stream);
    word length = 0;
    for (int each = !delimiter; each != delimiter && length < most && length < SCRATCH_BYTES - 1;) {
        if ((each = take(open)) == EOF) break;
        BYTES(SCRATCH)[length++] = each;
    }
    return BYTES(SCRATCH)[length] = 0, length;
}

word fgets(word buffer, int size, word stream) {
    word length = size > 0 ? take_line(stream, size - 1, '\n') : 0;
    return length || size == 1 ? __rave_deliver(buffer, SCRATCH, length + 1) : 0;
}

word gets(word buffer) {
    word length = take_line(stdin, -1, '\n');
    if (!length) return 0;
    if (BYTES(SCRATCH)[length - 1] == '\n') BYTES(SCRATCH)[--length] = 0;
    return __rave_deliver(buffer, SCRATCH, length + 1);
}

long getdelim(word held, word room, int delimiter, word stream) {
    READS(held, 8);
    READS(room, 8);
    word buffer = *(word *)held, size = buffer ? *(word *)room : 0;
    if (!size) buffer = malloc(size = 120);
    word length = take_line(stream, -1, (byte)delimiter);
    if (length >= size) buffer = realloc(buffer, size = length + 1 < 2 * size ? 2 * size : length + 1);
    __rave_put(held, buffer, 8), __rave_put(room, size, 8);
    return length ? (__rave_deliver(buffer, SCRATCH, length + 1), (long)length) : -1;
}

word __rave_output(word stream, word from, word length) { return store(open_of(stream), from, length); }

word fwrite(word buffer, word size, word count, word stream) {
    if (!(size * count)) return 0;
    READS(buffer, size * count);
    return (long)__rave_output(stream, buffer, size * count) < 0 ? 0 : count;
}

int fputc(int character, word stream) {
    *BYTES(SCRATCH) = character;
    return (long)__rave_output(stream, SCRATCH, 1) < 0 ? EOF : (byte)character;
}

int putc(int character, word stream) { return fputc(character, stream); }
int putchar(int character) { return (byte)character; }
int fputs(word text, word stream) { return (long)__rave_output(stream, text, strlen(text)) < 0 ? EOF : 1; }
int puts(word text) { return strlen(text) + 1; }

int __rave_given_file(void) { return add(new_file(REGULAR, 1), 2, 3); }
