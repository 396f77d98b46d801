"""Works out what a shell line would run, without running any of it."""
