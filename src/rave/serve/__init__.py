"""The checker inside a coding agent or an editor: thin adapters over a workspace."""
