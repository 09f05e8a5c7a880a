"""The front end for JavaScript and TypeScript: their lowering, built-ins and models."""
