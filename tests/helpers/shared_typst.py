"""Typst sets the same layout with the same data only once in a run of the tests."""

import pickle
from hashlib import sha256
from tempfile import NamedTemporaryFile

import typst

_FUNCTIONS = {"compile": typst.compile, "query": typst.query}


def _once(name, store):
    def call(input, **settings):
        if not isinstance(input, dict):  # a test's own document
            return _FUNCTIONS[name](input, **settings)
        others = {key: value for key, value in settings.items() if key != "font_paths"}
        asked = repr([name, input["main.typ"], others]).encode() + input["data.json"]
        kept = store / sha256(asked).hexdigest()
        if not kept.exists():
            result = pickle.dumps(_FUNCTIONS[name](input, **settings))
            with NamedTemporaryFile(dir=store, delete=False) as draft:
                draft.write(result)
            (store / draft.name).replace(kept)
        return pickle.loads(kept.read_bytes())

    return call


def share_typst(monkeypatch, store):
    """`store` is a folder that all the processes share. The fonts must follow from the data."""
    for name in _FUNCTIONS:
        monkeypatch.setattr(typst, name, _once(name, store))


def unshare_typst(monkeypatch):
    for name, function in _FUNCTIONS.items():
        monkeypatch.setattr(typst, name, function)
