"""Pictures for a class: panels, slides that reveal a step at a time, and worksheets."""
