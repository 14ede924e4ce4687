"""The data of the editors in static/editors/, as in its types.d.ts. The browser only draws and edits it."""
