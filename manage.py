#!/usr/bin/env python
from annotation_site.console import main

if __name__ == "__main__":
    main()
