"""The server's view widths. One is also the number of cycles between sights."""

import numpy as np

NARROW = 1
NORMAL = 2
WIDE = 3
DEGREES_PER_VIEW_WIDTH = 60.0
# By view width: the cosine of half the cone
CONE_COSINES = np.cos(np.radians(np.arange(WIDE + 1) * DEGREES_PER_VIEW_WIDTH / 2)).round(15)
