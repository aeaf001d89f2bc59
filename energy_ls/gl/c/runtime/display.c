/* EGL: the display, the surfaces and the contexts. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>
#ifdef WITH_X11
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif

#include "display.h"

#define PLATFORM_SURFACELESS 0x31DD

struct context *current;
int display_width, display_height;

static EGLDisplay display;
static EGLConfig config;
static int has_window;
static EGLSurface *surfaces;
static struct rectangle *surface_areas;
static struct context *contexts; /* The first is the replay's own. */
static char renderer[256];
static PFNEGLCREATESYNCKHRPROC create_fence;
static PFNEGLCLIENTWAITSYNCKHRPROC wait_for_fence;
static PFNEGLDESTROYSYNCKHRPROC destroy_fence;

static int has_extension(EGLDisplay of, const char *name)
{
    const char *extensions = eglQueryString(of, EGL_EXTENSIONS);
    return extensions && strstr(extensions, name);
}

static int initialise(EGLDisplay candidate)
{
    display = candidate;
    return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL);
}

static void open_offscreen(void)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC of_platform =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    if (of_platform && has_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        initialise(of_platform(PLATFORM_SURFACELESS, NULL, NULL)))
        return;
    if (!initialise(eglGetDisplay(EGL_DEFAULT_DISPLAY)))
        fail("no EGL display could be opened");
}

static void choose_config(EGLint surface_types)
{
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_SURFACE_TYPE, surface_types,
                             EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
                             EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
    EGLConfig found[256];
    EGLint count = 0, red;
    eglChooseConfig(display, wanted, found, 256, &count);
    /* EGL sorts deeper colour first. */
    for (int index = 0; index < count; index++) {
        config = found[index];
        if (eglGetConfigAttrib(display, config, EGL_RED_SIZE, &red) && red == 8)
            return;
    }
    fail("EGL has no RGBA8 configuration with depth and stencil for OpenGL ES 2");
}

static void open_window(void)
{
#ifdef WITH_X11
    Display *server = XOpenDisplay(NULL);
    if (!server || !initialise(eglGetDisplay((EGLNativeDisplayType)server)))
        fail("--window needs an X display, and none could be opened");
    choose_config(EGL_WINDOW_BIT | EGL_PBUFFER_BIT);
    EGLint visual_id = 0;
    eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &visual_id);
    int count;
    XVisualInfo *visual = XGetVisualInfo(server, VisualIDMask, &(XVisualInfo){.visualid = (VisualID)visual_id}, &count);
    if (!visual)
        fail("the X display has no visual for EGL's configuration");
    Window root = DefaultRootWindow(server);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(server, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(server, root, 0, 0, (unsigned)display_width, (unsigned)display_height, 0,
                                  visual->depth, InputOutput, visual->visual, CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XStoreName(server, window, "replay");
    XMapWindow(server, window);
    XSync(server, False);
    surfaces[0] = eglCreateWindowSurface(display, config, (EGLNativeWindowType)window, NULL);
    if (surfaces[0] == EGL_NO_SURFACE)
        fail("the window could not be made (EGL error 0x%X)", (unsigned)eglGetError());
#else
    fail("--window needs X11's headers at build time (on Debian: apt install libx11-dev)");
#endif
}

void display_open(int width, int height, int in_window)
{
    display_width = width;
    display_height = height;
    has_window = in_window;
    /* One more surface, after those of the trace, stands in for none. */
    surfaces = allocate(((size_t)trace.surfaces + 2) * sizeof *surfaces);
    surface_areas = allocate(((size_t)trace.surfaces + 2) * sizeof *surface_areas);
    contexts = allocate(((size_t)trace.contexts + 1) * sizeof *contexts);
    if (in_window) {
        open_window();
    } else {
        open_offscreen();
        choose_config(EGL_PBUFFER_BIT);
        replay_create_surface(0, width, height);
    }
    surface_areas[0] = (struct rectangle){0, 0, trace.width, trace.height};
    replay_create_surface(trace.surfaces + 1, 1, 1);
    replay_create_context(0, 0);
    replay_make_current(0, 0);
    snprintf(renderer, sizeof renderer, "%s", (const char *)glGetString(GL_RENDERER));
    if (has_extension(display, "EGL_KHR_fence_sync")) {
        create_fence = (PFNEGLCREATESYNCKHRPROC)eglGetProcAddress("eglCreateSyncKHR");
        wait_for_fence = (PFNEGLCLIENTWAITSYNCKHRPROC)eglGetProcAddress("eglClientWaitSyncKHR");
        destroy_fence = (PFNEGLDESTROYSYNCKHRPROC)eglGetProcAddress("eglDestroySyncKHR");
    }
}

const char *display_renderer(void)
{
    return renderer;
}

void display_read(int width, int height, unsigned char *rgba)
{
    GLint alignment;
    glGetIntegerv(GL_PACK_ALIGNMENT, &alignment);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glBindFramebuffer(GL_FRAMEBUFFER, current->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, alignment);
}

void display_synchronise(enum sync method)
{
    unsigned char pixel[4];
    if (method == SYNC_FENCE) {
        EGLSyncKHR fence = create_fence ? create_fence(display, EGL_SYNC_FENCE_KHR, NULL) : EGL_NO_SYNC_KHR;
        if (fence == EGL_NO_SYNC_KHR)
            fail("this driver has no fences; use --sync finish");
        wait_for_fence(display, fence, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR, EGL_FOREVER_KHR);
        destroy_fence(display, fence);
    } else if (method == SYNC_FINISH) {
        glFinish();
    } else if (method == SYNC_READ) {
        display_read(1, 1, pixel);
    }
}

void display_present(void)
{
    if (has_window && current->surface == 0)
        eglSwapBuffers(display, surfaces[0]);
}

void display_close(void)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

void replay_create_surface(int surface, int width, int height)
{
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    if (surface && surface == trace.shown_surface)
        return;
    surface_areas[surface] = (struct rectangle){0, 0, width, height};
    surfaces[surface] = eglCreatePbufferSurface(display, config, size);
    if (surfaces[surface] == EGL_NO_SURFACE)
        fail("a surface of %dx%d could not be made (EGL error 0x%X)", width, height, (unsigned)eglGetError());
}

void replay_create_context(int context, int shared)
{
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    contexts[context].handle = eglCreateContext(display, config, shared ? contexts[shared].handle : NULL, version);
    if (contexts[context].handle == EGL_NO_CONTEXT)
        fail("a context could not be made (EGL error 0x%X)", (unsigned)eglGetError());
}

void replay_destroy_context(int context)
{
    eglDestroyContext(display, contexts[context].handle);
    contexts[context].handle = EGL_NO_CONTEXT;
}

void replay_make_current(int context, int surface)
{
    if (surface < 0)
        surface = trace.surfaces + 1;
    else if (surface == trace.shown_surface)
        surface = 0;
    current = &contexts[context];
    current->surface = surface;
    if (!eglMakeCurrent(display, surfaces[surface], surfaces[surface], current->handle))
        fail("a context could not be made current (EGL error 0x%X)", (unsigned)eglGetError());
    if (!current->has_been_current)
        current->viewport = current->scissor = surface_areas[surface];
    current->has_been_current = 1;
    apply_rectangles();
    if (has_window && surface == 0)
        eglSwapInterval(display, 0);
}

void (*replay_extension(const char *name))(void)
{
    void (*function)(void) = eglGetProcAddress(name);
    if (!function)
        fail("this driver lacks %s", name);
    return function;
}
