"""rcssserver's player protocol, versions 18 and 19, with no I/O.

- One datagram is one message. Any bytes at all give an event or a refusal, never a crash.
- `events` parses the occasional messages. `reports` scans those that come every cycle,
  `sense_body`, `see` and what mates say, in compiled code.
- Every number that comes in or goes out is finite.
"""
