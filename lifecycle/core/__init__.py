"""What every layer shares: messages, the wire format, history events, the hook and errors."""
