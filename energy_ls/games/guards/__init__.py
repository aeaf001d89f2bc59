"""Decides whether the conditions on the way to a call let it run on every frame, now and then, or once.

A guard counts only if the guarded code makes it false on every path through the call. `writes` says what counts as a
write, `questions` turns conditions into questions about lasting state, and `verdicts` answers them.
"""
