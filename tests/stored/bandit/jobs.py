import subprocess
import xml.etree.ElementTree as tree


def launch(command):
    return subprocess.run(
        command,
        check=True,
        shell=True,
    )


def find(db, name):
    query = f"SELECT * FROM parts WHERE name = '{name}'"
    return db.execute(query)


def compute(formula):
    return eval(formula)


def read(text):
    return tree.fromstring(text)
