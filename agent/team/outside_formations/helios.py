"""HELIOS base's JSON formation files."""

from typing import Any, Literal

from pydantic import BaseModel, Field, StrictFloat, create_model

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.outside_formations.adopt import adopt
from evoleven.base.errors import EvolevenError
from evoleven.base.files import validated

_NUMBERS = range(1, TEAM_SIZE + 1)


class _Point(BaseModel):
    x: StrictFloat
    y: StrictFloat


class _Role(BaseModel):
    number: int = Field(ge=1, le=TEAM_SIZE)
    name: str = ""
    type: str = ""


_POINTS: dict[str, Any] = {str(key): (_Point, ...) for key in ("ball", *_NUMBERS)}
_Sample: Any = create_model("_Sample", **_POINTS)


class _File(BaseModel):
    method: Literal["Static", "DelaunayTriangulation"]
    role: list[_Role]
    data: list[_Sample]


def read_helios_form(data: object, source: object) -> Formation:
    content = validated(_File, data, source)
    roles = sorted(content.role, key=lambda role: role.number)
    if [role.number for role in roles] != list(_NUMBERS):
        raise EvolevenError(f"{source}: role: each number from 1 to {TEAM_SIZE} must appear once")
    if content.method == "Static" and len(content.data) != 1:
        raise EvolevenError(f"{source}: data: a Static formation has exactly one sample")
    samples = [[complex(point.x, point.y) for _, point in sample] for sample in content.data]
    return adopt(
        source,
        [(role.type, role.name) for role in roles],
        [sample[0] for sample in samples],
        [sample[1:] for sample in samples],
    )
