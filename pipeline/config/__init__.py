"""From a command line and YAML files to the points of a sweep."""
