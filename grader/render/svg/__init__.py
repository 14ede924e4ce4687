"""Draws plots and diagrams as SVG that needs no stylesheet, script or id, and is legible without color."""
