"""The maintainers' steps of project.yml. They run from a clone, and are not part of the wheel."""
