"""Manifests, downloads and seeded draws."""
