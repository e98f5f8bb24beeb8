"""Find people who walk past, with one camera or a rig of several, and describe how they walk."""
