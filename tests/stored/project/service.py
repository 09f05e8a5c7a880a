import os

import requests
from flask import Flask, request

app = Flask(__name__)


@app.route("/ping")
def ping():
    os.system("ping " + request.args["host"])
    return requests.get("https://example.org/status").text


app.run(host="0.0.0.0")
