"""The scripted DeepSeek: one script-to-bytes core, served in process or on a socket."""
