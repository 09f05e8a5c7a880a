"""Settings of a framework, wherever they are made. Models know them as `setting.NAME`."""

from rave.flow.machine import Machine
from rave.flow.summary import Gate
from rave.flow.tracking import externals
from rave.flow.values.values import Call, Value
from rave.flow.web import guards


def check(m: Machine, name: str, value: Value) -> None:
    setting = externals.new(m, f"setting.{name}")
    externals.check_sinks(m, setting, call := Call(m.place, [value]))
    if traits := guards.by_models(m, setting, call):
        m.visit.summary.gates.append(Gate("", traits))
