import com.badlogic.gdx.graphics.GL20;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;

/** The part of a stub GL that has to answer or to count. Its subclass, which only counts the other calls, is generated. */
abstract class CountingGl implements GL20 {
    static long calls, shaders, batches, indices;

    private static final String[] ATTRIBUTES = {"a_position", "a_color", "a_texCoord0"};

    public void glDrawElements(int mode, int count, int type, int offset) {
        calls++;
        batches++;
        indices += count;
    }

    public void glDrawElements(int mode, int count, int type, java.nio.Buffer from) {
        glDrawElements(mode, count, type, 0);
    }

    public void glLinkProgram(int program) {
        shaders++;
    }

    public void glGetShaderiv(int shader, int name, IntBuffer answer) {
        calls++;
        answer.put(0, 1);
    }

    public void glGetProgramiv(int program, int name, IntBuffer answer) {
        calls++;
        answer.put(0, name == GL_ACTIVE_ATTRIBUTES ? ATTRIBUTES.length : 1);
    }

    public String glGetActiveAttrib(int program, int index, IntBuffer size, IntBuffer type) {
        calls++;
        return ATTRIBUTES[index];
    }

    public void glGetIntegerv(int name, IntBuffer answer) {
        calls++;
        answer.put(0, name == GL_MAX_TEXTURE_SIZE ? 4096 : 16);
    }

    public void glGetFloatv(int name, FloatBuffer answer) {
        calls++;
        answer.put(0, 16);
    }

    public int glCheckFramebufferStatus(int target) {
        calls++;
        return GL_FRAMEBUFFER_COMPLETE;
    }
}
