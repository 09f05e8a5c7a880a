"""Which functions a server calls, known by where they are handed, exported or declared."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

from rave.flow.entries.explorer import Explorer
from rave.flow.entries.views import Kind, View
from rave.flow.models.schema import Role
from rave.flow.values.values import Call, Class, External, of
from rave.flow.visit import Defined
from rave.javascript.builtins import callbacks
from rave.javascript.libraries import queries
from rave.javascript.web import files, handlers, inputs, middleware, nest, package, routers


class JavaScriptExplorer(Explorer):
    @cached_property
    def serves_requests(self) -> bool:
        return not self.module.mentions.isdisjoint(("req", "request"))

    def is_small(self) -> bool:
        """Components are small by the hundred, and few of them do more than show things."""
        return super().is_small() and "jsx" not in self.module.imports

    def examine(self, declared: Class) -> None:
        """No library learns more from a base class than its models say."""

    def exported_views(self) -> Iterable[View]:
        return files.views(self.m, self.module)

    def other_entries(self) -> Iterable[Callable[[], None]]:
        m = self.m
        if "PrismaClient" in self.module.mentions:
            queries.declare_prisma_models(m)
        if "APP_GUARD" in self.module.mentions:
            yield from (partial(nest.note_global_guards, m, each) for each in m.visit.classes)
        yield from package.entries(m, self.module)

    def handed_views(self, callee: External, call: Call) -> Iterable[View]:
        if isinstance(call, routers.Registered):
            return handlers.of_registered(self.m, call, self.is_own(call))
        if Role.MOUNT in callee.known.roles:
            nest.note_installed(self.m, callee, call)
        return handlers.of_call(self.m, callee, call) if self.is_own(call) else ()

    def declared_view(self, defined: Defined) -> View | None:
        m, function = self.m, defined.function
        if defined.decorators and (found := nest.declared_view(m, defined)):
            return found
        if files.is_action(function):
            return next(files.action(m, of(function)))
        if not callbacks.takes_request(function):
            return None
        arguments, name = partial(inputs.from_caller, m, function), middleware.name_of(function)
        return View(Kind.HANDLER, function, of(function), name, arguments, is_guess=True)
