# lazy_loader reads this file, and understands relative imports only.
# ruff: noqa: TID252
from .api.errors import EvolevenError as EvolevenError
