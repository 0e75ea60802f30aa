"""GEN and CON: from a declared theory to tableaux."""
