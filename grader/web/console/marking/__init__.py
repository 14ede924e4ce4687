"""The marking queue, apart from its pages."""
