package player;

import com.badlogic.gdx.Game;
import com.badlogic.gdx.utils.Array;
import com.badlogic.gdx.utils.IntMap;
import com.badlogic.gdx.utils.ObjectMap;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.*;

/** What a running game holds, nearest first: in the fields of its own classes, and in collections there. */
final class LiveObjects {
    private static final int DEPTH = 4;
    private static final int ELEMENTS = 64;

    /** `owner` is null for a static field. */
    record Slot(Object owner, Field field) {
        Object value() {
            try {
                return field.get(owner);
            } catch (IllegalAccessException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    final List<Object> objects = new ArrayList<>();
    final List<Slot> slots = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** From `root` and the static fields of `classes`, never entering an object that is `apart`. */
    LiveObjects(Object root, List<Class<?>> classes, List<Object> apart) {
        seen.addAll(apart);
        add(root);
        int visited = 0;
        for (int depth = 0; depth < DEPTH; depth++) {
            for (int end = objects.size(); visited < end; visited++) {
                visit(objects.get(visited));
            }
            if (depth == 0) {
                classes.forEach(type -> addFields(type, null));
            }
        }
    }

    <T> Optional<T> first(Class<T> type) {
        return objects.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    static Object read(Class<?> type, Object owner, String name) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    /** Empty for what is no collection. LibGDX's own iterators are shared, so the game may be in the middle of one. */
    static List<?> elementsOf(Object container) {
        List<Object> elements = new ArrayList<>();
        if (container instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (container instanceof Collection<?> collection) {
            elements.addAll(collection);
        } else if (container instanceof Map<?, ?> map) {
            elements.addAll(map.values());
        } else if (container instanceof Array<?> array) {
            new Array.ArrayIterator<>(array).forEachRemaining(elements::add);
        } else if (container instanceof ObjectMap<?, ?> map) {
            new ObjectMap.Values<>(map).forEachRemaining(elements::add);
        } else if (container instanceof IntMap<?> map) {
            new IntMap.Values<>(map).forEachRemaining(elements::add);
        }
        return elements;
    }

    private void visit(Object object) {
        elementsOf(object).stream().limit(ELEMENTS).forEach(this::add);
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (Play.isOwn(type) || type == Game.class) {
                addFields(type, object);
            }
        }
    }

    private void addFields(Class<?> type, Object owner) {
        for (Field field : type.getDeclaredFields()) {
            if (!field.getType().isPrimitive() && Modifier.isStatic(field.getModifiers()) == (owner == null)) {
                field.setAccessible(true);
                Slot slot = new Slot(owner, field);
                slots.add(slot);
                add(slot.value());
            }
        }
    }

    private void add(Object object) {
        if (object != null && seen.add(object)) {
            objects.add(object);
        }
    }
}
