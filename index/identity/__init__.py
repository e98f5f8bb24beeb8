"""Which figures are one person, and what that person is called."""
