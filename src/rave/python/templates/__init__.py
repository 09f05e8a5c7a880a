"""Templates of Jinja, Django, Tornado and Bottle, whose syntax is much alike."""
