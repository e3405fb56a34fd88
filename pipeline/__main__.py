"""`python -m perfectplay.pipeline`, which starts a job from the code that came with it."""

from .cli import main

raise SystemExit(main())
