"""Finds kinds through the entry point of their topic, and loads no other plugin."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from grader.api import (
    Kind,
    KindFactories,
    Notation,
    Unreadable,
    hooks,
    listing,
    quote_input,
    suggest_spelling,
)


class Registry:
    """The installed plugins. A method raises `Unreadable` if a plugin that it needs cannot be loaded."""

    def __init__(self) -> None:
        self._entry_points: dict[str, list[EntryPoint]] = {}
        for entry_point in entry_points(group="grader"):
            self._entry_points.setdefault(entry_point.name, []).append(entry_point)
        self._managers: dict[str, pluggy.PluginManager] = {}
        self._factories: dict[str, KindFactories] = {}
        self._kinds: dict[str, Kind[Any, Any]] = {}

    @property
    def topics(self) -> list[str]:
        return sorted(self._entry_points)

    def get_kind(self, name: str) -> Kind[Any, Any]:
        """Return the kind called `name`, in any letter case. Raise `Unreadable` if there is none."""
        normalized_name = name.strip().casefold()
        topic = get_topic(normalized_name)
        if topic not in self._entry_points:
            known_names = [known for other in self.topics for known in self._list_kind_names(other)]
        elif normalized_name in self._load_factories(topic):
            return self._load_kind(normalized_name)
        else:
            known_names = self._list_kind_names(topic)
        message = f"The kind {quote_input(name)} is not known. {suggest_spelling(name, known_names)}"
        raise Unreadable(message, code="unknown-kind")

    def load_kinds(self, topic: str) -> dict[str, Kind[Any, Any]]:
        """Return the kinds of an installed `topic` by name."""
        return {name: self._load_kind(name) for name in self._load_factories(topic)}

    def load_all_kinds(self) -> list[Kind[Any, Any]]:
        """Return the kinds of all topics."""
        return [kind for topic in self.topics for kind in self.load_kinds(topic).values()]

    def load_notations(self, topic: str) -> dict[str, Notation[Any, Any]]:
        """Return the notations of `topic` by name, or none if it is not installed."""
        if topic not in self._entry_points:
            return {}
        manager = self._load_plugin(topic)
        with _report_plugin_failure(topic):
            return {
                notation.name: notation for items in manager.hook.grader_notations() for notation in items
            }

    def get_entry_point(self, topic: str) -> EntryPoint:
        """Return the entry point of `topic`. Raise `Unreadable` if several packages provide the topic."""
        candidates = self._entry_points[topic]
        if len({candidate.value for candidate in candidates}) > 1:
            names = sorted(f"`{entry.dist.name if entry.dist else entry.value}`" for entry in candidates)
            message = f"Both {listing(names)} provide the topic `{topic}`. Uninstall one."
            raise Unreadable(message, code="plugin")
        return candidates[0]

    def _list_kind_names(self, topic: str) -> list[str]:
        try:
            return list(self._load_factories(topic))
        except Unreadable:
            return []

    def _load_kind(self, name: str) -> Kind[Any, Any]:
        if name not in self._kinds:
            topic = get_topic(name)
            with _report_plugin_failure(topic):
                kind = self._factories[topic][name]()
                if kind.name != name:
                    raise ValueError(f"The factory of {name!r} returned the kind {kind.name!r}")
            self._kinds[name] = kind
        return self._kinds[name]

    def _load_factories(self, topic: str) -> KindFactories:
        if topic not in self._factories:
            manager, factories = self._load_plugin(topic), {}
            with _report_plugin_failure(topic):
                entries = [entry for kinds in manager.hook.grader_kinds() for entry in _list_factories(kinds)]
            for name, factory in entries:
                prefix = f"The plugin `{topic}` provides `{name}`"
                if name in factories:
                    raise Unreadable(f"{prefix} twice.", code="plugin")
                if get_topic(name) != topic:
                    raise Unreadable(f"{prefix}, but its names must start with `{topic}/`.", code="plugin")
                factories[name] = factory
            self._factories[topic] = factories
        return self._factories[topic]

    def _load_plugin(self, topic: str) -> pluggy.PluginManager:
        if topic not in self._managers:
            entry_point, manager = self.get_entry_point(topic), pluggy.PluginManager("grader")
            with _report_plugin_failure(topic):
                manager.add_hookspecs(hooks)
                manager.register(entry_point.load(), topic)
                manager.check_pending()
            self._managers[topic] = manager
        return self._managers[topic]


def _list_factories(
    kinds: Iterable[Kind[Any, Any]] | KindFactories,
) -> list[tuple[str, Callable[[], Kind[Any, Any]]]]:
    if isinstance(kinds, Mapping):
        return list(kinds.items())
    return [(kind.name, partial(lambda kind: kind, kind)) for kind in kinds]


@contextmanager
def _report_plugin_failure(topic: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Unreadable(f"The plugin `{topic}` failed to load: {error!r}", code="plugin") from error


def get_topic(kind_name: str) -> str:
    """Return the part of `kind_name` before the slash, which is the name of its plugin's entry point."""
    return kind_name.partition("/")[0]
