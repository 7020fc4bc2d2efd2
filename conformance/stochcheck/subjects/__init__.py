"""The subject lives in a child process, behind the protocol of docs/protocol.md."""
