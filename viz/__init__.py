"""Pictures: a Scene says what to show, a Drawing where it is, and a renderer writes it."""
