from pairs.models.articles import *  # noqa: F403
from pairs.models.exposures import *  # noqa: F403
from pairs.models.pairs import *  # noqa: F403
from pairs.models.wiki import *  # noqa: F403
