/* Closes standard streams and makes system calls fail, as the environment asks, before `main`.

   The failure is the kernel's answer, by a seccomp filter, so the real glibc handles it, inside
   stdio too. Only calls from glibc's code are touched: the sanitisers make their own. */
#define _GNU_SOURCE
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

enum { SHORT = 0 }; /* In place of an error: a read or write that moves only one byte. */

static int number, error, first, calls;
static unsigned long libc_start, libc_end;

static int find_libc(struct dl_phdr_info *object, size_t size, void *unused) {
    if (!strstr(object->dlpi_name, "/libc.so")) return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; !libc_start; part++) {
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
        libc_start = object->dlpi_addr + part->p_vaddr;
        libc_end = libc_start + part->p_memsz;
    }
    return 1;
}

/* A filter cannot count, so a call that is to fail later comes here, where the filter lets it pass. */
static void on_call(int signal, siginfo_t *about, void *context) {
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    int is_due = ++calls >= first;
    if (is_due && error != SHORT) {
        saved[REG_RAX] = -error;
        return;
    }
    long third = is_due && saved[REG_RDX] ? 1 : saved[REG_RDX];
    register long fourth __asm__("r10") = saved[REG_R10];
    register long fifth __asm__("r8") = saved[REG_R8];
    register long sixth __asm__("r9") = saved[REG_R9];
    __asm__ volatile("syscall"
                     : "=a"(saved[REG_RAX])
                     : "a"((long)number), "D"(saved[REG_RDI]), "S"(saved[REG_RSI]), "d"(third),
                       "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
}

static void install_filter(void) {
    enum { ADDRESS = offsetof(struct seccomp_data, instruction_pointer) };
    int traps = first > 1 || error == SHORT;
    if (traps) sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_call, .sa_flags = SA_SIGINFO}, NULL);
    dl_iterate_phdr(find_libc, NULL);
    /* The filter computes with 32 bits, and the distance into glibc fits them. */
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 7),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, libc_start >> 32, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, libc_end >> 32, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS),
        BPF_STMT(BPF_ALU | BPF_SUB | BPF_K, (unsigned)libc_start),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, libc_end - libc_start, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, traps ? SECCOMP_RET_TRAP : SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) {
        perror("calls cannot be made to fail");
        _exit(1);
    }
}

__attribute__((constructor(102))) static void start(void) {
    for (const char *digit = getenv("ORACLE_CLOSED"); digit && *digit; digit++) close(*digit - '0');
    const char *failure = getenv("ORACLE_FAILED_CALL");
    if (failure && sscanf(failure, "%d %d %d", &number, &error, &first) == 3) install_filter();
}
