/* The calls of the generated frames that are more than one GL call. */
#include <stdio.h>
#include <string.h>

#include "display.h"

#define READ_FRAMEBUFFER 0x8CA8

void replay_shader_source(GLuint shader, const GLchar *text)
{
    glShaderSource(shader, 1, &text, NULL);
}

/* Another driver may refuse a shader, and what is then timed is not the app's frame. */
void replay_link(GLuint program)
{
    GLint linked = GL_TRUE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[256] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        log[strcspn(log, "\n")] = '\0';
        fprintf(stderr, "replay: a program did not link: %s\n", log);
    }
}

void replay_copy(void *mapping, int offset, const void *data, int size)
{
    if (!mapping)
        fail("a buffer could not be mapped");
    memcpy((char *)mapping + offset, data, (size_t)size);
}

static int is_resized(void)
{
    return display_width != trace.width || display_height != trace.height;
}

static GLint scale(double position, int size, int recorded_size)
{
    double exact = position * size / recorded_size;
    exact = exact > 1e9 ? 1e9 : exact < -1e9 ? -1e9 : exact;
    return (GLint)(exact + (exact < 0 ? -0.5 : 0.5));
}

/* Edges are scaled, not sizes, so that rectangles which touch still touch. */
static void apply(void (GL_APIENTRY *set)(GLint, GLint, GLsizei, GLsizei), struct rectangle area)
{
    if (is_resized() && current->surface == 0 && current->framebuffer == 0) {
        GLint right = scale((double)area.x + area.width, display_width, trace.width);
        GLint top = scale((double)area.y + area.height, display_height, trace.height);
        area.x = scale(area.x, display_width, trace.width);
        area.y = scale(area.y, display_height, trace.height);
        area.width = right - area.x;
        area.height = top - area.y;
    }
    set(area.x, area.y, area.width, area.height);
}

/* An app may set its viewport before it binds the framebuffer that the viewport is for. */
void apply_rectangles(void)
{
    if (is_resized()) {
        apply(glViewport, current->viewport);
        apply(glScissor, current->scissor);
    }
}

void scaled_glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
    current->viewport = (struct rectangle){x, y, width, height};
    apply(glViewport, current->viewport);
}

void scaled_glScissor(GLint x, GLint y, GLsizei width, GLsizei height)
{
    current->scissor = (struct rectangle){x, y, width, height};
    apply(glScissor, current->scissor);
}

void scaled_glBindFramebuffer(GLenum target, GLuint framebuffer)
{
    int was_default = current->framebuffer == 0;
    glBindFramebuffer(target, framebuffer);
    if (target != READ_FRAMEBUFFER)
        current->framebuffer = framebuffer;
    if (was_default != (current->framebuffer == 0))
        apply_rectangles();
}
