/* The window or offscreen surface, and what is known of each context. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include "replay.h"

enum sync { SYNC_NONE, SYNC_FENCE, SYNC_FINISH, SYNC_READ };

struct rectangle {
    GLint x, y;
    GLsizei width, height;
};

/* The rectangles are as the trace gave them. */
struct context {
    void *handle;
    int surface, has_been_current;
    GLuint framebuffer;
    struct rectangle viewport, scissor;
};

extern struct context *current;
extern int display_width, display_height;

void display_open(int width, int height, int in_window);
const char *display_renderer(void);
void display_read(int width, int height, unsigned char *rgba);
void display_synchronise(enum sync method);
void display_present(void);
void display_close(void);

void apply_rectangles(void);
void *allocate(size_t bytes);
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#endif
