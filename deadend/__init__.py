"""The Dead End predator/prey game of Yannakakis and Hallam (2004)."""
