"""Games between a mediator and evil."""
