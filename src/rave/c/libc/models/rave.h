/* What the models in C can ask of the engine. The bodies are in the Python files above.

   A model is ordinary C: its loads and stores are checked like the user's, and a flaw is
   reported at the user's call. Start each definition at the left margin, where it is indexed.
   It may fail as ../state/contracts.toml says, without having to ask. */
#include <stdarg.h>
#include <stddef.h>

/* Whether a call fails here, by the contract of that function. If so, errno is set. */
int __rave_fails(const char *function);
/* The call does fail: with any error of the contract, or with this one. Both give -1. */
int __rave_fail(const char *function);
int __rave_refuse(int error);
void __rave_clobber_errno(void);
/* Whether the program ever looks at errno, and whether it ignores the result of this call. */
int __rave_reads_errno(void);
int __rave_is_ignored(void);
/* Whether a sequence from outside has another item. */
int __rave_more(void);

/* What the world can really bring about. `usual`, or the first of those listed, is tried first.
   `members` lists the characters of a text, or after a ^ those that it lacks. */
long __rave_any(long lowest, long highest, long usual);
int __rave_one_of(const char *listed);
size_t __rave_any_text(char *buffer, size_t shortest, size_t longest, const char *members);
char *__rave_any_string(size_t shortest, size_t longest, const char *members);
void __rave_any_bytes(void *buffer, size_t length);
#define RAVE_LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
/* Any value, but only the usual one is known to be able to happen. */
long __rave_usually(long lowest, long highest, long usual);
/* What always holds of such values. */
void __rave_assume(int condition);
/* The manual allows more than glibc gives: a proof may rest only on values that meet this. */
void __rave_real_if(int condition);

enum { RAVE_WALL, RAVE_UPTIME, RAVE_PROCESSOR };
long __rave_tick(int clock, long nanoseconds_per_unit, long *fraction);
void __rave_pass_time(long seconds, long nanoseconds);
int __rave_is_interrupted(void);

/* What the model does not know. A flaw that rests on it is never proved. */
long __rave_guess(long lowest, long highest);
void __rave_guess_bytes(void *buffer, size_t length);
void *__rave_guess_pointer(void);
char *__rave_guess_string(size_t shortest, size_t longest, const char *members);
/* This run may not be a real one. */
void __rave_doubt(void);
/* The program is not `safe`, and the report says why. */
void __rave_leave_out(const char *what);
/* Likewise, and later flaws on this path are only suspected. */
void __rave_approximate(const char *what);
_Noreturn void __rave_stop(void);

/* Checks, for memory that the real function would use. */
void __rave_reads(const void *pointer, size_t length);
void __rave_writes(void *pointer, size_t length);
void __rave_reads_text(const char *text);
void __rave_check_size(void *buffer, size_t claimed);
void __rave_apart(const void *a, size_t a_length, const void *b, size_t b_length);
void __rave_accepts(int condition, long argument);
void __rave_shell(const char *command);
void __rave_program(const char *name);
void __rave_wide_command(const char *argument);
void __rave_sql(const char *statement);
void __rave_path(const char *path);
void __rave_log(const char *message);
/* The program has checked a path: for its rights or for a link, or only to see what is there. */
void __rave_vouch(const char *path, int is_for_safety);
/* A text is a password. */
void __rave_secret(const char *text);
void __rave_wait(unsigned long count);
void __rave_check_amount(size_t size);

/* Memory that cannot fail: for the program to free, to give back, or to leave alone. */
void *__rave_reserve(size_t size);
void *__rave_handle(size_t size);
void __rave_release(const void *handle);
void *__rave_lasting(size_t size);
/* Lasting memory becomes the program's to give back; is used for something else; is gone. */
void *__rave_hand_over(void *block);
void __rave_overwrite(void *block);
void __rave_expire(void *block);
/* Before a handle is given back: it has not been already. */
void __rave_is_held(const void *handle);
void __rave_map(void *block, long offset, size_t length);
void __rave_unmap(void *block, size_t length);

/* Whether input has no say in it. */
int __rave_is_fixed(const char *text);
int __rave_has_word(const char *text, const char *regular_expression);
int __rave_compare(const char *a, const char *b, size_t most);
size_t __rave_span(const char *text, const char *members, int inside);
size_t __rave_find(const char *text, int byte);
int __rave_print(char **result, const void *format, va_list arguments, int wide);
int __rave_scan(const char *text, const void *format, va_list arguments, int wide);
long __rave_to_long(double value);
int __rave_recognise_ipv4(const char *text, void *address);
int __rave_parse_ipv6(const char *text, void *address);
long __rave_print_ipv6(const void *address, char *buffer);

enum { RAVE_PEER, RAVE_MESSAGES, RAVE_FROM_PROGRAM, RAVE_TO_PROGRAM, RAVE_NEW_FILE, RAVE_MEMORY };
int __rave_channel(int kind);
int __rave_open(const char *path, int flags);
int __rave_flags(const char *mode);
int __rave_make(const char *path, int is_folder);
int __rave_make_unique(const char *path);
int __rave_link(const char *path);
int __rave_resolve(const char *path);
const char *__rave_current_folder(void);
int __rave_access(int descriptor);
void __rave_set_flags(int descriptor, int flags);
/* The events of poll, or -1 if they are up to the world outside. */
int __rave_readiness(int descriptor);
void __rave_shares_files(void);
void *__rave_stream(int descriptor, int flags);
void __rave_reopen(void *stream, int descriptor);
int __rave_descriptor(void *stream);
void __rave_set_buffering(void *stream, long is_buffered);

/* Each of these, and __rave_channel, makes a file the one that is examined. */
int __rave_reach(const char *function, const char *path, int needs_folder);
long __rave_examine(const char *path, int follows_links);
long __rave_examine_open(int descriptor);
int __rave_is_open(int descriptor);
int __rave_is_known(int descriptor);
int __rave_is_socket(int descriptor);
/* And these tell of that file. A fact stays the same until it is set. */
enum {
    RAVE_MODE, RAVE_SIZE, RAVE_USER, RAVE_GROUP, RAVE_BLOCK_SIZE, RAVE_IS_LOCKED,
    RAVE_FAMILY, RAVE_TYPE, RAVE_IS_CONNECTED, RAVE_IS_LISTENING, RAVE_HAS_ADDRESS, RAVE_IS_SHUT,
    RAVE_WATCHED_AS,
};
long __rave_fact(int key, long lowest, long highest, long usual);
void __rave_set_fact(int key, long value);
long __rave_size(void);
int __rave_is_new(void);

void __rave_set_variable(const char *name, const char *value);
void __rave_put_variable(char *entry);
void __rave_forked(void);
void __rave_handles_signals(void);
unsigned long __rave_start(void *function, void *argument);
void __rave_offer_turn(void);
int __rave_lock(void *mutex, int kind, int waits);
int __rave_unlock(void *mutex, int kind);
int __rave_is_locked(void *mutex);
void __rave_wait_while(int *place, int value);

/* For caller.c: a word of the script; the length of a text; a caller's block with that text, if
   `part` is not -1, and then zeros; a structure that is not set; a descriptor of the next stream. */
long __rave_word(long index);
size_t __rave_part_length(long part);
void *__rave_callers(long part, size_t zeros, int is_sized);
void *__rave_unset(size_t size);
int __rave_given_file(void);
int __rave_is_alive(const void *pointer);
void *__rave_invoke(long function, void **arguments, int position);

/* Runs `call` with the variable arguments after `last` as `rest`, and returns its result. */
#define FORWARD(last, call) \
    va_list rest;           \
    va_start(rest, last);   \
    int result = call;      \
    va_end(rest);           \
    return result
