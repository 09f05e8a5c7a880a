"""Each rule of access, as a flawed application and a sound one that differs in one place."""

import textwrap

import pytest
from python_checks import analysis_in, analysis_of, write

FLASK = """
import hashlib, hmac, json, operator, os, secrets, subprocess, time
from flask import Flask, abort, g, jsonify, make_response, redirect, request, session
from flask_login import current_user, login_required
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import func
app = Flask(__name__)
db = SQLAlchemy(app)
class User(db.Model):
    id = db.Column(db.Integer)
    name = db.Column(db.String)
    is_admin = db.Column(db.Boolean)
class Project(db.Model):
    id = db.Column(db.Integer)
    owner_id = db.Column(db.Integer)
    members = db.relationship("User")
class Task(db.Model):
    id = db.Column(db.Integer)
    project_id = db.Column(db.Integer)
    project = db.relationship("Project")
@app.get("/projects")
@login_required
def projects():
    return jsonify([each.id for each in Project.query.filter_by(owner_id=current_user.id)])
"""
DJANGO = """
from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpResponseForbidden, JsonResponse
from django.urls import path
from django.views import View
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from rest_framework import permissions, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response
from rest_framework.views import APIView
class Note(models.Model):
    owner = models.ForeignKey(User, models.CASCADE)
    text = models.TextField()
@login_required
def notes(request):
    return JsonResponse({"ids": [each.id for each in Note.objects.filter(owner=request.user)]})
"""
PAIRS = {}


def pair(name, rule, base, code, flawed, sound):
    """`HERE` is replaced by each of the two, at its own indentation."""
    code = textwrap.dedent(code)
    before = code.partition("HERE")[0].rpartition("\n")[2]
    gap = "\n" + " " * (len(before) - len(before.lstrip()))
    both = (base + code.replace("HERE", each.replace("\n", gap)) for each in (flawed, sound))
    PAIRS[name] = (rule, *both)


def route(head, body="HERE", guard="@login_required\n"):
    method, url, *names = head.split()
    start = f"@app.{method}({url!r})\n{guard}def view({', '.join(names)}):\n"
    return start + textwrap.indent(body, "    ") + "\n"


def public(head, body="HERE"):
    return route(head, body, "")


def rules(analysis):
    return [rule.removeprefix("flow:") for each in analysis.findings for rule in each.rules]


# Owners

OWNER = "if project.owner_id != current_user.id: abort(403)"
CHANGE = "project.title = request.json['title']\ndb.session.commit()"
pair(
    "check after the change",
    "late-owner-check",
    FLASK,
    route("put /projects/<int:n> n", "project = Project.query.get(n)\nHERE"),
    f"{CHANGE}\n{OWNER}",
    f"{OWNER}\n{CHANGE}",
)
CHILD = route(
    "put /projects/<int:project_id>/tasks/<int:task_id> project_id task_id",
    "project = Project.query.filter_by(id=project_id, owner_id=current_user.id).one()\n"
    "HERE\ntask.title = request.json['title']",
)
TASK = "task = Task.query.get(task_id)"
pair(
    "child chosen within its parent",
    "unchecked-child",
    FLASK,
    CHILD,
    TASK,
    "task = Task.query.filter_by(id=task_id, project_id=project.id).one()",
)
pair(
    "child compared with its parent",
    "unchecked-child",
    FLASK,
    CHILD,
    TASK,
    f"{TASK}\nif task.project_id != project.id: abort(404)",
)
OF_TASKS = route("get /tasks/<int:n> n", "return jsonify(HERE.one().id)")
UNJOINED = "Task.query.filter(Task.id == n, Project.owner_id == current_user.id)"
for name, sound in {
    "join": UNJOINED.replace(".filter", ".join(Project).filter"),
    "join by a condition": UNJOINED.replace("n,", "n, Task.project_id == Project.id,"),
    "has": "Task.query.filter(Task.id == n, Task.project.has(Project.owner_id == current_user.id))",
    "any": "Project.query.filter(Project.id == n, Project.members.any(User.id == current_user.id))",
}.items():
    pair(name, "unjoined-owner-check", FLASK, OF_TASKS, UNJOINED, sound)
pair(
    "query that the class restricts",
    "restriction-bypassed",
    DJANGO,
    """
    class Notes(viewsets.ModelViewSet):
        permission_classes = [permissions.IsAuthenticated]
        def get_queryset(self):
            return Note.objects.filter(owner=self.request.user)
        @action(detail=True, methods=["post"])
        def discard(self, request, pk):
            HERE.get(pk=pk).delete()
    """,
    "Note.objects",
    "self.get_queryset()",
)
pair(
    "owner by how the column is filled",
    "missing-owner-check",
    FLASK + "class Boat(db.Model):\n    skipper = db.Column(db.Integer)\n",
    route("delete /boats/<int:n> n", "db.session.delete(Boat.query.get(n))")
    + route("post /boats", "db.session.add(Boat(skipper=HERE))").replace("view", "add"),
    "current_user.id",
    "0",
)
pair(
    "owner that the request may name",
    "missing-owner-check",
    FLASK,
    route("delete /projects", "Project.query.filter_by(owner_id=HERE).delete()"),
    "request.args.get('user_id', current_user.id)",
    "current_user.id",
)
pair(
    "function around a column",
    "missing-owner-check",
    FLASK,
    route(
        "delete /projects/<int:n> n",
        "header = request.headers['X-Name']\nHERE\ndb.session.delete(Project.query.get(n))",
    ),
    "if not User.query.filter(func.lower(User.name) == header).first(): abort(404)",
    "if header != os.environ['OPERATOR_KEY'] or not current_user.is_admin: abort(403)",
)
pair(
    "login by a function around a column",
    "missing-owner-check",
    FLASK,
    public(
        "delete /projects/<int:n> n",
        "header = request.headers['Authorization']\n"
        "user = User.query.filter(func.lower(User.name) == header).first()\n"
        "if HERE: abort(401)\ndb.session.delete(Project.query.get(n))",
    ),
    "user is None",
    "user is None or not user.is_admin",
)

# Guards that stand elsewhere

DISCARD = """
    @require_POST
    @login_required
    def discard(request, pk):
        Note.objects.get(pk=pkHERE).delete()
    urlpatterns = [path("notes/<int:pk>", discard)]
"""
pair(
    "dispatch of another view",
    "missing-owner-check",
    DJANGO,
    """
    class Purge(View):
        def dispatch(self, request, *args, **kwargs):
            if not request.user.is_superuser:
                raise PermissionDenied
            return super().dispatch(request, *args, **kwargs)
        def post(self, request, pk):
            Note.objects.get(pk=pk).delete()
    """
    + DISCARD.replace("urlpatterns = [", "urlpatterns = [path('p/<int:pk>', Purge.as_view()), "),
    "",
    ", owner=request.user",
)
MIDDLEWARE = """
class Gate:
    def __init__(self, get_response):
        self.get_response = get_response
    def __call__(self, request):
        if request.path.startswith("/admin") and not request.user.is_staff:
            return HttpResponseForbidden()
        return self.get_response(request)
MIDDLEWARE = ["django.middleware.csrf.CsrfViewMiddleware", "app.Gate"]
"""
pair(
    "middleware for other paths",
    "missing-owner-check",
    DJANGO + MIDDLEWARE,
    DISCARD.replace("HERE", "").replace("notes/", "HERE/"),
    "notes",
    "admin/notes",
)
pair(
    "hook for other paths",
    "missing-owner-check",
    FLASK
    + "@app.before_request\ndef gate():\n"
    + "    if request.path.startswith('/admin') and not current_user.is_admin: abort(403)\n",
    route("delete HERE/<int:n> n", "db.session.delete(Project.query.get(n))"),
    "/projects",
    "/admin/projects",
)
pair(
    "order of the base classes",
    "guard-never-runs",
    DJANGO,
    """
    class Count(HERE):
        def get(self, request):
            return JsonResponse({"count": 1})
    """,
    "View, LoginRequiredMixin",
    "LoginRequiredMixin, View",
)
pair(
    "route unlike its neighbours",
    "unlike-its-neighbours",
    FLASK
    + "".join(route(f"get /{name}", "return {}").replace("view", name) for name in ("a", "b")),
    route("post /restart", "subprocess.run(['/sbin/reboot'])", "HERE\n"),
    "",
    "@login_required",
)
API = "class {}(APIView):\n    {}\n    def get(self, request):\n        return Response(1)\n"
ONLY_STAFF = "permission_classes = [permissions.IsAdminUser]"
pair(
    "permissions left to the default",
    "default-permissions",
    DJANGO + "".join(API.format(name, ONLY_STAFF) for name in "ABC"),
    API.format("D", "HERE"),
    "pass",
    ONLY_STAFF,
)
pair(
    "role that is tested but refuses nothing",
    "missing-authorisation",
    FLASK,
    route("post /admin/wipe", "if not current_user.is_admin: HERE\nTask.query.delete()"),
    "print('no')",
    "abort(403)",
)
pair(
    "attribute that only shows a login",
    "missing-authorisation",
    FLASK,
    route("post /admin/wipe", "if not current_user.HERE: abort(403)\nTask.query.delete()"),
    "is_active",
    "may_wipe",
)
pair(
    "role from a header",
    "role-from-request",
    FLASK,
    route("get /report", "if HERE != 'admin': abort(403)\nreturn {}"),
    "request.headers.get('X-Role')",
    "current_user.role",
)

# Proofs that can be left out

HOOK = public(
    "post /hook",
    "sent = request.headers.get('X-Signature', '')\n"
    "right = hmac.new(os.environ['KEY'].encode(), request.data, hashlib.sha256).hexdigest()\n"
    "HERE\ndb.session.add(Task(project_id=request.json['project']))",
)
REFUSE = "if not hmac.compare_digest(sent, right): abort(403)"
pair(
    "signature that is tested if sent",
    "optional-signature",
    FLASK,
    HOOK,
    f"if sent:\n    {REFUSE}",
    f"if not sent: abort(403)\n{REFUSE}",
)
pair(
    "signature whose failure is caught",
    "optional-signature",
    FLASK + "import stripe\n",
    public(
        "post /hook",
        "try:\n    stripe.Webhook.construct_event(request.data, request.headers['S'], g.key)\n"
        "except Exception:\n    HERE\ndb.session.add(Task(project_id=request.json['project']))",
    ),
    "pass",
    "abort(400)",
)

# What another site can make a browser do

pair(
    "exempt from tokens",
    "csrf-exempt",
    DJANGO,
    """
    HERE
    @require_POST
    @login_required
    def add(request):
        Note.objects.create(owner=request.user, text=request.POST["text"])
    """,
    "@csrf_exempt",
    "",
)
REMOVE = "Project.query.filter_by(id=n, owner_id=current_user.id).delete()"
pair(
    "link that deletes",
    "change-by-get",
    FLASK,
    route("HERE /projects/<int:n>/remove n", REMOVE),
    "get",
    "delete",
)
pair(
    "link that creates",
    "change-by-get",
    FLASK,
    route("HERE /new", "db.session.add(Project(owner_id=current_user.id, t=request.args['t']))"),
    "get",
    "put",
)
pair(
    "view that tests its method",
    "change-by-get",
    DJANGO,
    """
    @login_required
    def discard(request, pk):
        if HERE:
            Note.objects.get(pk=pk, owner=request.user).delete()
    urlpatterns = [path("notes/<int:pk>", discard)]
    """,
    "pk",
    "request.method == 'POST'",
)
FORM = route("post /new", "db.session.add(Project(owner_id=current_user.id, t=request.form['t']))")
pair(
    "forms without tokens",
    "csrf-absent",
    FLASK,
    f"HERE\n{FORM}{FORM.replace('view', 'other').replace('/new', '/copy')}",
    "",
    "from flask_wtf import CSRFProtect\nCSRFProtect(app)",
)
pair(
    "body that no form can send",
    "csrf-absent",
    FLASK,
    FORM.replace("request.form", "request.HERE"),
    "form",
    "json",
)

# Look-alikes of other flaws

pair(
    "password that the library hashes",
    "cleartext-credential",
    DJANGO,
    """
    @require_POST
    def sign_up(request):
        User.objects.HERE(username=request.POST["name"], password=request.POST["password"])
    """,
    "create",
    "create_user",
)
REPLY = public(
    "get /echo", "reply = make_response(json.dumps(request.args['x']))\nHERE\nreturn reply"
)
for name, setting in {
    "type in a header": "reply.headers['Content-Type'] = '{}'",
    "type in an attribute": "reply.mimetype = '{}'",
}.items():
    types = map(setting.format, ("text/html", "application/json"))
    pair(name, "cross-site-scripting", FLASK, REPLY, *types)
for name, sound in {
    "referrer": "request.referrer or '/'",
    "Referer header": "request.headers.get('Referer', '/')",
}.items():
    back = public("get /back", "return redirect(HERE)")
    pair(name, "open-redirect", FLASK, back, "request.args.get('next', '/')", sound)
pair(
    "token bucket",
    "predictable-secret",
    FLASK + "BUCKET = {'tokens': 5, 'at': 0}\n",
    public("get /take", "now = time.time()\nHERE\nreturn {}"),
    "session['reset_token'] = str(now)",
    "token = BUCKET['tokens'] + (now - BUCKET['at']) * 2\n"
    "BUCKET['tokens'], BUCKET['at'] = min(5, token) - 1, now",
)
NUMBERS = "a, b = int(request.args['a']), int(request.args['b'])\n"
pair(
    "power by its function",
    "unbounded-power",
    FLASK,
    public("get /calculate", NUMBERS + "return {'result': operator.HERE(a, b)}"),
    "pow",
    "add",
)
pair(
    "power from a table",
    "unbounded-power",
    FLASK + "OPERATORS = {'+': operator.add, '-': operator.sub}\n",
    "HERE\n" + public("get /calculate", NUMBERS + "return [OPERATORS[request.args['o']](a, b)]"),
    "OPERATORS['^'] = operator.pow",
    "",
)
pair(
    "input that waits in a file",
    "cross-site-scripting",
    FLASK,
    """
    @app.post("/cards")
    def save():
        with open(f"cards/{secrets.token_hex()}.json", "w") as stream:
            json.dump({"text": HERE}, stream)
    @app.get("/cards/<int:n>")
    def show(n):
        with open(f"cards/{n}.json") as stream:
            return "<p>" + json.load(stream)["text"] + "</p>"
    """,
    "request.json['text']",
    "'hello'",
)


@pytest.mark.parametrize("name", PAIRS)
def test_the_flawed_one_is_reported(name):
    rule, flawed, _ = PAIRS[name]
    assert rules(analysis_of(flawed)) == [rule]


@pytest.mark.parametrize("name", PAIRS)
def test_the_sound_one_is_not(name):
    assert rules(analysis_of(PAIRS[name][2])) == []


def test_what_is_read_back_from_a_file_is_traced_to_the_request_that_saved_it():
    code = PAIRS["input that waits in a file"][1]
    [finding] = analysis_of(code).findings
    assert (finding.need, finding.remote) == ("input", True)
    assert "request.json" in code.splitlines()[finding.flow[0].line - 1]


@pytest.mark.parametrize(("installed", "expected"), [("gate", []), ("", ["missing-authorisation"])])
def test_a_middleware_counts_only_if_it_is_installed(tmp_path, installed, expected):
    gate, _, settings = MIDDLEWARE.partition("MIDDLEWARE")
    files = {
        "gate.py": "from django.http import HttpResponseForbidden" + gate,
        "settings.py": "MIDDLEWARE" + settings.replace("app.Gate", installed and "gate.Gate"),
        "views.py": DJANGO + textwrap.dedent(DISCARD).replace("HERE", "").replace("notes", "admin"),
    }
    write(tmp_path, files)
    assert rules(analysis_in(tmp_path)) == expected
