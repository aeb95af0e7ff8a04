"""Draw exact points that meet conditions, from any source of choices."""

from verisci.numeric.sampler.drawing import Sampler
from verisci.numeric.sampler.scales import DOUBLE, FAR, Choose, Reach

__all__ = ["DOUBLE", "FAR", "Choose", "Reach", "Sampler"]
