"""`rave init`: add our settings to the files of an agent, of pre-commit or of GitHub."""
