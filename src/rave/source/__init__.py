"""One lexer or parser for each language, for everyone who reads source text."""
