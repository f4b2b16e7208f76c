"""Small tasks on the one engine and mind, to be played by teams or stepped by a learner.

`scenario` is the plain data, and `task` the same for compiled code. `loop` runs episodes, `batch`
is its Python side, and `envs` gives that the faces of PettingZoo and Gymnasium.
"""
