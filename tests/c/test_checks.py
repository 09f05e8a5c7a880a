"""The pass that writes checks into the IR, and the ledger that lists them."""

import pytest

from rave.c.checked import checks
from rave.c.checked.ledger import Ledger
from rave.c.checked.weaknesses import Weakness
from rave.c.frontend.compile import compile_file
from rave.c.frontend.ir import Role
from rave.c.frontend.link import Linked
from rave.c.frontend.module import Module
from rave.c.libc.library import Library
from rave.c.machine.machine import Machine

# A whole loop has these, and no one instruction: they are found by comparing the states of a run.
OF_NO_INSTRUCTION = {Weakness.ENDLESS, Weakness.NO_PROGRESS}

EVERYTHING = r"""
#include <assert.h>
#include <ctype.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>
int sqlite3_exec(void *, const char *, void *, void *, char **);
struct pair { int a, b; };

int numbers(int a, unsigned u, long wide, double real) {
    int narrow = wide, sum = 0;
    for (int i = 0; i < a; i++) sum += i;
    printf("%u %d", u + u, 1 / 0);
    assert(a);
    return (a << narrow) + sum / a + (int)real;
}
long memory(struct pair *p, char *s, char *t, long n, int (*f)(void)) {
    int fixed[4], varying[n];
    fixed[n] = f();
    s[n] = p->b + fixed[n];
    return s - t;
}
int first(int n, ...) {
    va_list rest;
    va_start(rest, n);
    return va_arg(rest, int) + numbers(n, 0, 0, 0);
}
void library(char *s, int n, pthread_mutex_t *m, pthread_t *t, void *(*run)(void *)) {
    free(malloc(n));
    fclose(fopen(s, "r"));
    close(open(s, O_RDONLY));
    write(n, s, isalpha(n));
    scanf("%s", s);
    snprintf(s, n, "%d", n);
    strcpy(s, s + 1);
    syslog(0, "%s", s);
    sqlite3_exec(0, s, 0, 0, 0);
    sleep(n);
    pthread_create(t, 0, run, 0);
    pthread_mutex_lock(m);
    pthread_mutex_unlock(m);
    pthread_join(*t, 0);
    __builtin_assume(n);
    execl(s, s, (char *)0);
}
"""


@pytest.fixture
def linked(tmp_path):
    def link(source):
        (tmp_path / "a.c").write_text(source)
        return Linked([Module(compile_file(str(tmp_path / "a.c")))])

    return link


def listed(program):
    return {each.weakness for each in Ledger(program).obligations}


def test_every_weakness_of_an_instruction_or_a_call_can_be_listed(linked):
    assert set(Weakness) - listed(linked(EVERYTHING)) == OF_NO_INSTRUCTION


def test_a_second_pass_changes_nothing(linked):
    function = linked(EVERYTHING).modules[0].function("memory")
    assert not any(each.checks for each in function.instructions)
    checks.insert(function)
    before = [each.checks for each in function.instructions]
    checks.insert(function)
    assert any(before) and [each.checks for each in function.instructions] == before


def test_a_model_gets_no_checks(linked):
    library = Library()
    model = library.definition("strftime")
    Machine(linked("int main(void) {}"), library).function(model)
    assert not any(each.checks for each in model.module.function(model.name).instructions)


def test_what_is_linked_in_decides_which_checks_apply(linked):
    use = 'int g; int main(void) { g = 1; return system("x"); }'
    assert listed(linked("int system(const char *);" + use)) == {Weakness.SHELL}
    own = listed(linked("static int system(const char *s) { return 0; }" + use))
    assert own == {Weakness.RECURSION, Weakness.NO_RESULT}


def test_only_a_difference_of_pointers_needs_one_object(linked):
    apart = "long f(char *p, char *q) { return %s; }"
    assert Weakness.DISTANCE in listed(linked(apart % "p - q"))
    assert Weakness.DISTANCE not in listed(linked(apart % "(unsigned long)p - (unsigned long)q"))


def test_a_variable_is_not_taken_for_the_result_by_its_name(linked):
    [module] = linked(
        "void none(int *p) { int retval = 1; *p = retval; }\n"
        "int one(void) { int coerce; return coerce; }\n"
        "int two(int n) { if (n) return 1; return 2; }"
    ).modules
    for name, has_slot in (("none", False), ("one", False), ("two", True)):
        function = module.function(name)
        assert bool(function.result_slot) == has_slot
        assert any(each.role is Role.RESULT for each in function.instructions) == has_slot
