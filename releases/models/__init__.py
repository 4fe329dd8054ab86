from releases.models.analyses import *  # noqa: F403
from releases.models.releases import *  # noqa: F403
