package player;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.*;
import org.objectweb.asm.Type;

/** Finds something to pass for each parameter: what the game's own call passes, a live object, or a new one. */
final class Arguments {
    private static final int DEPTH = 3;

    private final Play play;
    private final List<Object> live;
    private final int number;
    private List<String> preferred = List.of();
    private int depth;

    /** `number` is passed for each number that the game computes. */
    Arguments(Play play, List<Object> live, int number) {
        this.play = play;
        this.live = new ArrayList<>(live);
        this.number = number;
    }

    /** An interface gets a stub, unless one of these classes implements it. */
    Arguments preferring(List<String> simpleNames) {
        preferred = simpleNames;
        return this;
    }

    /** With the shortest constructor that works. */
    Object build(Class<?> type) throws ReflectiveOperationException {
        ReflectiveOperationException failure = new InstantiationException(type.getName());
        for (Constructor<?> constructor : constructorsOf(type)) {
            Set<List<Object>> calls =
                    play.code.argumentsOf(Type.getInternalName(type), "<init>",
                            Type.getConstructorDescriptor(constructor));
            try {
                return constructor.newInstance(of(constructor.getParameterTypes(),
                        calls.stream().findFirst().orElse(null)));
            } catch (ReflectiveOperationException thrown) {
                failure = thrown;
            }
        }
        throw failure;
    }

    /** `passed` is one of {@link GameCode#argumentsOf}, or null. */
    Object[] of(Class<?>[] types, List<Object> passed) throws ReflectiveOperationException {
        Object[] arguments = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            Object known = passed == null ? null : passed.get(index);
            if (known instanceof GameCode.StaticField field) {
                known = valueOf(field);
            }
            arguments[index] = types[index].isPrimitive() ? primitive(types[index], known)
                    : known != null ? known : object(types[index]);
        }
        return arguments;
    }

    private Object valueOf(GameCode.StaticField field) throws ReflectiveOperationException {
        try {
            return LiveObjects.read(play.load(field.owner()), null, field.name());
        } catch (NoSuchFieldException inherited) {
            return null;
        }
    }

    private Object primitive(Class<?> type, Object known) {
        if (known instanceof Boolean || known instanceof Character) {
            return known;
        }
        Number value = known != null ? (Number) known : type == boolean.class ? 0 : number;
        return switch (type.getName()) {
            case "boolean" -> value.intValue() != 0;
            case "char" -> (char) value.intValue();
            case "byte" -> value.byteValue();
            case "short" -> value.shortValue();
            default -> value;
        };
    }

    private Object object(Class<?> type) {
        if (type == String.class || type == Integer.class) {
            return type == String.class ? String.valueOf(number) : (Object) number;
        } else if (type.isEnum()) {
            return type.getEnumConstants()[0];
        } else if (type.isArray()) {
            return Array.newInstance(type.getComponentType(), 0);
        } else if (type.isAssignableFrom(ArrayList.class) || type.isAssignableFrom(HashMap.class)) {
            return type.isAssignableFrom(ArrayList.class) ? new ArrayList<>() : new HashMap<>();
        }
        // Any live array would do for the compiler, whatever its elements.
        boolean isGeneric = type.getTypeParameters().length > 0 && !Play.isOwn(type);
        return live.stream().filter(each -> !isGeneric && type.isInstance(each)).findFirst()
                .orElseGet(() -> fresh(type));
    }

    /** Null if none can be made: the screen may not need it. */
    private Object fresh(Class<?> type) {
        if (depth == DEPTH || type.getName().startsWith("java.") && !type.isInterface()) {
            return null;
        }
        depth++;
        try {
            Class<?> kind = concreteKindOf(type);
            Object made = kind.isInterface() ? Stubs.of(kind) : build(kind);
            live.add(made);
            return made;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
            return null;
        } finally {
            depth--;
        }
    }

    private Class<?> concreteKindOf(Class<?> type) throws ClassNotFoundException {
        List<String> kinds = play.code.concrete(Type.getInternalName(type)).stream()
                .filter(kind -> !type.isInterface() || preferred.contains(Openings.simpleName(kind)))
                .toList();
        return Modifier.isAbstract(type.getModifiers()) && !kinds.isEmpty() ? play.load(kinds.get(0)) : type;
    }

    static List<Constructor<?>> constructorsOf(Class<?> type) {
        return Arrays.stream(Play.isOwn(type) ? type.getDeclaredConstructors() : type.getConstructors())
                .filter(constructor -> !constructor.isSynthetic() && constructor.trySetAccessible())
                .sorted(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
                        .thenComparing(Object::toString))
                .toList();
    }
}
