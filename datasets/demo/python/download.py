from flask import Flask, request, send_file

app = Flask(__name__)


def report_path(name):
    return "/srv/reports/" + name


@app.route("/report")
def report():
    return send_file(report_path(request.args["name"]))
