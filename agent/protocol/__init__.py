"""rcssserver's player protocol, versions 18 and 19, with no I/O.

- One datagram is one message. Any bytes at all give an event or a refusal, never a crash.
- `events` parses the occasional messages. `reports` scans the two that come every cycle,
  `sense_body` and `see`, in compiled code.
- Every number that comes in or goes out is finite.
"""
