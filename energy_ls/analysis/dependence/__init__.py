"""The dependence graph of a body: which values and conditions decide each call and each write.

`reading` turns a body into `events` and flows between `places`, and `graph` joins the flows of several methods.
"""
