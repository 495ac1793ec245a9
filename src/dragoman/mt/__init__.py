"""Translation between English and Czech."""
