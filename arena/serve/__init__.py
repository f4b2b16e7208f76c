"""The engine behind rcssserver's UDP player protocol, versions 18 and 19."""
