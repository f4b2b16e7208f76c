"""Reading users' files with clear errors, and writing files that are never left half done."""

import json
import os
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from evoleven.base.errors import EvolevenError

MAX_FILE_BYTES = 16 * 2**20

Model = TypeVar("Model", bound=BaseModel)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A UTF-8 file's text, with or without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise EvolevenError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise EvolevenError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text) > limit:
        raise EvolevenError(f"{path}: larger than the limit of {limit // 2**20} MB")
    return text


def parse_json(text: str, source: object) -> Any:
    """The value in `text`. Errors name `source`."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise EvolevenError(f"{source}: the key {key!r} appears twice")
        return members

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except ValueError as error:
        raise EvolevenError(f"{source}: not valid JSON: {error}") from None
    except RecursionError:
        raise EvolevenError(f"{source}: nested too deeply") from None


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    return parse_json(read_text(path, limit), path)


def validated(model: type[Model], data: object, source: object) -> Model:
    """`data` as a `model`, or a one-line error with the source, the place and the cause."""
    try:
        result = model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "literal_error":
            cause += f", not {reprlib.repr(first['input'])}"
        raise EvolevenError(": ".join(filter(None, [str(source), place, cause]))) from None
    for place in _truths_read_as_numbers(data, result, ()):
        raise EvolevenError(f"{source}: {place}: Input should be a number, not true or false")
    return result


def _truths_read_as_numbers(given: Any, read: Any, place: tuple[Any, ...]) -> Iterator[str]:
    if isinstance(given, bool) and type(read) in (int, float):
        yield ".".join(map(str, place))
    elif given is not read and isinstance(given, Mapping) and isinstance(read, BaseModel | dict):
        for name, value in dict(read).items():
            yield from _truths_read_as_numbers(given.get(name), value, (*place, name))
    elif given is not read and isinstance(given, list | tuple) and isinstance(read, list | tuple):
        for index, pair in enumerate(zip(given, read, strict=False)):
            if not isinstance(pair[0], float):  # the common case, in long lists
                yield from _truths_read_as_numbers(*pair, (*place, index))


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    both = dict(below)
    for name, value in above.items():
        nested = isinstance(value, Mapping) and isinstance(both.get(name), Mapping)
        both[name] = merged(both[name], value) if nested else value
    return both


def laid_out(value: Any, indent: str = "") -> str:
    """JSON with a line for each member of an object, and lists of words or places on one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        members = (f"{inner}{laid_out(k)}: {laid_out(v, inner)}" for k, v in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + laid_out(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def as_bytes(content: str | bytes) -> bytes:
    """Half an emoji, or a byte of a file's name that is not UTF-8, becomes its escape in JSON."""
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step: a crash or a full disk leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(as_bytes(content))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise EvolevenError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
