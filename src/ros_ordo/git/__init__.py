"""Every call to git. Revisions and paths reach it as data, never as options."""
