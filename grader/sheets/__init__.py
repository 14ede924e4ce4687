"""Sheets: their model, loading and validation, the plugin registry, variants and schemas."""
