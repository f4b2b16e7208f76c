# lazy_loader reads this file, and understands relative imports only.
# ruff: noqa: TID252
from . import skills as skills
from .api.connecting import PlainTeam as PlainTeam
from .api.connecting import TeamReport as TeamReport
from .api.connecting import connect as connect
from .api.connecting import export_team as export_team
from .api.errors import EvolevenError as EvolevenError
from .api.explaining import Explanation as Explanation
from .api.explaining import explain as explain
from .api.explaining import explanation_as_text as explanation_as_text
from .api.extending import action as action
from .api.extending import feature as feature
from .api.extending import fitness as fitness
from .api.formations import Formation as Formation
from .api.formations import draw_formation as draw_formation
from .api.formations import load_formation as load_formation
from .api.logs import LogStats as LogStats
from .api.logs import TeamStats as TeamStats
from .api.logs import replay as replay
from .api.logs import stats as stats
from .api.teams import Team as Team
from .api.teams import load_team as load_team
from .api.teams import save_team as save_team
