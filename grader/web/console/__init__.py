"""The staff's pages: Python and templates, which one generic script in static/console/ displays."""
