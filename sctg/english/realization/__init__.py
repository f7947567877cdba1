"""Surface realization: how a fact becomes an English sentence."""
