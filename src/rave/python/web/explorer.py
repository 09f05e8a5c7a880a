"""Which functions a framework calls, known by their decorators, their classes and their shape."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from rave.flow.entries import trials
from rave.flow.entries.explorer import Explorer
from rave.flow.entries.views import Kind, View
from rave.flow.interpret import functions
from rave.flow.models.schema import Framework, Label, Role
from rave.flow.sinks import ledger
from rave.flow.summary import NO_TRAITS, Trait, Traits
from rave.flow.tracking import conditions
from rave.flow.values import layout
from rave.flow.values.taint import Taint
from rave.flow.values.values import UNKNOWN, Call, Class, External, Function, Value, of
from rave.flow.visit import Defined, UnreachableError
from rave.python.web import callbacks, generic, injection, responses, routers, traits

_HANDLERS = {
    **{f"{start}{verb.lower()}": verb for verb in traits.VERBS for start in ("", "on_")},
    **{f"{start}{verb}": verb for verb in traits.VERBS for start in ("", "do_")},
    "list": "GET",
    "retrieve": "GET",
    "create": "POST",
    "destroy": "DELETE",
    "update": "PUT",
    "partial_update": "PATCH",
    "on_message": "POST",
}
_RESOLVERS = re.compile(r"resolve_\w+|mutate\w*|_a?run|forward")
_MIDDLEWARE_METHODS = ("__call__", "process_request", "process_view", "process_resource")
_READS_REQUEST = re.compile(r"request\.(args|form|GET|POST|json|get_json|values|data)\b")
_CATCHES_ALL = re.compile("Exception|500")
_ASKS_FOR_LOGIN = frozenset({Trait.LOGIN, Trait.PRIVILEGE, Trait.OWNER_CHECK})


class PythonExplorer(Explorer):
    @cached_property
    def serves_requests(self) -> bool:
        return bool(_READS_REQUEST.search(self.module.text))

    def examine(self, declared: Class) -> None:
        generic.examine(self.m, declared)

    def handed_views(self, callee: External, call: Call) -> Iterable[View]:
        if not self.is_own(call):
            return ()
        m, roles = self.m, callee.known.roles
        if roles & {Role.MOUNT, Role.APPLICATION}:
            routers.note_mounting(m, callee, call)
        may_register = Role.REGISTER in roles or callbacks.is_unknown(m, callee)
        rows = list(routers.rows(m, callee, call)) if may_register else []
        if not rows:
            return callbacks.views(m, callee, call)
        framework = self._framework(callee)
        return [
            self._registered(row, framework).at(row.methods, routers.name_of(callee))
            for row in rows
            if not _takes_request(row.function) or (framework and framework.injects)
        ]

    def _registered(self, row: routers.Row, framework: Framework | None) -> View:
        def guards() -> Traits:
            return row.traits | traits.of_library_decorators(self.m, row.function.applied)

        return self._route(row.function, of(row.callee), row.url, framework, guards)

    def declared_view(self, defined: Defined) -> View | None:
        for position, decorator in enumerate(defined.decorators):
            for atom in decorator.atoms:
                if isinstance(atom, External) and (
                    view := self._decorated(defined, position, atom)
                ):
                    return view
        function, callee = defined.function, defined.stages[-1]
        if not function.code.name:
            return None
        if function.owner and (view := self._method(defined, function.owner)):
            return view
        if view := callbacks.by_signature(self.m, function, callee):
            return view
        if _takes_request(function) and _is_middleware(function):
            return self._middleware(function, callee)
        if _takes_request(function) and not function.owner and not _is_internal(function):
            route = self._route(function, callee, None, self._framework(), self._guards(defined))
            arguments = partial(injection.from_helper_or_url, self.m, function)
            respond = partial(responses.send, self.m, as_html=None, filtered=True)
            view = replace(route, kind=Kind.LOOKS_LIKE_ROUTE, arguments=arguments, respond=respond)
            return view.at(_declared_methods(defined), "")
        return callbacks.of_unknown_decorator(self.m, defined)

    def _framework(self, declaration: External | None = None) -> Framework | None:
        own = self.m.library.framework(frozenset({declaration.package})) if declaration else None
        return own or self.m.library.framework(self.module.imports)

    def _guards(self, defined: Defined, outer: Iterable[Value] = ()) -> Callable[[], Traits]:
        """Of the libraries' decorators that take effect. The project's own are simply run."""
        dead = [atom for decorator in outer for atom in decorator.atoms]
        applied = [each for each in defined.function.applied if each not in dead]
        return partial(traits.of_library_decorators, self.m, applied)

    def _decorated(self, defined: Defined, position: int, decorator: External) -> View | None:
        m, function, roles = self.m, defined.function, decorator.known.roles
        callee, name = defined.stages[position], function.qualified
        plain = partial(injection.from_url, m, function, "", name)
        if Role.HOOK in roles:
            return View(Kind.HOOK, function, callee, name, plain, router=routers.name_of(decorator))
        if Role.ERROR_HANDLER in roles:
            respond = partial(responses.send, m, as_html=_returns_html(self._framework(decorator)))
            arguments = partial(self._with_error, plain, function, decorator)
            return View(Kind.HANDLER, function, callee, name, arguments, respond)
        if (
            Role.ROUTE in roles
            and decorator.call
            and (url := routers.url_of(decorator)) is not None
        ):
            return self._declared_route(defined, position, decorator, url)
        if Role.RESOLVER in roles:
            as_html = bool(_returns_html(self._framework(decorator))) and Role.ROUTE in roles
            respond = partial(responses.send, m, as_html=as_html)
            arguments = partial(injection.injected, m, function)
            return View(
                Kind.ROUTE, function, callee, name, arguments, respond, traits=self._guards(defined)
            )
        if Role.COMMAND in roles:
            return View(
                Kind.HANDLER,
                function,
                callee,
                name,
                partial(injection.from_command_line, m, function),
            )
        return None

    def _declared_route(
        self, defined: Defined, position: int, decorator: External, url: str
    ) -> View:
        m, function, call = self.m, defined.function, decorator.call
        assert call
        outer, framework = defined.decorators[position + 1 :], self._framework(decorator)

        def guards() -> Traits:
            inner = self._guards(defined, outer)() | routers.guards_of(m, decorator)
            inner |= self._of_class(function.owner) if function.owner else NO_TRAITS
            return inner | self._of_outer_decorators(function, outer)

        view = self._route(function, defined.stages[position], url, framework, guards)

        def arguments() -> Call:
            self._run_hooks(routers.name_of(decorator))
            injection.run_dependencies(m, routers.option(decorator, "dependencies"))
            return view.arguments()

        declared = [
            *routers.option(decorator, "response_class"),
            *routers.option(decorator, "media_type"),
        ]
        shown = " ".join(map(conditions.describe, layout.within(declared))).lower()
        is_filtered = "response_model" in call.named or _declares_result(function)
        as_html = True if "html" in shown else _returns_html(framework, url)
        respond = partial(self._respond, function, as_html=as_html, filtered=is_filtered)
        methods = traits.methods(decorator.name, call.values()) or frozenset({"GET"})
        return replace(view, arguments=arguments, respond=respond).at(
            methods, routers.name_of(decorator)
        )

    def _of_outer_decorators(self, function: Function, outer: Iterable[Value]) -> Traits:
        """A guard above the route's decorator wraps a function that is already registered."""
        found = NO_TRAITS
        for decorator in outer:
            if any(
                isinstance(a, External) and Role.ROUTE in a.known.roles for a in decorator.atoms
            ):
                continue
            found |= trials.of_decorator(self.m, decorator)
        if found & _ASKS_FOR_LOGIN:
            ledger.misuse(self.m, "guard-never-runs", function.place)
        return found & {Trait.CSRF_EXEMPT}

    def _route(
        self,
        function: Function,
        callee: Value,
        url: str | None,
        framework: Framework | None,
        guards: Callable[[], Traits],
        name: str = "",
    ) -> View:
        name = name or function.qualified
        is_injected = url is not None and (framework.injects if framework else "<" not in url)
        arguments = (
            partial(injection.injected, self.m, function)
            if is_injected
            else partial(injection.from_url, self.m, function, url, name)
        )
        by_default = {Trait.CSRF_BY_DEFAULT} if framework and framework.checks_csrf else set()
        respond = partial(self._respond, function, as_html=_returns_html(framework, url or ""))
        return View(
            Kind.ROUTE,
            function,
            callee,
            name,
            arguments,
            respond,
            url,
            traits=lambda: guards() | by_default,
        )

    def _respond(
        self, function: Function, value: Value, *, as_html: bool | None, filtered: bool = False
    ) -> None:
        if not responses.show_in_template(self.m, function, value):
            responses.send(self.m, value, as_html=as_html, filtered=filtered)

    def _method(self, defined: Defined, owner: Class) -> View | None:
        m, function, callee = self.m, defined.function, defined.stages[-1]
        roles = {role for base in owner.foreign for role in base.known.roles}
        if Role.RESOLVER in roles and _RESOLVERS.fullmatch(function.name):
            arguments = partial(injection.injected, m, function)
            respond = partial(responses.send, m, as_html=False)
            return View(
                Kind.ROUTE,
                function,
                callee,
                function.qualified,
                arguments,
                respond,
                traits=self._guards(defined),
            )
        methods = _declared_methods(defined)
        if not methods and any(Role.EXTRA_ACTION in each.known.roles for each in function.applied):
            methods = frozenset({"GET"})
        is_verb = function.name.upper().removeprefix("DO_") in traits.VERBS
        is_of_unknown = is_verb and any(callbacks.is_unknown(m, base) for base in owner.foreign)
        is_handler = Role.VIEW_CLASS in roles and (function.name in _HANDLERS or methods)
        if not (is_handler or (is_of_unknown and _is_like_a_view(owner))):
            return None

        def guards() -> Traits:
            return self._guards(defined)() | self._of_class(owner)

        view = self._route(function, callee, None, self._framework(), guards, owner.qualified)
        if Role.SENDS_JSON in roles:
            view = replace(view, respond=partial(responses.send, m, as_html=False))
        view = replace(view, restricted=partial(traits.restricted, m, owner))
        return view.at(methods or frozenset({_HANDLERS[function.name]}), "")

    def _of_class(self, owner: Class) -> Traits:
        if owner not in self._class_traits:
            self._class_traits[owner] = traits.of_class(self.m, owner)
        return self._class_traits[owner]

    @cached_property
    def _class_traits(self) -> dict[Class, Traits]:
        return {}

    def _middleware(self, function: Function, callee: Value) -> View:
        arguments = partial(injection.from_url, self.m, function, "", function.qualified)
        outermost = function.qualified.removeprefix(f"{self.module.name}.").partition(".")[0]
        return View(
            Kind.HOOK, function, callee, function.qualified, arguments, installed_as=outermost
        )

    def _run_hooks(self, router: str) -> None:
        """Those of the same module, for what they leave behind for the route."""
        visit = self.m.visit
        before = set(visit.traits), visit.guards
        for hook, own in self._hooks:
            if own in ("", router):
                with suppress(UnreachableError):
                    functions.run(self.m, hook, Call(hook.place))
        (visit.traits, visit.guards), visit.touches = before, []

    @cached_property
    def _hooks(self) -> list[tuple[Function, str]]:
        return list(_hooks_among(self.m.load(self.module).visit.defined))

    def _with_error(
        self, plain: Callable[[], Call], function: Function, decorator: External
    ) -> Call:
        call, caught = plain(), decorator.call.positional[:1] if decorator.call else []
        if any(_CATCHES_ALL.fullmatch(conditions.describe(atom)) for atom in layout.within(caught)):
            for parameter in function.parameters[-1:]:
                error = Taint(Label.ERROR, self.m.place, "any error is caught")
                call.named[parameter.name] = UNKNOWN.holding([error])
        return call


def _hooks_among(definitions: Iterable[Defined]) -> Iterator[tuple[Function, str]]:
    for function in (each.function for each in definitions if not each.function.parameters):
        for decorator in function.applied:
            if Role.HOOK in decorator.known.roles:
                yield function, routers.name_of(decorator)


def _returns_html(framework: Framework | None, url: str = "") -> bool | None:
    return framework.returns_html if framework else True if "<" in url else None


def _takes_request(function: Function) -> bool:
    return [each.name for each in function.parameters[:1]] in (["request"], ["req"])


def _is_internal(function: Function) -> bool:
    """pytest's `request` is no request from the web."""
    return any(Role.INTERNAL in each.known.roles for each in function.applied)


def _is_middleware(function: Function) -> bool:
    """It is handed the next step of the chain, itself or through what encloses it."""
    if function.name == "dispatch":  # that of a view class is given the URL's parts instead
        return [each.name for each in function.parameters[1:]] in (["call_next"], ["next"])
    if function.owner:
        return function.name in _MIDDLEWARE_METHODS
    names = {*(each.name for each in function.parameters), *map(str, function.scope.fields)}
    is_nested = function.scope.outer is not None
    return "call_next" in names or (is_nested and "get_response" in names)


def _is_like_a_view(owner: Class) -> bool:
    """Of a class from a library without a model. A store or a client has `get` and `put` too."""
    return any(
        re.search("Handler|View|Resource|Endpoint|Controller", b.word) for b in owner.foreign
    )


def _declared_methods(defined: Defined) -> frozenset[str]:
    """As by `@require_POST` or `@api_view(["POST"])`."""
    found = traits.methods("", defined.decorators)
    return found.union(*(traits.methods(each.name, []) for each in defined.function.applied))


def _declares_result(function: Function) -> bool:
    names = [getattr(each, "name", "") for each in function.code.result()]
    return bool(names) and not any(re.search(r"(?i)dict|response$|str|any", name) for name in names)
