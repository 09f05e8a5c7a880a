"""Flaws that need a particular rule, each beside the one change that mends it."""

import pytest
from python_checks import analysis_of

FLASK = "import os, re\nfrom flask import Flask, redirect, request, session\napp = Flask('a')\n"
DJANGO = """
from django.db import models
from django.db.models.expressions import RawSQL
from django.shortcuts import get_object_or_404
from rest_framework import permissions, viewsets
from rest_framework.decorators import action
"""

# The rule, the code with a gap, what fills it in the flawed code, and what in the sound code.
PAIRS = [
    (
        "archive-link",
        """import tarfile
def unpack(path):
    with tarfile.open(path) as bundle:
        kept = [each for each in bundle.getmembers() if '..' not in each.name GAP]
        bundle.extractall('out', members=kept)
""",
        "",
        "and each.isfile()",
    ),
    (
        "unescaped-beside-escaped",
        """from html import escape
def badge(kind, label):
    return f'<span class="{GAP}">{escape(label)}</span>'
""",
        "kind",
        "escape(kind)",
    ),
    (
        "unsafe-deserialisation",
        """import yaml
class Reader(yaml.GAP):
    pass
def read(text):
    return yaml.load(text, Loader=Reader)
""",
        "Loader",
        "SafeLoader",
    ),
    (
        "path-traversal",
        """import os
def keep(message):
    for part in message.walk():
        with open(os.path.join('inbox', GAP(part.get_filename())), 'wb') as stream:
            stream.write(part.get_payload(decode=True))
""",
        "",
        "os.path.basename",
    ),
    (
        "path-traversal",
        FLASK
        + """@app.get('/')
def show():
    name = request.args['name']
    if '..' in name GAP:
        return ''
    os.remove(os.path.join('pages', name))
""",
        "",
        "or os.path.isabs(name)",
    ),
    (
        "open-redirect",
        FLASK
        + """@app.get('/start')
def start():
    target = request.args['target']
    if re.fullmatch(r'/GAP[\\w./]*', target):
        session['target'] = target
@app.get('/back')
def back():
    return redirect(session['target'])
""",
        "",
        "(?!/)",
    ),
    (
        "unbounded-power",
        FLASK
        + """import operator as op
SIGNS = {
    '+': op.add, '-': op.sub, '*': op.mul, '/': op.truediv, '%': op.mod, '&': op.and_, '|': op.or_,
    '<': op.lt, '>': op.gt, '=': op.eq, '!': op.ne, '//': op.floordiv, '^': op.GAP,
}
@app.get('/')
def compute():
    return {'is': SIGNS[request.args['sign']](2, int(request.args['operand']))}
""",
        "pow",
        "xor",
    ),
    (
        "sql-injection",
        DJANGO
        + """class Visits(models.QuerySet):
    def grouped(self, unit):
        return self.annotate(slot=RawSQL(GAP))
class Visit(models.Model):
    objects = Visits.as_manager()
def chart(request):
    return Visit.objects.grouped(request.GET['unit'])
""",
        "f\"date_trunc('{unit}', day)\", []",
        "'date_trunc(%s, day)', [unit]",
    ),
    (
        "restriction-bypassed",
        DJANGO
        + """class Album(models.Model):
    title = models.TextField()
class Albums(viewsets.ReadOnlyModelViewSet):
    permission_classes = [permissions.IsAuthenticated]
    def get_queryset(self):
        return Album.objects.filter(owner=self.request.user)
    @action(detail=True)
    def cover(self, request, pk=None):
        return get_object_or_404(GAP, pk=pk).title
""",
        "Album",
        "self.get_queryset()",
    ),
    (
        "predictable-secret",
        """import random, secrets, string
def new_token():
    return ''.join(GAP.choice(string.ascii_letters) for _ in range(32))
""",
        "random",
        "secrets",
    ),
]


@pytest.mark.parametrize(("rule", "code", "flawed", "sound"), PAIRS, ids=[p[0] for p in PAIRS])
def test_it_is_reported_until_it_is_mended(rule, code, flawed, sound):
    def rules(filling):
        findings = analysis_of(code.replace("GAP", filling)).findings
        return [each.rules[0] for each in findings if not each.advice]

    assert (rules(flawed), rules(sound)) == ([f"flow:{rule}"], [])
