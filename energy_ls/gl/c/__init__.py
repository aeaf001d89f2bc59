"""Turns a trace of OpenGL ES 2 into a C program."""
