"""Results as text, JSON, explanations, pictures and documents. Nothing here starts a search."""
