package player;

import com.badlogic.gdx.graphics.GL20;
import java.nio.Buffer;
import java.nio.IntBuffer;

/** Counts draw calls and texture uploads, and says yes to whatever LibGDX asks. */
public abstract class CountingGl implements GL20 {
    private static final int LARGEST_TEXTURE = 8192;
    private static final int TEXTURE_UNITS = 16;

    int drawCalls;
    int uploads;
    private int lastName;

    public void glDrawArrays(int mode, int first, int count) { drawCalls++; }
    public void glDrawElements(int mode, int count, int type, Buffer indices) { drawCalls++; }
    public void glDrawElements(int mode, int count, int type, int offset) { drawCalls++; }

    public void glTexImage2D(int target, int level, int stored, int width, int height, int border, int format,
            int type, Buffer pixels) { uploads++; }
    public void glTexSubImage2D(int target, int level, int x, int y, int width, int height, int format, int type,
            Buffer pixels) { uploads++; }
    public void glCompressedTexImage2D(int target, int level, int stored, int width, int height, int border,
            int bytes, Buffer data) { uploads++; }

    public int glGenTexture() { return ++lastName; }
    public int glGenBuffer() { return ++lastName; }
    public int glGenFramebuffer() { return ++lastName; }
    public int glGenRenderbuffer() { return ++lastName; }
    public int glCreateShader(int type) { return ++lastName; }
    public int glCreateProgram() { return ++lastName; }
    public void glGenTextures(int count, IntBuffer names) { name(count, names); }
    public void glGenBuffers(int count, IntBuffer names) { name(count, names); }
    public void glGenFramebuffers(int count, IntBuffer names) { name(count, names); }
    public void glGenRenderbuffers(int count, IntBuffer names) { name(count, names); }

    public int glCheckFramebufferStatus(int target) { return GL_FRAMEBUFFER_COMPLETE; }
    public void glGetShaderiv(int shader, int query, IntBuffer answer) { answer.put(0, 1); }
    public void glGetProgramiv(int program, int query, IntBuffer answer) {
        answer.put(0, query == GL_LINK_STATUS ? 1 : 0);
    }

    public void glGetIntegerv(int query, IntBuffer answer) {
        answer.put(0, switch (query) {
            case GL_MAX_TEXTURE_SIZE -> LARGEST_TEXTURE;
            case GL_MAX_TEXTURE_IMAGE_UNITS -> TEXTURE_UNITS;
            default -> 0;
        });
    }

    private void name(int count, IntBuffer names) {
        for (int index = 0; index < count; index++) {
            names.put(names.position() + index, ++lastName);
        }
    }
}
