"""From the engines' findings to the report's: merged, ranked, masked and gated."""
