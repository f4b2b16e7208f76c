# lazy_loader reads this file, and understands relative imports only.
# ruff: noqa: TID252
from .api import Dogs as Dogs
from .api import Game as Game
from .api import Interest as Interest
from .api import Learner as Learner
from .api import Learnt as Learnt
from .api import Score as Score
from .api import adapt as adapt
from .api import evaluate as evaluate
from .api import load_dogs as load_dogs
from .api import play as play
from .api import reproduce as reproduce
from .api import train as train
