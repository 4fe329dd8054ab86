from studies.discovery import import_children

import_children(__name__, __path__)
