package player;

import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** An agent that sends a few calls to their namesakes in {@link Repeatable}, and changes nothing else. */
public final class Redirector implements ClassFileTransformer {
    private static final String REPEATABLE = "player/Repeatable";
    private static final String UTILS = "com/badlogic/gdx/utils/";
    private static final String EXECUTOR = UTILS + "async/AsyncExecutor";
    private static final Set<String> LIBRARY_CLASSES = Set.of(
            UTILS + "TimeUtils", UTILS + "Timer", UTILS + "Timer$TimerThread", UTILS + "reflect/ClassReflection",
                    EXECUTOR);
    private static final Set<String> STATIC_CALLS = Set.of(
            "java/lang/System.nanoTime()J",
            "java/lang/System.currentTimeMillis()J",
            "java/lang/System.exit(I)V",
            "java/lang/Thread.sleep(J)V",
            "java/lang/Math.random()D",
            "java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;",
            "java/util/Collections.shuffle(Ljava/util/List;)V");
    private static final Set<String> GENERATORS = Set.of("java/util/Random", "com/badlogic/gdx/math/RandomXS128");

    public static void premain(String unused, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Redirector());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null
                || !(Play.LOADER.equals(loader.getName()) || LIBRARY_CLASSES.contains(name))) {
            return null;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String generic,
                    String[] thrown) {
                return redirecting(super.visitMethod(access, method, descriptor, generic, thrown),
                        name.equals(EXECUTOR));
            }
        }, 0);
        return writer.toByteArray();
    }

    private static MethodVisitor redirecting(MethodVisitor body, boolean isExecutor) {
        return new MethodVisitor(ASM9, body) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
                if (STATIC_CALLS.contains(owner + "." + name + descriptor)) {
                    super.visitMethodInsn(INVOKESTATIC, REPEATABLE, name, descriptor, false);
                } else if (isExecutor && name.equals("submit")) {
                    super.visitMethodInsn(INVOKESTATIC, REPEATABLE, name, "(L" + owner + ";" + descriptor.substring(1),
                            false);
                } else if (GENERATORS.contains(owner) && name.equals("<init>") && descriptor.equals("()V")) {
                    super.visitMethodInsn(INVOKESTATIC, REPEATABLE, "seed", "()J", false);
                    super.visitMethodInsn(opcode, owner, name, "(J)V", false);
                } else {
                    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
                }
            }
        };
    }
}
