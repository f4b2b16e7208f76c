"""The experiments of Yannakakis and Hallam (2004), and verdicts on its claims."""
