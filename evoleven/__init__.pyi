# lazy_loader reads this file, and understands relative imports only.
# ruff: noqa: TID252
from .api.errors import EvolevenError as EvolevenError
from .api.extending import action as action
from .api.extending import feature as feature
from .api.extending import fitness as fitness
from .api.teams import Team as Team
from .api.teams import load_team as load_team
from .api.teams import save_team as save_team
