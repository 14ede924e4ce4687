"""External platforms. Every pytest run loads this package through the plugin, so it imports nothing."""
