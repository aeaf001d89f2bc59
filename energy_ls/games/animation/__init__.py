"""What changes the picture from frame to frame, and which screens could rest.

`screen_code` gathers the methods of one screen, whose dependence graph leads values to drawing calls. From that come
the animation `statements`, each screen's `wakefulness`, and, for rendering on demand, its `blockers` and `requests`.
"""
