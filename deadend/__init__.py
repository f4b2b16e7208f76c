"""Dead End: a predator/prey game whose dogs learn to be interesting.

`Game` and `Learner` are for a game's own loop, and the functions are the `evoleven deadend`
commands. Their `settings` are those of docs/reference/dead-end-rules.md, and override the TOML
file `config`. The `options` of a run are its settings, and `config`, `resume`, `workers`,
`scheduler` and `progress` as in `evoleven.evolve`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
