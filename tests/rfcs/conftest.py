import sys
from pathlib import Path

# Reference implementations lie beside their RFCs, outside any package.
sys.path.append(str(Path(__file__).parents[2] / "rfcs" / "APIs"))
