"""Choose the channels that hold speech, and mix them down."""
