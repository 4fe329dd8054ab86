"""Wikipedia: its markup, its Action API, and the store of pages that all studies share."""
