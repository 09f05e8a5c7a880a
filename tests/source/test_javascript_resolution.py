"""Which file an import means."""

import json

import pytest

from rave.source.javascript.resolution import Resolver

SETTINGS = {
    "/w/package.json": '{"private": true, "workspaces": ["apps/*", "packages/*"]}',
    "/w/tsconfig.base.json": """{
        // Shared by all packages.
        "compilerOptions": {"paths": {"@shared/*": ["shared/*"], "@shared/db": ["db/main"],},},
    }""",
    "/w/apps/web/tsconfig.json": '{"extends": "../../tsconfig.base" /* without a suffix */}',
    "/w/apps/web/package.json": '{"name": "web", "imports": {"#lib/*": "./src/lib/*.js"}}',
    "/w/apps/api/jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}',
    "/w/packages/old/package.json": '{"name": "old", "main": "lib/start.js"}',
    "/w/packages/ui/package.json": json.dumps(
        {
            "name": "@w/ui",
            "exports": {
                ".": {"types": "./dist/main.d.ts", "import": "./dist/main.mjs"},
                "./icons/*": "./src/pictures/*.tsx",
                "./hidden": None,
            },
        }
    ),
}
WEB, API = "/w/apps/web/src/app.ts", "/w/apps/api/src/routes/a.js"
IMPORTS = [
    (WEB, "./lib/text", "/w/apps/web/src/lib/text.ts"),
    (WEB, "./lib/text.js", "/w/apps/web/src/lib/text.ts"),
    (WEB, "./lib", "/w/apps/web/src/lib/index.tsx"),
    (WEB, "#lib/text", "/w/apps/web/src/lib/text.ts"),
    (WEB, "@/lib/text", "/w/apps/web/src/lib/text.ts"),
    (WEB, "@shared/log", "/w/shared/log.ts"),
    (WEB, "@shared/db", "/w/db/main.ts"),
    (WEB, "@w/ui", "/w/packages/ui/src/main.ts"),
    (WEB, "@w/ui/icons/star", "/w/packages/ui/src/pictures/star.tsx"),
    (WEB, "old", "/w/packages/old/lib/start.js"),
    (API, "store", "/w/apps/api/src/store.cjs"),
    (API, "@shared/log", None),
    (WEB, "@w/ui/hidden", None),
    (WEB, "express", None),
    (WEB, "./missing", None),
]
PATHS = {WEB, API, "/w/shared/db.ts", *(found for _, _, found in IMPORTS if found)}


def resolver(settings):
    return Resolver(PATHS, lambda path: settings.get(path, ""))


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "Windows"]
)
def test_imports_follow_paths_exports_and_workspaces(saved):
    own = resolver({path: saved(text) for path, text in SETTINGS.items()})
    assert [(at, name, own.resolve(name, at)) for at, name, _ in IMPORTS] == IMPORTS


def test_a_package_offers_what_it_exports():
    assert "/w/packages/ui/src/main.ts" in resolver(SETTINGS).entry_points("/w/packages/ui")


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "[" * 100_000,
        '{"extends": ["./tsconfig.json", "./tsconfig.json"]}',
        '{"extends": 1, "compilerOptions": {"paths": {"@shared/*": 2}, "baseUrl": null}}',
        '{"compilerOptions": [], "name": {}, "imports": [], "exports": 3}',
    ],
    ids=range(6),
)
def test_settings_that_make_no_sense_resolve_nothing_and_leave_relative_imports(text):
    broken = dict.fromkeys(("/w/apps/web/tsconfig.json", "/w/apps/web/package.json"), text)
    own = resolver(SETTINGS | broken)
    assert own.resolve("@shared/log", WEB) is own.resolve("#lib/text", WEB) is None
    assert own.resolve("./lib/text", WEB) == "/w/apps/web/src/lib/text.ts"
