"""The user's own application as a black box. We play both its caller and its provider."""
