"""Made-up television text, to fit the caption judge and the script finder on."""
