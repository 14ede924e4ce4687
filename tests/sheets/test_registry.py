import sys
from importlib.metadata import EntryPoint
from types import ModuleType

import pytest

from grader.api import Unreadable, hookimpl
from grader.sheets import registry
from grader_lgg.kinds.clauses import ClausesKind
from grader_lgg.kinds.terms import TermsKind


@pytest.mark.parametrize(
    ("modules", "expected"),
    [
        (["grader_mcp", "grader_cnf"], "Uninstall one"),
        (["no_such_module"], "failed to load"),
        (["grader_cnf"], "must start with `mcp/`"),
    ],
)
def test_invalid_plugin_fails_only_its_own_topic(monkeypatch, modules, expected):
    providers = [EntryPoint("mcp", module, "grader") for module in modules]
    monkeypatch.setattr(
        registry, "entry_points", lambda group: [*providers, EntryPoint("lgg", "grader_lgg", group)]
    )
    installed = registry.Registry()
    with pytest.raises(Unreadable, match=expected):
        installed.get_kind("mcp/gate")
    assert installed.get_kind("LGG/Terms").name == "lgg/terms"


def install_plugin(monkeypatch, kinds):
    module = ModuleType("fake_plugin")
    module.grader_kinds = hookimpl(lambda: kinds)
    monkeypatch.setitem(sys.modules, "fake_plugin", module)
    monkeypatch.setattr(registry, "entry_points", lambda group: [EntryPoint("lgg", "fake_plugin", group)])
    return registry.Registry()


@pytest.mark.parametrize("container", [list, iter])
def test_plugin_may_return_kind_instances(monkeypatch, container):
    kinds = [TermsKind(), ClausesKind()]
    installed = install_plugin(monkeypatch, container(kinds))
    assert installed.get_kind("lgg/clauses") is kinds[1]
    assert installed.load_all_kinds() == kinds


def test_factory_is_called_only_for_the_requested_kind(monkeypatch):
    installed = install_plugin(monkeypatch, {"lgg/terms": TermsKind, "lgg/clauses": lambda: 1 / 0})
    assert installed.get_kind("lgg/terms") is installed.get_kind("lgg/terms")
    with pytest.raises(Unreadable, match="ZeroDivisionError"):
        installed.get_kind("lgg/clauses")


def test_factory_that_returns_another_kind_is_rejected(monkeypatch):
    with pytest.raises(Unreadable, match="returned the kind 'lgg/clauses'"):
        install_plugin(monkeypatch, {"lgg/terms": ClausesKind}).get_kind("lgg/terms")
