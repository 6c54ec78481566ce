"""The provider for real applications: on a port, in real time, and open to whatever a client sends."""

DEFAULT_PORT = 8399
