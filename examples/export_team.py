"""Give `scripted` another formation and export it, for any match runner to start:

python examples/export_team.py my_team
my_team/start -h 127.0.0.1 -p 6000
my_team/kill
"""

import sys
from dataclasses import replace

import evoleven

team = evoleven.load_team("scripted")
team = replace(team, name="Wingers", formation=evoleven.load_formation("4-3-3"))
evoleven.export_team(team, sys.argv[1] if len(sys.argv) > 1 else "my_team")
