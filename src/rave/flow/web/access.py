"""Judge from the table of routes who can reach which records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rave.flow import names
from rave.flow.summary import Action, Alert, Medium, Route, Store, Summary, Touch, Trait
from rave.flow.web.guards import is_people
from rave.flow.web.routes import has_administrative_url, is_administrative, is_entrance

_OWNER = re.compile(
    r"owner(_id|_?name)?"
    r"|(user|customer|account|patient|member|recipient|buyer|tenant|org(ani[sz]ation)?)_id"
)
_AUTHOR = re.compile(
    r"(author|creator|created_by|sender|seller|uploader|uploaded_by|posted_by)(_id)?"
)
_CHANGES = (Action.UPDATE, Action.DELETE)
_BEYOND_LOGIN = frozenset({Trait.PRIVILEGE, Trait.OWNER_CHECK, Trait.UNSEEN_GUARD})
_ANY_PROOF = _BEYOND_LOGIN | {Trait.LOGIN, Trait.VERIFIES, Trait.SIGNED}
_FEWEST_NEIGHBOURS = 3
_USUAL_SHARE = 0.75


def changes(route: Route) -> bool:
    return any(touch.action is not Action.READ for touch in route.touches)


def _is_found_by_token(route: Route, touch: Touch) -> bool:
    """Or by an address, as a user is whose password is to be reset."""
    keys = (each.key_column or "id" for each in route.touches if each.key)
    return touch.is_tied and all(map(names.ACCOUNT.fullmatch, keys)) and is_people(touch.store.name)


class Access:
    def __init__(self, routes: Sequence[Route], summaries: Sequence[Summary]) -> None:
        self._routes = routes
        self._has_login = any(Trait.LOGIN in route.traits for route in routes)
        self._columns: dict[Store, set[str]] = defaultdict(set)
        self._filled_from_user: set[Store] = set()
        for table in (each for summary in summaries for each in summary.tables):
            self._columns[table.store] |= {names.words(column) for column in table.columns}
            self._filled_from_user.update([table.store] if table.owners else ())
        self._private: set[Store] = set()
        """The tables of which some route shows users only their own records."""
        self._guarded: set[tuple[Store, bool]] = set()
        """With whether it is changed there, or only read."""
        self._open: dict[Store, set[str]] = defaultdict(set)
        """The routes that show it whoever asks."""
        self._neighbours: dict[str, list[Route]] = defaultdict(list)
        for route in routes:
            self._survey(route)

    def _survey(self, route: Route) -> None:
        self._neighbours[route.router or route.place.path].append(route)
        for touch in route.touches:
            reads = touch.action is Action.READ
            checked = touch.key and Trait.OWNER_CHECK in route.traits and not changes(route)
            if reads and (touch.scoped or checked):
                self._private.add(touch.store)
            if Trait.LOGIN in route.traits:
                self._guarded.add((touch.store, not reads))
            is_listing = not touch.by_input and not route.traits & _BEYOND_LOGIN
            is_for_all = is_listing or not route.traits & _ANY_PROOF
            if reads and is_for_all and not changes(route) and Trait.VERIFIES not in route.traits:
                if not any(each.scoped for each in route.touches if each.store == touch.store):
                    self._open[touch.store].add(route.name)

    def alerts(self) -> Iterator[Alert]:
        for route in self._routes:
            # A role that lets users change only their own records does not make them trusted.
            is_own = any(
                each.scoped and each.key and each.action is Action.UPDATE for each in route.touches
            )
            if is_own or not route.traits & {Trait.PRIVILEGE, Trait.UNSEEN_GUARD}:
                yield from route.grants
            if route.traits & _ANY_PROOF:
                yield from self._beyond_its_user(route)
            elif Trait.PUBLIC not in route.traits or changes(route):
                yield from self._without_login(route)
        yield from self._without_permissions()

    def _without_login(self, route: Route) -> Iterator[Alert]:
        does_anything = route.touches or Trait.ACTS in route.traits
        if any(self._needs_login(route, touch) for touch in route.touches) or (
            is_administrative(route) and does_anything and not is_entrance(route)
        ):
            yield Alert("missing-authentication", route.place)
        elif Trait.ACTS in route.traits or (Trait.URL_INPUT in route.traits and not route.touches):
            others = self._beside(route)
            guarded = sum(Trait.LOGIN in each.traits for each in others)
            if guarded >= max(_FEWEST_NEIGHBOURS, _USUAL_SHARE * len(others)):
                if not route.traits & {Trait.PASSWORD, Trait.PUBLIC}:
                    yield Alert("unlike-its-neighbours", route.place)

    def _beyond_its_user(self, route: Route) -> Iterator[Alert]:
        if Trait.LOGIN not in route.traits or Trait.SIGNED in route.traits:
            return
        if is_administrative(route) and not route.traits & _BEYOND_LOGIN:
            is_own = all(each.scoped for each in route.touches) and Trait.ACTS not in route.traits
            is_harmless = is_own and not has_administrative_url(route)
            if not (route.grants or is_harmless or route.traits & {Trait.VERIFIES, Trait.PASSWORD}):
                yield Alert("missing-authorisation", route.place)
            return
        if self._lacks_usual_role(route):
            yield Alert("role-unlike-its-neighbours", route.place)
            return
        for touch in (each for each in route.touches if each.key and not each.scoped):
            if weakness := self._fault_of(route, touch):
                yield Alert(weakness, touch.place, flow=touch.key)
                return

    def _lacks_usual_role(self, route: Route) -> bool:
        if route.traits & _BEYOND_LOGIN or any(each.scoped for each in route.touches):
            return False
        others = [each for each in self._beside(route) if each.place.path == route.place.path]
        privileged = sum(Trait.PRIVILEGE in each.traits for each in others)
        changed = {each.store.medium for each in route.touches if each.action is not Action.READ}
        is_usual = privileged >= max(_FEWEST_NEIGHBOURS, _USUAL_SHARE * len(others))
        return Medium.DATABASE in changed and is_usual

    def _beside(self, route: Route) -> list[Route]:
        neighbours = self._neighbours[route.router or route.place.path]
        return [each for each in neighbours if each is not route]

    def _fault_of(self, route: Route, touch: Touch) -> str:
        same = [each for each in route.touches if each.store == touch.store]
        if any(each.scoped and each.key for each in same):
            return ""
        if touch.store in route.restricted and Trait.OWNER_CHECK not in route.traits:
            return "restriction-bypassed"
        if not route.traits & _BEYOND_LOGIN:
            return "missing-owner-check" if self._needs_owner(route, touch, same) else ""
        if Trait.PRIVILEGE not in route.traits and self._is_stray_child(route, touch):
            return "unchecked-child"
        is_early = (
            touch.action in _CHANGES and not (touch.guards | route.outer_guards) & _BEYOND_LOGIN
        )
        is_early &= touch.store.medium is Medium.DATABASE
        return "late-owner-check" if is_early and Trait.OWNER_CHECK in route.traits else ""

    def _is_stray_child(self, route: Route, touch: Touch) -> bool:
        """Its parent is what the route checks, and nothing ties it to that parent."""
        parents = {
            each.store.name
            for each in route.touches
            if each.key
            and touch.key[0] not in (each.key[0], *each.key_sources)
            and (each.scoped or each.is_tied)
            and each.store != touch.store
        }
        keys = (
            name.removesuffix("_id") for name in self._columns[touch.store] if name.endswith("_id")
        )
        return not touch.is_tied and not parents.isdisjoint(map(names.table, keys))

    def _has_column(self, store: Store, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, self._columns.get(store, ())))

    def _has_author(self, store: Store) -> bool:
        """Its records are written by particular users, though all may get to read them."""
        named = self._has_column(store, _OWNER) or self._has_column(store, _AUTHOR)
        return named or store in self._filled_from_user

    def _has_owner(self, store: Store) -> bool:
        is_filled = store in self._filled_from_user and not self._has_column(store, _AUTHOR)
        return is_filled or self._has_column(store, _OWNER)

    def _needs_login(self, route: Route, touch: Touch) -> bool:
        store = touch.store
        if touch.scoped:
            return False
        is_chosen = bool(touch.key) and not names.ACCOUNT.fullmatch(touch.key_column)
        if not self._has_login:
            return is_people(store.name) and touch.action in _CHANGES and is_chosen
        if touch.action is Action.READ:
            if touch.by_input and not touch.key:  # whoever knows the token may see it
                return False
            if is_people(store.name):
                return (
                    not changes(route)
                    and Trait.SHOWS_PERSONAL_DATA in route.traits
                    and all(is_people(each.store.name) for each in route.touches)
                )
            others = self._open[store] - {route.name}
            return store in self._private and self._has_owner(store) and not others
        if touch.action is Action.DELETE and touch.by_input and store.medium is Medium.DATABASE:
            is_chosen |= is_people(store.name) or (store, True) in self._guarded
        if touch.action is Action.CREATE or (touch.by_input and not is_chosen):
            return False
        if _is_found_by_token(route, touch):
            return False
        if store.medium is Medium.MEMORY or (
            touch.action is Action.UPDATE and route.methods == {"GET"}
        ):
            is_removed = touch.action is Action.DELETE and touch.by_input
            return is_removed and (store, False) in self._guarded
        known = (store, True) in self._guarded or touch.action is Action.DELETE
        return self._has_author(store) or known or is_people(store.name)

    def _needs_owner(self, route: Route, touch: Touch, same: list[Touch]) -> bool:
        store, people = touch.store, is_people(touch.store.name)
        if Trait.KNOWS_USER not in route.traits and _is_found_by_token(route, touch):
            return False
        if any(each.action in _CHANGES for each in same):
            return self._has_author(store) or store in self._private or people
        if people and not names.IDENTIFIER.fullmatch(touch.key_column or "id"):
            return False  # a name or an address is looked up to see whether it is taken
        if changes(route):  # it is looked up to be referred to, as a post is by a comment
            is_private = store in self._private and self._has_owner(store)
            is_owner_chosen = bool(_OWNER.fullmatch(touch.key_column))
            return (is_private or is_owner_chosen) and not self._open[store] and not people
        owned = self._has_owner(store) or store in self._private
        owned |= touch.key_column in ("username", "user_name")  # the request names the owner
        # One other route that shows a private record to all may just be flawed itself.
        is_public = len(self._open[store] - {route.name}) > (store in self._private)
        return people or (owned and not is_public)

    def _without_permissions(self) -> Iterator[Alert]:
        """A class that leaves access to the default, where nearly all others decide it."""
        own, default = (
            {route.class_place: route for route in self._routes if trait in route.traits}
            for trait in (Trait.OWN_PERMISSIONS, Trait.DEFAULT_PERMISSIONS)
        )
        if len(own) >= max(_FEWEST_NEIGHBOURS, len(default)):
            for place, route in default.items():
                related = [each for each in self._routes if each.class_place == place]
                if place and not any(each.traits & _BEYOND_LOGIN for each in related):
                    if not route.traits & {Trait.VERIFIES, Trait.PASSWORD, Trait.KNOWS_USER}:
                        yield Alert("default-permissions", place)
