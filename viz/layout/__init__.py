"""From a Scene to a Drawing: every geometric decision is made here."""
