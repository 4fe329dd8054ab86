from studies.models.accounts import *  # noqa: F403
from studies.models.crowd import *  # noqa: F403
from studies.models.jobs import *  # noqa: F403
from studies.models.members import *  # noqa: F403
from studies.models.studies import *  # noqa: F403
