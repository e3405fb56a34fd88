"""The Resistance and Avalon."""
