package player;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** The ways to make a screen current in a game that has finished starting, the game's own ways first. */
final class Openings {
    private static final int TRANSITION_FRAMES = 2 * Window.FPS;
    private static final int CALL_DEPTH = 2;
    private static final int MOST_SWITCHES = 12;
    private static final int MOST_CALL_SITES = 2;
    private static final Pattern CALLBACK = Pattern.compile(
            "(?i)<.*|create|show|hide|pause|resume|resize|dispose|(render|draw|update|act|tick|handle|touch|key).*");

    interface Action {
        /** False if the game has nothing to do it with. */
        boolean open(Play play) throws Exception;
    }

    /** A switch is a call of the game's own, which may lead to another screen than the one that is wanted. */
    record Opening(String description, boolean isSwitch, int waitFrames, Action action) {
        Opening(String description, boolean isSwitch, Action action) {
            this(description, isSwitch, TRANSITION_FRAMES, action);
        }

        /** For the screen that this one's screen leaves for. */
        Opening andWait(int frames) {
            return new Opening(description + ", and waiting", false, waitFrames + frames, action);
        }
    }

    static final Opening BY_ITSELF = new Opening("comes up by itself", false, null);

    /** A method of the game that changes the screen, and the types that it mentions on the way. */
    private record Switch(ClassNode owner, MethodNode method, Set<String> mentions) {}

    private final GameCode code;
    private final List<Switch> switches = new ArrayList<>();

    Openings(GameCode code, ScreenHolder holder) {
        this.code = code;
        Set<String> setters = holder.setters()
                .map(method -> method.getName() + Type.getMethodDescriptor(method)).collect(Collectors.toSet());
        String field = holder.slot().field().getName();
        String holderName = Type.getInternalName(holder.slot().field().getDeclaringClass());
        for (ClassNode owner : code.classes.values()) {
            for (MethodNode method : owner.methods) {
                if (owner.outerClass != null || (method.access & ACC_SYNTHETIC) != 0
                        || CALLBACK.matcher(method.name).matches()) {
                    continue;
                }
                List<AbstractInsnNode> reached = code.reach(method, CALL_DEPTH).toList();
                boolean changesScreen = reached.stream().anyMatch(each ->
                        each instanceof MethodInsnNode call && setters.contains(call.name + call.desc)
                        || setters.isEmpty() && each instanceof FieldInsnNode access && access.name.equals(field)
                                && access.owner.equals(holderName));
                boolean readsInput = reached.stream().anyMatch(each ->
                        each instanceof MethodInsnNode call && call.owner.equals("com/badlogic/gdx/Input")
                                && call.name.matches("(is|just).*"));
                if (changesScreen && !readsInput) {
                    switches.add(new Switch(owner, method,
                            reached.stream().map(this::mentioned).collect(Collectors.toSet())));
                }
            }
        }
        switches.sort(Comparator.comparingInt(each -> each.mentions().size()));
    }

    List<Opening> of(String screen) {
        List<Opening> ways = new ArrayList<>();
        switches.stream().filter(each -> each.mentions().contains(screen))
                .flatMap(each -> callsOf(each).stream().map(passed -> calling(each, passed)))
                .limit(MOST_SWITCHES)
                .forEach(ways::add);
        ways.add(new Opening("the game's own instance", false, play -> {
            Class<?> type = play.load(screen);
            Optional<Object> held = play.live().objects.stream().filter(each -> each.getClass() == type).findFirst();
            if (held.isPresent()) {
                play.holder.makeCurrent(held.get());
            }
            return held.isPresent();
        }));
        if (code.isBuilt(screen)) {
            ways.addAll(constructions(screen));
        }
        return ways;
    }

    /** Levels are numbered from one or from zero. */
    private List<Opening> constructions(String screen) {
        List<Opening> called = new ArrayList<>(), uncalled = new ArrayList<>();
        for (int number : new int[] {1, 0}) {
            for (MethodNode method : code.classes.get(screen).methods) {
                if (method.name.equals("<init>") && (number == 1 || !method.desc.equals("()V"))) {
                    code.argumentsOf(screen, method.name, method.desc).stream().limit(MOST_CALL_SITES)
                            .forEach(passed -> called.add(building(screen, method.desc, passed, number)));
                    uncalled.add(building(screen, method.desc,
                            Collections.nCopies(Type.getArgumentCount(method.desc), null), number));
                }
            }
        }
        return called.isEmpty() ? uncalled : called;
    }

    /** Its calls in the game, and one with each constant of an enum that is its only parameter. */
    private Set<List<Object>> callsOf(Switch change) {
        Set<List<Object>> calls = code.argumentsOf(change.owner().name, change.method().name, change.method().desc);
        Type[] parameters = Type.getArgumentTypes(change.method().desc);
        ClassNode choice = parameters.length == 1 ? code.classes.get(parameters[0].getInternalName()) : null;
        if (choice != null && (choice.access & ACC_ENUM) != 0) {
            calls.clear();
            choice.fields.stream().filter(field -> (field.access & ACC_ENUM) != 0)
                    .forEach(field -> calls.add(List.of(new GameCode.StaticField(choice.name, field.name))));
        }
        return calls;
    }

    private static Opening calling(Switch change, List<Object> passed) {
        String description = simpleName(change.owner().name) + "." + change.method().name + written(passed);
        return new Opening(description, true, play -> {
            Class<?> owner = play.load(change.owner().name);
            Method method = Arrays.stream(owner.getDeclaredMethods())
                    .filter(each -> each.getName().equals(change.method().name))
                    .filter(each -> Type.getMethodDescriptor(each).equals(change.method().desc))
                    .findFirst().orElseThrow();
            LiveObjects live = play.live();
            Object receiver = live.first(owner).orElse(null);
            if (receiver == null && (change.method().access & ACC_STATIC) == 0) {
                return false;
            }
            method.setAccessible(true);
            method.invoke(receiver, new Arguments(play, live.objects, 1).of(method.getParameterTypes(), passed));
            return true;
        });
    }

    private Opening building(String screen, String descriptor, List<Object> passed, int number) {
        String description = "new " + simpleName(screen) + written(passed);
        return new Opening(description, false, play -> {
            Constructor<?> constructor = Arguments.constructorsOf(play.load(screen)).stream()
                    .filter(each -> Type.getConstructorDescriptor(each).equals(descriptor)).findFirst().orElse(null);
            if (constructor != null) {
                Object[] arguments =
                        new Arguments(play, play.live().objects, number).of(constructor.getParameterTypes(), passed);
                play.holder.makeCurrent(constructor.newInstance(arguments));
            }
            return constructor != null;
        });
    }

    private String mentioned(AbstractInsnNode instruction) {
        if (instruction instanceof FieldInsnNode field) {
            return Type.getType(field.desc).getInternalName();
        }
        return instruction instanceof TypeInsnNode made && made.getOpcode() == NEW ? code.named(made.desc) : "";
    }

    /** With `_` for what the game computes and the player makes up. */
    private static String written(List<Object> passed) {
        return passed.stream()
                .map(each -> each == null ? "_"
                        : each instanceof GameCode.StaticField field ? field.name() : each.toString())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    static String simpleName(String name) {
        return name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('$')) + 1);
    }
}
