"""Serial derivations: Harmonic Serialism and Stratal OT, as a layer above the grammar."""
